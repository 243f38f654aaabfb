// The simulated clouds behind one face. A group is { name, cores, size, bounds, gpu, price, zone }.
// One with a `zone`, from 1 to 3, is as AKS, EKS or GKE would make it there.
import { createAwsProvider } from '@nodegroups/aws';
import { createAzureProvider } from '@nodegroups/azure';
import { createGceProvider } from '@nodegroups/gce';
import { FakeAws, FakeAzure, FakeGce } from '@nodegroups/testing';

class SimulatedCloud {
  hasPriceList = true;
  simulation;
  #groups;
  #clock;

  constructor(simulation, { groups, clock }) {
    this.simulation = simulation;
    this.#groups = groups;
    this.#clock = clock;
  }

  get providerOptions() {
    const nodes = this.#groups.map(({ name, bounds = '0:5' }) => `${bounds}:${name}`);
    return { ...this.simulation.connection, nodes, clock: this.#clock };
  }

  running(group) {
    const machines = this.simulation.machines(group);
    return machines.filter(({ state }) => state === 'running').map(({ id }) => id);
  }

  target(group) {
    return this.simulation.capacity(group);
  }

  removed() {
    return this.simulation.removals.map(({ id }) => id);
  }

  runOutOfCapacity(group) {
    this.simulation.runOutOfCapacity(group);
  }

  /** From now on, machines start and stop in a second. */
  hurry() {
    this.simulation.settings.operationMs = 1000;
  }
}

class Azure extends SimulatedCloud {
  stockOutCode = 'ZonalAllocationFailed';

  constructor(options) {
    super(new FakeAzure({ clock: options.clock }), options);
    for (const { name, cores, size = 0, gpu, price, zone } of options.groups) {
      const sku = gpu ? 'Standard_NC4as_T4_v3' : this.instanceType(cores);
      if (price) this.simulation.catalogue.setPrices(sku, { onDemand: price });
      this.simulation.addScaleSet({
        name,
        sku,
        capacity: size,
        ...(zone && this.#zonal(name, zone)),
      });
    }
  }

  #zonal(name, zone) {
    const tags = {
      'aks-managed-poolName': name,
      'aks-managed-creationSource': `vmssclient-${name}`,
      'aks-managed-createOperationID': `operation-${zone}`,
    };
    return { zones: [String(zone)], tags };
  }

  /** What tells a real node of a zonal group from those of its siblings. */
  zonalLabels({ name, zone }) {
    return {
      agentpool: name,
      'kubernetes.azure.com/agentpool': name,
      'kubernetes.azure.com/consolidated-additional-properties': `properties-${zone}`,
      'kubernetes.azure.com/node-image-version': `image-${zone}`,
      'topology.kubernetes.io/zone': `eastus-${zone}`,
      'topology.disk.csi.azure.com/zone': `eastus-${zone}`,
    };
  }

  instanceType(cores) {
    return `Standard_D${cores}s_v5`;
  }

  createProvider() {
    return createAzureProvider(this.providerOptions);
  }

  hurry() {
    super.hurry();
    this.simulation.settings.retryAfterSeconds = 1;
  }

  throttle() {
    this.simulation.fail({ status: 429, retryAfterSeconds: 120, times: Infinity });
  }
}

class Aws extends SimulatedCloud {
  stockOutCode = 'InsufficientInstanceCapacity';

  constructor(options) {
    super(new FakeAws({ clock: options.clock }), options);
    const { catalogue } = this.simulation;
    for (const { name, cores, size = 0, gpu, price, zone } of options.groups) {
      const instanceType = gpu ? 'g4dn.xlarge' : this.instanceType(cores);
      if (price)
        catalogue.addInstanceType({
          name: instanceType,
          vcpus: cores,
          memoryMiB: cores * 4096,
          price,
        });
      this.simulation.addAutoScalingGroup({
        name,
        instanceType,
        desiredCapacity: size,
        ...(zone && this.#zonal(name, zone)),
      });
    }
  }

  #zonal(name, zone) {
    return {
      zones: [this.#zoneName(zone)],
      managedBy: { clusterName: 'main', nodegroupName: name },
    };
  }

  #zoneName(zone) {
    return `us-east-1${'abc'[zone - 1]}`;
  }

  zonalLabels({ name, zone }) {
    return {
      'alpha.eksctl.io/nodegroup-name': name,
      'eks.amazonaws.com/nodegroup': name,
      'k8s.amazonaws.com/eniConfig': this.#zoneName(zone),
      'topology.kubernetes.io/zone': this.#zoneName(zone),
      'topology.ebs.csi.aws.com/zone': this.#zoneName(zone),
      'topology.k8s.aws/zone-id': `use1-az${zone}`,
    };
  }

  instanceType(cores) {
    return { 2: 'm5.large', 4: 'm5.xlarge', 8: 'm5.2xlarge' }[cores];
  }

  createProvider() {
    return createAwsProvider(this.providerOptions);
  }

  throttle() {
    this.simulation.throttle({ times: Infinity });
  }
}

class Gce extends SimulatedCloud {
  stockOutCode = 'ZONE_RESOURCE_POOL_EXHAUSTED';
  hasPriceList = false;
  #prices = {};

  constructor(options) {
    super(new FakeGce({ clock: options.clock }), options);
    for (const { name, cores, size = 0, gpu, price, zone } of options.groups) {
      const machineType = this.instanceType(cores);
      this.#prices[machineType] = price ?? this.#prices[machineType] ?? 0.05 * cores;
      this.simulation.addManagedInstanceGroup({
        name,
        machineType,
        targetSize: size,
        accelerators: gpu && { 'nvidia-tesla-t4': 1 },
        zone: zone && this.#zoneName(zone),
      });
    }
  }

  #zoneName(zone) {
    return `us-central1-${'abc'[zone - 1]}`;
  }

  /** In the order in which Google lists them. */
  running(group) {
    return super.running(group).toSorted();
  }

  zonalLabels({ zone }) {
    const keys = ['topology.gke.io', 'topology.kubernetes.io', 'failure-domain.beta.kubernetes.io'];
    return Object.fromEntries(keys.map((key) => [`${key}/zone`, this.#zoneName(zone)]));
  }

  instanceType(cores) {
    return `n2-standard-${cores}`;
  }

  createProvider() {
    return createGceProvider({ ...this.providerOptions, prices: this.#prices });
  }

  throttle() {
    this.simulation.throttle({ times: Infinity });
  }
}

export const CLOUDS = Object.entries({ Azure, AWS: Aws, GCE: Gce });
