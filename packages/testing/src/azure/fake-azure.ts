import { type Clock, CloudError, systemClock } from '@nodegroups/core';
import type { FakeRemoval } from '../simulation/removal.js';
import { given } from '../simulation/given.js';
import { createCatalogue, type FakeAzureCatalogue } from './catalogue/fake-catalogue.js';
import { connectionOver, type FakeAzureConfig, type FakeAzureConnection } from './connection.js';
import type { AzureCall, AzureCallFilter, AzureRefusal } from './faults.js';
import type { AzureOffer, AzureResize, AzureStockOut } from './fleet.js';
import { Gateway } from './gateway.js';
import { listenOnLoopback, type LoopbackOptions, loopbackWire } from '../simulation/loopback.js';
import { nicRoutes } from './nic-routes.js';
import { type AzureEvent, scheduledEvent } from './notices.js';
import { type FakeVm, PlainVms } from './plain-vms.js';
import { AgentPools } from './pools/agent-pools.js';
import { clusterParameters, type FakeAgentPool } from './pools/cluster-template.js';
import { CLUSTER_DEPLOYMENT, Deployments, type FakeDeployment } from './pools/deployments.js';
import { AKS_CLUSTER, type FakeVmsPool, VmsPools } from './pools/vms-pools.js';
import { permissionsRoute } from './roles.js';
import type { AzureHandler } from './router.js';
import { scaleSetRoutes } from './scale-set-routes.js';
import { scaleSetVmRoutes } from './scale-set-vm-routes.js';
import { type FakeScaleSet, ScaleSets } from './scale-sets.js';
import { DEFAULT_SETTINGS, type FakeAzureSettings } from './settings.js';
import type { GroupKind } from './group-kind.js';
import { tagRoutes } from './tag-routes.js';
import { addressOf, type AzureVmCondition, type Vm } from './vm.js';
import { vmRoutes } from './vm-routes.js';
import type { Wire } from '../simulation/wire.js';
import { World } from './world.js';

/** A reserved name that never resolves, so a request that misses the simulation reaches nothing. */
const ENDPOINT = 'https://management.azure.invalid';
const SPOT_NOTICE_MS = 30_000;
const REDEPLOY_NOTICE_MS = 10 * 60_000;

/** A VM as it truly is, however far reads lag. */
export interface FakeAzureMachine extends AzureVmCondition {
  /** Its provider id. */
  readonly id: string;
  readonly name: string;
  /** Its `computerName`, which in a scale set is not its name. */
  readonly hostname?: string;
  /** Its private address. */
  readonly address?: string;
  readonly tags?: Readonly<Record<string, string>>;
  /** The custom data of a plain VM, decoded. */
  readonly userData?: string;
  readonly spot?: boolean;
  readonly size: string;
  readonly zone?: string | undefined;
  readonly state: 'creating' | 'running' | 'failed' | 'deleting';
}

function stateOf({ provisioningState, powerState }: Vm): FakeAzureMachine['state'] {
  if (provisioningState === 'Deleting') return 'deleting';
  if (provisioningState === 'Creating') return 'creating';
  return provisioningState === 'Failed' && powerState !== 'running' ? 'failed' : 'running';
}

const endpointAt = (url: string): string => url.replace(/^http:/, 'https:');

/**
 * A stateful model of one Azure resource group, behind the real SDK clients. Each method that arms a
 * fault returns the way to disarm it.
 */
export class FakeAzure {
  readonly settings: FakeAzureSettings;
  readonly catalogue: FakeAzureCatalogue;
  readonly #world: World;
  readonly #gateway: Gateway;
  readonly #wire: Wire = (request) => this.#gateway.answer(request);
  readonly #scaleSets: ScaleSets;
  readonly #agentPools: AgentPools;
  readonly #deployments: Deployments;
  readonly #vmsPools: VmsPools;
  readonly #plainVms: PlainVms;

  constructor({
    clock = systemClock,
    ...settings
  }: { clock?: Clock | undefined } & {
    [K in keyof FakeAzureSettings]?: FakeAzureSettings[K] | undefined;
  } = {}) {
    this.settings = { ...DEFAULT_SETTINGS, ...given(settings) };
    const world = (this.#world = new World(clock, this.settings));
    this.#gateway = new Gateway(world);
    this.#scaleSets = new ScaleSets(world);
    this.#agentPools = new AgentPools(world);
    this.#deployments = new Deployments(world, this.#agentPools);
    this.#vmsPools = new VmsPools(world);
    this.#plainVms = new PlainVms(world, this.#agentPools.parts);
    this.catalogue = createCatalogue(world);
    world.router.add(
      permissionsRoute(this.settings),
      ...scaleSetRoutes(world, this.#scaleSets),
      ...scaleSetVmRoutes(world, this.#scaleSets),
      ...vmRoutes(world),
      ...nicRoutes(world),
      ...tagRoutes(world, this.#scaleSets, this.#agentPools.parts),
    );
  }

  /** A connection to a simulation that listens in another process. `config` is what that one's differs by. */
  static connectTo(
    url: string,
    options: {
      config?: { [K in keyof FakeAzureConfig]?: FakeAzureConfig[K] | undefined } | undefined;
      readLagMs?: number | undefined;
      ca?: string | undefined;
    } = {},
  ): FakeAzureConnection {
    const { subscriptionId, resourceGroup, location } = DEFAULT_SETTINGS;
    const config = {
      subscriptionId,
      resourceGroup,
      location,
      ...given({ ...options.config }),
      resourceManagerEndpoint: endpointAt(url),
    };
    return connectionOver(loopbackWire(url, options.ca), config, options.readLagMs ?? 0);
  }

  /** In this process. Take it after adding pools, which bring config keys of their own. */
  get connection(): FakeAzureConnection {
    const { subscriptionId, resourceGroup, location, readLagMs } = this.settings;
    const pools = this.#agentPools.all;
    const config: FakeAzureConfig = {
      subscriptionId,
      resourceGroup,
      location,
      resourceManagerEndpoint: ENDPOINT,
      ...(pools.length > 0 && {
        vmType: 'standard',
        deployment: CLUSTER_DEPLOYMENT,
        deploymentParameters: clusterParameters(pools),
      }),
      ...(this.#vmsPools.isInUse && { enableVMsAgentPool: true, ...AKS_CLUSTER }),
    };
    return connectionOver(this.#wire, config, readLagMs);
  }

  /** Serves on 127.0.0.1. */
  async listen(
    options: LoopbackOptions = {},
  ): Promise<{ url: string; connection: FakeAzureConnection; close(): Promise<void> }> {
    const server = await listenOnLoopback(this.#wire, options);
    const { config, readLagMs } = this.connection;
    return {
      ...server,
      connection: FakeAzure.connectTo(server.url, { config, readLagMs, ca: options.tls?.cert }),
    };
  }

  /** Every request, in order of arrival. A test may empty it, as it may the two lists below. */
  get calls(): AzureCall[] {
    return this.#gateway.calls;
  }

  get removals(): FakeRemoval[] {
    return this.#current.fleet.removals;
  }

  get resizes(): AzureResize[] {
    return this.#current.fleet.resizes;
  }

  addScaleSet(scaleSet: FakeScaleSet): void {
    this.#assertIsNew(scaleSet.name);
    this.#scaleSets.seed(scaleSet);
  }

  /** With one of these, `connection` is for `vmType: standard`. */
  addAgentPool(pool: FakeAgentPool): void {
    this.#assertIsNew(pool.name);
    this.#agentPools.seed(pool);
    this.addDeployment({ name: CLUSTER_DEPLOYMENT });
  }

  addVmsPool(pool: FakeVmsPool): void {
    for (const size of Object.keys(pool.sizes)) this.#assertIsNew(`${pool.name}/${size}`);
    this.#vmsPools.seed(pool);
  }

  /** Returns its provider id. Its group, if any, is its tag `nodegroups-group`. */
  addVm(vm: FakeVm): string {
    return this.#current.fleet.providerIdOf(this.#plainVms.seed(vm));
  }

  /** Adds to the deployment history, and makes nothing. */
  addDeployment(deployment: FakeDeployment): void {
    this.#deployments.records.seed(deployment.name, deployment);
  }

  deployments(): FakeDeployment[] {
    this.#world.timeline.catchUp();
    return this.#deployments.records.all();
  }

  /** The NICs, disks, addresses and blobs of agent pools and plain VMs, those that a deleted VM left behind included. */
  parts(): { id: string; attached: boolean; tags: Readonly<Record<string, string>> }[] {
    this.#world.timeline.catchUp();
    const { parts } = this.#agentPools;
    return parts.records
      .all()
      .map((part) => ({ id: part.id, attached: parts.isAttached(part), tags: part.tags }));
  }

  /** The names of VMs that a deployment wrote to although they existed. */
  get redeployed(): readonly string[] {
    this.#world.timeline.catchUp();
    return this.#agentPools.redeployed;
  }

  hasGroup(name: string): boolean {
    this.#world.timeline.catchUp();
    return this.#kinds.some((kind) => kind.has(name));
  }

  /** The truth, however far reads lag. */
  machines(group: string): FakeAzureMachine[] {
    const { fleet } = this.#current;
    return fleet.of(group).map((vm) => {
      const { name, size, zone, provisioningState, powerState, error } = vm;
      return {
        id: fleet.providerIdOf(vm),
        name,
        hostname: vm.hostname ?? name,
        address: addressOf(vm),
        tags: vm.tags ?? {},
        ...given({ userData: vm.userData, spot: vm.spot }),
        size,
        zone,
        state: stateOf(vm),
        provisioningState,
        powerState,
        error,
        protected: vm.protected ?? false,
      };
    });
  }

  capacity(group: string): number {
    return this.#kindOf(group).capacity(group);
  }

  /** Ends every launch and delete now, without moving the clock. */
  finishOperations(): void {
    this.#world.timeline.catchUp(Infinity);
  }

  /** As another writer would. Lowering removes machines. */
  resize(group: string, capacity: number): void {
    this.#kindOf(group).resize(group, capacity);
  }

  /** Replaces a scale set's tags. */
  setTags(scaleSet: string, tags: Readonly<Record<string, string>>): void {
    this.#kindOf(scaleSet);
    this.#scaleSets.retag(scaleSet, tags);
  }

  removeGroup(group: string): void {
    this.#kindOf(group).remove(group);
  }

  /** Takes a machine away, as Azure does a spot VM, and lowers the capacity with it. */
  evict(providerId: string): void {
    const vm = this.#vm(providerId);
    if (vm.provisioningState !== 'Deleting') this.#kindOf(vm.group).evict(vm);
  }

  /** Gives the event that announces an eviction, and evicts the machine 30 seconds later. */
  spotNotice(providerId: string): AzureEvent {
    const vm = this.#vm(providerId);
    const { timeline, fleet } = this.#world;
    timeline.after(SPOT_NOTICE_MS, () => fleet.current(vm) && this.evict(providerId));
    return scheduledEvent(this.#world, vm, 'Preempt', SPOT_NOTICE_MS);
  }

  /** Gives the event that announces a move to another host in ten minutes. The machine stays. */
  maintenanceNotice(providerId: string): AzureEvent {
    return scheduledEvent(this.#world, this.#vm(providerId), 'Redeploy', REDEPLOY_NOTICE_MS);
  }

  /** As a health extension would report it. */
  makeUnhealthy(providerId: string): void {
    this.#world.fleet.update(this.#vm(providerId), { healthy: false });
  }

  /** Publishes a new version of the image. A scale set whose model names a version gets the new one. */
  updateImage(group: string): void {
    if (this.#kindOf(group) === this.#scaleSets) this.#scaleSets.updateImage(group);
    else this.#world.images.publish();
  }

  /**
   * Answers an operation of the simulation's own, such as `agentPools.get`, or any request that fits a
   * pattern, such as `GET /{scope*}/disks/{name}`. Returns the way to stop.
   */
  handle(operationOrPattern: string, handler: AzureHandler): () => void {
    return this.#world.router.override(operationOrPattern, handler);
  }

  /** `undefined` removes a `powerState`, an `error` or an `extensionError`. */
  setCondition(
    providerId: string,
    condition: { [K in keyof AzureVmCondition]?: AzureVmCondition[K] | undefined },
  ): void {
    const { provisioningState, protected: isProtected, ...removable } = condition;
    const changes = { ...removable, ...given({ provisioningState, protected: isProtected }) };
    this.#world.fleet.update(this.#vm(providerId), changes);
  }

  /** Launches and starts are accepted, and then fail. Any name is taken, since a plain group may have no VM yet. */
  runOutOfCapacity(group: string, stockOut: AzureStockOut = {}): void {
    this.#current.fleet.stockOuts.set(group.toLowerCase(), stockOut);
  }

  /** The same for the plain VMs of a size, a zone or a market. */
  runOutOf(offer: AzureOffer, stockOut: AzureStockOut = {}): () => void {
    const { stockOuts } = this.#current.fleet;
    const key = JSON.stringify(offer).toLowerCase();
    stockOuts.set(key, { ...stockOut, offer });
    return () => void this.#current.fleet.stockOuts.delete(key);
  }

  restoreCapacity(group: string): void {
    this.#current.fleet.stockOuts.delete(group.toLowerCase());
  }

  /** The next delete of machines is accepted, and then never ends, or is undone. */
  spoilNextDelete(fate: 'never' | 'preempted' | 'failed'): void {
    this.#world.operations.deleteFates.push(fate);
  }

  fail(refusal: AzureRefusal): () => void {
    return this.#gateway.faults.arm(refusal, { effect: 'refusal', refusal });
  }

  /** The next write, or the call that `filter` picks, takes effect, and its connection breaks. */
  loseNextReply(filter: AzureCallFilter = { kind: 'write' }): () => void {
    return this.#gateway.faults.arm(filter, { effect: 'lost-reply' });
  }

  /** The next call takes effect, and is never answered. */
  hangNextReply(filter: AzureCallFilter = {}): () => void {
    return this.#gateway.faults.arm(filter, { effect: 'hang' });
  }

  /** Alters the text of replies, to make them wrong or garbled. */
  rewriteReplies(filter: AzureCallFilter, rewrite: (body: string) => string): () => void {
    return this.#gateway.faults.arm(filter, { effect: 'rewrite', rewrite });
  }

  /** Disarms every injected fault and stock-out. */
  clearFaults(): void {
    this.#gateway.faults.clear();
    this.#current.fleet.stockOuts.clear();
    this.#world.operations.deleteFates.length = 0;
  }

  get #current(): World {
    this.#world.timeline.catchUp();
    return this.#world;
  }

  get #kinds(): readonly GroupKind[] {
    return [this.#scaleSets, this.#agentPools, this.#vmsPools, this.#plainVms];
  }

  #assertIsNew(name: string): void {
    if (this.hasGroup(name))
      throw new CloudError('conflict', `the simulation has a group "${name}" already`);
  }

  #kindOf(group: string): GroupKind {
    this.#world.timeline.catchUp();
    const kind = this.#kinds.find((candidate) => candidate.has(group));
    if (!kind) throw new CloudError('not-found', `the simulation has no group "${group}"`);
    return kind;
  }

  #vm(providerId: string): Vm {
    const { fleet } = this.#current;
    const vm = fleet
      .all()
      .find(
        (candidate) => fleet.providerIdOf(candidate).toLowerCase() === providerId.toLowerCase(),
      );
    if (!vm) throw new CloudError('not-found', `the simulation has no machine "${providerId}"`);
    return vm;
  }
}
