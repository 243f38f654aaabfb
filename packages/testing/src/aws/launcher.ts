import { architectureOf, quotaCodeOf } from './catalogue.js';
import { type GroupRecord, type InstanceRecord, isLeaving } from './group-record.js';
import type { AwsStockOut } from './stock-out.js';
import type { World } from './world.js';

export interface LaunchError {
  readonly code: string;
  readonly message: string;
  readonly zone: string;
}

type Wanted = Pick<InstanceRecord, 'instanceType' | 'zone' | 'spot'>;
type Reason = Omit<LaunchError, 'zone'>;

/** EC2's side of a group's launches: which instances come, and why the rest do not. */
export class Launcher {
  /** The first that fits decides. */
  stockOuts: AwsStockOut[];
  readonly #world: World;
  #launched = 0;

  /** It counts down what is `available` in the list that it is given. */
  constructor(world: World, stockOuts: AwsStockOut[] = []) {
    this.stockOuts = stockOuts;
    this.#world = world;
  }

  /** Instances for `units` of capacity, spread over `zones`. `starting` are not listed yet. */
  launch(
    group: GroupRecord,
    units: number,
    zones: readonly string[],
    starting: readonly InstanceRecord[] = [],
  ): { instances: InstanceRecord[]; errors: LaunchError[] } {
    const instances: InstanceRecord[] = [];
    const errors: LaunchError[] = [];
    const refusalOf = this.admitter(starting);
    let open = zones;
    for (let left = units; left > 0 && open.length > 0;) {
      const instance = this.#describe(group, open[this.#launched % open.length] ?? '');
      const refusal = refusalOf(instance);
      if (refusal) {
        errors.push({ ...refusal, zone: instance.zone });
        open = open.filter((zone) => zone !== instance.zone);
      } else {
        instances.push(instance);
        this.#launched++;
        left -= instance.weight ?? 1;
      }
    }
    return { instances, errors };
  }

  /** For one request: takes capacity and quota for each instance, or says why there is none. */
  admitter(starting: readonly InstanceRecord[] = []): (instance: Wanted) => Reason | undefined {
    const usage = this.#vCpusInUse(starting);
    return (instance) => {
      const refusal = this.#refusalOf(instance, usage);
      if (!refusal) this.#charge(instance, usage);
      return refusal;
    };
  }

  #describe(group: GroupRecord, zone: string): InstanceRecord {
    const { catalogue } = this.#world;
    const { overrides = [], onDemandPercentage, configurationName = group.name } = group;
    const override = overrides[this.#launched % overrides.length];
    const { name, version } = override?.launchTemplate
      ? { name: override.launchTemplate, version: undefined }
      : (group.launchTemplate ?? {});
    const template = name === undefined ? undefined : catalogue.launchTemplate(name, version);
    const data = template?.data ?? catalogue.launchConfigurations.get(configurationName) ?? {};
    const { instanceType: named, requirements } = override ?? data;
    const matched = requirements && catalogue.matching(requirements, architectureOf(data))[0];
    return {
      instanceId: `i-${this.#world.nextId()}`,
      instanceType: named ?? matched?.name ?? '',
      zone,
      imageId: catalogue.imageIdOf(data),
      template,
      configurationName: template ? undefined : configurationName,
      lifecycleState: 'Pending',
      protected: group.protectNewInstances,
      spot: onDemandPercentage === undefined ? data.spot === true : onDemandPercentage === 0,
      weight: group.desiredCapacityType === 'vcpu' ? matched?.vcpus : override?.weight,
    };
  }

  #refusalOf(
    { instanceType, zone, spot }: Wanted,
    usage: ReadonlyMap<string, number>,
  ): Reason | undefined {
    if (instanceType === '') {
      const message = 'The specified instance requirements match no instance type.';
      return { code: 'InvalidFleetConfiguration', message };
    }
    const quotaCode = quotaCodeOf(instanceType, spot);
    const limit = this.#world.catalogue.quotas.get(quotaCode) ?? 0;
    if ((usage.get(quotaCode) ?? 0) + this.#vCpusOf(instanceType) > limit) {
      if (spot)
        return {
          code: 'MaxSpotInstanceCountExceeded',
          message: 'Max spot instance count exceeded.',
        };
      const message = `You have requested more vCPU capacity than your current vCPU limit of ${limit} allows.`;
      return { code: 'VcpuLimitExceeded', message };
    }

    const market = spot ? 'spot' : 'on-demand';
    const at = this.stockOuts.findIndex(
      (it) =>
        (it.zone ?? zone) === zone &&
        (it.instanceType ?? instanceType) === instanceType &&
        (it.market ?? market) === market,
    );
    const stockOut = this.stockOuts[at];
    if (!stockOut) return undefined;
    const { available = 0, code = 'InsufficientInstanceCapacity' } = stockOut;
    if (available > 0) return void (this.stockOuts[at] = { ...stockOut, available: available - 1 });
    const usual = `We currently do not have sufficient ${instanceType} capacity in the Availability Zone you requested (${zone}).`;
    return { code, message: stockOut.message ?? (stockOut.code ? `${code} - refused.` : usual) };
  }

  /** By quota code. */
  #vCpusInUse(starting: readonly InstanceRecord[]): Map<string, number> {
    const usage = new Map<string, number>();
    const listed = this.#world.records().flatMap(({ instances }) => instances);
    for (const instance of [...listed, ...starting])
      if (!isLeaving(instance)) this.#charge(instance, usage);
    const holding = ['pending', 'running'];
    if (this.#world.settings.shuttingDownHoldsQuota) holding.push('shutting-down');
    for (const instance of this.#world.plainInstances())
      if (holding.includes(instance.state)) this.#charge(instance, usage);
    return usage;
  }

  #charge({ instanceType, spot }: Wanted, usage: Map<string, number>): void {
    const code = quotaCodeOf(instanceType, spot);
    usage.set(code, (usage.get(code) ?? 0) + this.#vCpusOf(instanceType));
  }

  /** A type that the catalogue lacks launches all the same, free of quota. */
  #vCpusOf(instanceType: string): number {
    return this.#world.catalogue.instanceTypes.get(instanceType)?.vcpus ?? 0;
  }
}
