import { throwIfAborted } from '../abort.js';
import type { Node, NodeRef } from '../api/kubernetes.js';
import type { CallOptions, NodeGroup } from '../api/node-group.js';
import type {
  CloudProvider,
  Found,
  GpuConfig,
  PricingModel,
  ProviderOptions,
  SkippedGroup,
} from '../api/provider.js';
import { assertList, assertObject, providerIdOf } from '../arguments.js';
import { CloudError, quote, reviseError, toCloudError } from '../errors.js';
import { findNode } from '../model/view.js';
import { SEEKING } from '../procedures/watcher.js';
import { ResourceLimiter } from '../resource-limiter.js';
import { ProviderContext } from '../runtime/context.js';
import type { Driver } from '../spi/driver.js';
import { gpuConfigOf } from '../template/gpus.js';
import { checkNewGroupRequest } from './new-group.js';
import { Pricing } from './pricing.js';
import { Refresher } from './refresher.js';
import { missing, Registry } from './registry.js';

/** Set to `false`, it tells Cluster Autoscaler to leave a node alone. */
const ENABLED_ANNOTATION = 'k8s.io/cluster-autoscaler-enabled';

class Provider<G extends NodeGroup> implements CloudProvider<G> {
  readonly name: string;
  readonly gpuLabel: string;
  readonly resourceLimiter: ResourceLimiter;
  declare readonly pricing?: PricingModel;
  declare readonly getAvailableMachineTypes?: CloudProvider<G>['getAvailableMachineTypes'];
  declare readonly newNodeGroup?: CloudProvider<G>['newNodeGroup'];
  declare readonly handleEvent?: CloudProvider<G>['handleEvent'];
  readonly #context: ProviderContext;
  readonly #registry: Registry<G>;
  readonly #refresher: Refresher;
  #closed: Promise<void> | undefined;

  constructor(driver: Driver<G>, options: ProviderOptions) {
    const context = (this.#context = new ProviderContext(driver, options));
    this.resourceLimiter = new ResourceLimiter(options.resourceLimits ?? {});
    const registry = (this.#registry = new Registry<G>(context, this.resourceLimiter));
    this.#refresher = new Refresher(context, registry);
    this.name = driver.name;
    this.gpuLabel = driver.gpu?.labels[0] ?? '';
    this.#nameGroups(options.nodes ?? []);

    if (driver.pricing || options.prices)
      this.pricing = new Pricing(context, registry.index, options.prices ?? {});
    const machineTypes = driver.machineTypes?.bind(driver);
    if (machineTypes) {
      this.getAvailableMachineTypes = (given) =>
        context.call({ operation: 'machineTypes', signal: given?.signal }, machineTypes);
    }
    if (driver.readEvent)
      this.handleEvent = (event, given) => this.#handleEvent(event, given?.signal);
    const newGroup = driver.newGroup?.bind(driver);
    if (newGroup) {
      this.newNodeGroup = async (request, given) => {
        const bounds = checkNewGroupRequest(request);
        const began = context.moment();
        const planned = await context.call(
          { operation: 'newGroup', signal: given?.signal },
          (call) => newGroup(request, call),
        );
        const group = registry.build({ ...planned, bounds, began });
        group.apply({ type: 'vanished' });
        return registry.handleOf(group);
      };
    }
  }

  /** The first refresh has no last state to fall back on, so it waits for every group. */
  static start(provider: Provider<NodeGroup>, signal: AbortSignal | undefined): Promise<void> {
    return provider.#refresher.refresh({ signal, awaiting: 'all' });
  }

  get skipped(): readonly SkippedGroup[] {
    return this.#registry.skipped;
  }

  refresh(options?: CallOptions & { force?: boolean }): Promise<void> {
    const { signal, force } = options ?? {};
    return this.#refresher.refresh({ signal, force, isSeeking: SEEKING in Object(options) });
  }

  nodeGroups(): readonly G[] {
    const groups = this.#registry.index.groups().sort((a, b) => (a.id < b.id ? -1 : 1));
    return groups.map((group) => this.#registry.handleOf(group));
  }

  nodeGroup(id: string): G {
    return this.#registry.handleOf(this.#registry.find(id));
  }

  nodeGroupForNode(node: NodeRef): G | undefined {
    const group = this.#registry.index.seek(providerIdOf(node));
    return group && this.#registry.handleOf(group);
  }

  instancePresence(node: NodeRef): 'present' | 'gone' | 'unknown' {
    if (typeof node === 'object' && node?.metadata?.annotations?.[ENABLED_ANNOTATION] === 'false')
      return 'unknown';
    return this.#registry.index.presenceOf(providerIdOf(node));
  }

  async registerNodeGroup(text: string, options?: CallOptions): Promise<G> {
    const spec = this.#registry.parseSpec(text);
    const undo = this.#registry.name(spec);
    try {
      await this.#refresher.refresh({ signal: options?.signal, awaiting: { id: spec.name } });
      const group = this.#registry.index.group(spec.name);
      if (!group) throw reviseError(this.#registry.whySkipped(spec.name) ?? missing(spec.name));
      return this.#registry.handleOf(group);
    } catch (error) {
      undo();
      throw error;
    }
  }

  unregisterNodeGroup(id: string): boolean {
    return typeof id === 'string' && this.#registry.unregister(id);
  }

  getAvailableGpuTypes(): readonly string[] {
    return this.#context.driver.gpu?.types ?? [];
  }

  getNodeGpuConfig(node: Node): GpuConfig | undefined {
    assertObject('the node', node);
    return gpuConfigOf(node, this.#context.driver.gpu?.labels ?? []);
  }

  cleanup(): Promise<void> {
    return (this.#closed ??= this.#close());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.cleanup();
  }

  async #handleEvent(event: unknown, signal: AbortSignal | undefined): Promise<Found[]> {
    const { driver, closing } = this.#context;
    const { index } = this.#registry;
    const read = async () => (await driver.readEvent?.(event)) ?? [];
    const all = (await read().catch(() => [])).filter((it) => typeof it.providerId === 'string');
    throwIfAborted(signal);
    throwIfAborted(closing);
    const hasStranger = all.map((news) => index.tell(news)).includes(true);
    // Its machine may be newer than the last read.
    const seeking = hasStranger && this.#refresher.refresh({ signal, isSeeking: true });
    const error = seeking ? await seeking.catch(toCloudError) : undefined;

    const found = new Map<string, Found>();
    for (const { providerId } of all) {
      const group = index.ownerOf(providerId);
      const instance = group && findNode(group.model, providerId, group.env);
      if (instance) found.set(instance.id, { group: this.#registry.handleOf(group), instance });
    }
    if (error && found.size === 0) throw error;
    return [...found.values()];
  }

  #nameGroups(specs: readonly string[]): void {
    assertList('nodes', specs);
    for (const text of specs) {
      const spec = this.#registry.parseSpec(text);
      const earlier = this.#registry.specOf(spec.name);
      if (earlier && (earlier.minSize !== spec.minSize || earlier.maxSize !== spec.maxSize)) {
        throw new CloudError(
          'invalid-argument',
          `node group spec ${quote(text)} contradicts an earlier one: name each group once`,
        );
      }
      this.#registry.name(spec);
    }
  }

  async #close(): Promise<void> {
    const { index } = this.#registry;
    const { driver } = this.#context;
    this.#context.close();
    await Promise.all([
      this.#refresher.drained(),
      ...index.groups().map(({ queue }) => queue.drained()),
    ]);
    try {
      await driver.close?.();
    } catch (thrown) {
      throw toCloudError(thrown);
    }
  }
}

/**
 * Makes a provider from a driver. It resolves after the first refresh, and rejects if that cannot
 * list the groups, so a group on offer always has a size that was really read.
 */
export async function createProvider<G extends NodeGroup>(
  driver: Driver<G>,
  options?: ProviderOptions,
): Promise<CloudProvider<G>> {
  let provider: Provider<G> | undefined;
  try {
    provider = new Provider(driver, options ?? {});
    await Provider.start(provider, options?.signal);
    return provider;
  } catch (thrown) {
    // The reason for not starting matters more than a failure to close.
    await (async () => (provider ? provider.cleanup() : driver.close?.()))().catch(() => {});
    throw toCloudError(thrown);
  }
}
