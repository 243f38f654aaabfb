import { type FakeAwsLaunchData, mappingsOf } from './catalogue.js';
import { paged, PAGING } from './ec2/arguments.js';
import { type Actions, type Document, Refusal } from './protocol.js';
import type { World } from './world.js';

const ZONE_LETTERS = ['a', 'b', 'c', 'd', 'e', 'f'];
const SPOT_SHARE = 0.4;
export const WINDOWS_FACTOR = 2;

const launchDataDocument = (data: FakeAwsLaunchData, imageId: string): Document => ({
  instanceType: data.instanceType,
  imageId,
  blockDeviceMappingSet: mappingsOf(data.volumes),
  cpuOptions: data.cpuOptions,
  networkInterfaceSet: Array.from({ length: data.efaInterfaces ?? 0 }, () => ({
    interfaceType: 'efa',
  })),
  instanceMarketOptions: data.spot ? { marketType: 'spot' } : undefined,
  instanceRequirements: data.requirements && {
    vCpuCount: { min: data.requirements.minVCpus, max: data.requirements.maxVCpus },
    memoryMiB: { min: data.requirements.minMemoryMiB ?? 0 },
    allowedInstanceTypeSet: data.requirements.allowedTypes,
  },
});

function known<T>(table: ReadonlyMap<string, T>, id: string, code: string): T {
  const found = table.get(id);
  if (found === undefined) throw new Refusal(code, `'${id}' does not exist`);
  return found;
}

export function ec2Actions(world: World): Actions {
  const { catalogue, settings } = world;

  return {
    DescribeLaunchTemplateVersions: {
      takes: ['LaunchTemplateId', 'LaunchTemplateName', 'LaunchTemplateVersion', 'ResolveAlias'],
      run(params) {
        const [id, name] = ['Id', 'Name'].map((key) => params.optional(`LaunchTemplate${key}`));
        if ((id === undefined) === (name === undefined))
          throw new Refusal('InvalidParameterCombination', 'Give either the id or the name');
        return {
          launchTemplateVersionSet: params.texts('LaunchTemplateVersion').map((version) => {
            const template = catalogue.launchTemplate(id ?? name ?? '', version);
            const unresolved =
              params.optional('ResolveAlias') === 'true' ? undefined : template.data.imageId;
            return {
              launchTemplateId: template.id,
              launchTemplateName: template.name,
              versionNumber: template.number,
              launchTemplateData: launchDataDocument(
                template.data,
                unresolved ?? catalogue.imageIdOf(template.data),
              ),
            };
          }),
        };
      },
    },

    DescribeImages: {
      takes: ['ImageId'],
      run: (params) => ({
        imagesSet: params.texts('ImageId').map((imageId) => ({
          imageId,
          ...known(catalogue.images, imageId, 'InvalidAMIID.NotFound'),
        })),
      }),
    },

    DescribeInstanceTypes: {
      takes: ['InstanceType'],
      run: (params) => ({
        instanceTypeSet: params.texts('InstanceType').map((instanceType) => {
          const type = known(catalogue.instanceTypes, instanceType, 'InvalidInstanceType');
          return {
            instanceType,
            vCpuInfo: { defaultVCpus: type.vcpus },
            memoryInfo: { sizeInMiB: type.memoryMiB },
            processorInfo: { supportedArchitectures: [type.architecture ?? 'x86_64'] },
            networkInfo: { maximumNetworkInterfaces: 3, ipv4AddressesPerInterface: 10 },
          };
        }),
      }),
    },

    GetInstanceTypesFromInstanceRequirements: {
      takes: ['ArchitectureType', 'VirtualizationType', 'InstanceRequirements', ...PAGING],
      run(params) {
        params.text('VirtualizationType.1');
        const allowed = params.texts('InstanceRequirements.AllowedInstanceType');
        const wanted = {
          minVCpus: params.count('InstanceRequirements.VCpuCount.Min'),
          maxVCpus: params.count('InstanceRequirements.VCpuCount.Max', Infinity),
          minMemoryMiB: params.count('InstanceRequirements.MemoryMiB.Min'),
          allowedTypes: allowed.length > 0 ? allowed : undefined,
        };
        const types = catalogue.matching(wanted, params.text('ArchitectureType.1'));
        const items = types.map(({ name }) => ({ instanceType: name }));
        return paged(world, params, 'instanceTypeSet', items);
      },
    },

    DescribeInstanceTypeOfferings: {
      takes: PAGING,
      run(params) {
        const offerings = Array.from(catalogue.instanceTypes.keys(), (instanceType) => ({
          instanceType,
          locationType: 'region',
          location: settings.region,
        }));
        return paged(world, params, 'instanceTypeOfferingSet', offerings);
      },
    },

    DescribeAvailabilityZones: {
      takes: [],
      run: () => ({
        availabilityZoneInfo: ZONE_LETTERS.map((letter, index) => ({
          zoneName: settings.region + letter,
          // Each account has its own order.
          zoneId: `sim1-az${ZONE_LETTERS.length - index}`,
        })),
      }),
    },

    DescribeSubnets: {
      takes: ['SubnetId'],
      run: (params) => ({
        subnetSet: params.texts('SubnetId').map((subnetId) => ({
          subnetId,
          availabilityZone: known(catalogue.subnets, subnetId, 'InvalidSubnetID.NotFound'),
        })),
      }),
    },

    DescribeSpotPriceHistory: {
      takes: ['InstanceType', 'ProductDescription', 'StartTime', ...PAGING],
      run(params) {
        const instanceType = params.text('InstanceType.1');
        const productDescription = params.text('ProductDescription.1');
        const price = catalogue.instanceTypes.get(instanceType)?.price;
        const factor = productDescription === 'Windows' ? WINDOWS_FACTOR : 1;
        const prices = (price === undefined ? [] : ZONE_LETTERS).map((letter, index) => ({
          instanceType,
          productDescription,
          availabilityZone: settings.region + letter,
          // A little dearer in each later zone.
          spotPrice: ((price ?? 0) * factor * (SPOT_SHARE + index / 100)).toFixed(6),
          timestamp: new Date(world.timeline.now()),
        }));
        return paged(world, params, 'spotPriceHistorySet', prices);
      },
    },
  };
}
