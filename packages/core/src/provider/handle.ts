import { throwIfAborted } from '../abort.js';
import type { NodeRef } from '../api/kubernetes.js';
import type {
  AutoscalingOptions,
  CallOptions,
  GroupHealth,
  Instance,
  NodeGroup,
  NodeTemplate,
  Operation,
  WriteOptions,
} from '../api/node-group.js';
import {
  assertNumber,
  flagOf,
  providerIdOf,
  providerIdsOf,
  refuseDryRun,
  refuseMisspeltOptions,
} from '../arguments.js';
import { CloudError } from '../errors.js';
import { boundsOf, healthOf } from '../model/view.js';
import { NOTHING } from '../model/writes/kind.js';
import { deleteAndReplace } from '../procedures/delete-and-replace.js';
import { deleteInSession, isPlaceholder } from '../procedures/delete-nodes.js';
import { attachWatcher, fenceOf, MAY_ROLL_BACK } from '../procedures/watcher.js';
import { operationOf } from '../runtime/commit.js';
import { GroupRunner } from '../runtime/runner.js';
import { submit } from '../runtime/submit.js';
import type { GroupBinding } from '../spi/group-driver.js';
import type { GroupSnapshot } from '../spi/snapshot.js';
import { buildNodeTemplate } from '../template/template-node.js';
import { capabilitiesOf } from './capabilities.js';

/** Core's `NodeGroup`. A driver subclasses it to add what is particular to its groups, from `snapshot`. */
export class NodeGroupHandle<S extends GroupSnapshot = GroupSnapshot> implements NodeGroup {
  readonly id: string;
  declare readonly atomicIncreaseSize?: NonNullable<NodeGroup['atomicIncreaseSize']>;
  declare readonly shrinkTo?: NonNullable<NodeGroup['shrinkTo']>;
  declare readonly setProtection?: NonNullable<NodeGroup['setProtection']>;
  declare readonly describeNodes?: NonNullable<NodeGroup['describeNodes']>;
  declare readonly launch?: NonNullable<NodeGroup['launch']>;
  declare readonly stopNodes?: NonNullable<NodeGroup['stopNodes']>;
  declare readonly startNodes?: NonNullable<NodeGroup['startNodes']>;
  declare readonly quota?: NonNullable<NodeGroup['quota']>;
  declare readonly create?: NonNullable<NodeGroup['create']>;
  declare readonly delete?: NonNullable<NodeGroup['delete']>;
  readonly #binding: GroupBinding<S>;
  readonly #group: GroupRunner;

  constructor(binding: GroupBinding<S>) {
    if (!(binding instanceof GroupRunner)) {
      throw new CloudError(
        'invalid-argument',
        'node groups come from a provider, and cannot be constructed',
      );
    }
    this.#binding = binding;
    this.#group = binding;
    this.id = binding.id;
    Object.assign(this, capabilitiesOf(binding, this));
    attachWatcher(this, binding);
  }

  /** The driver's latest read. */
  protected get snapshot(): S {
    return this.#binding.snapshot;
  }

  get minSize(): number {
    return boundsOf(this.#group.model).minSize;
  }

  get maxSize(): number {
    return boundsOf(this.#group.model).maxSize;
  }

  get targetSize(): number {
    return this.exists ? this.#group.model.targetSize : 0;
  }

  get exists(): boolean {
    return this.#group.model.exists;
  }

  get autoprovisioned(): boolean {
    return this.snapshot.autoprovisioned ?? false;
  }

  get tags(): Readonly<Record<string, string>> {
    return this.snapshot.tags ?? {};
  }

  get health(): GroupHealth {
    const { model, env, fleet } = this.#group;
    return healthOf(model, env, fleet.listingError);
  }

  nodes(): readonly Instance[] {
    return this.exists ? this.#group.model.nodes : [];
  }

  belongs(node: NodeRef): boolean {
    return this.#group.fleet.index.seek(providerIdOf(node)) === this.#group;
  }

  getOptions(defaults: AutoscalingOptions): AutoscalingOptions {
    return { ...defaults, ...this.snapshot.options };
  }

  debug(): string {
    return `${this.id} (min ${this.minSize}, target ${this.targetSize}, max ${this.maxSize})`;
  }

  async templateNodeInfo(options?: CallOptions): Promise<NodeTemplate> {
    return buildNodeTemplate(this.id, await this.#group.template(options?.signal));
  }

  async increaseSize(delta: number, options?: WriteOptions): Promise<Operation> {
    assertNumber(`the increase of "${this.id}"`, delta, 'a positive integer');
    const mayRollBack = MAY_ROLL_BACK in Object(options);
    return submit(
      this.#group,
      { kind: 'increase', delta, mayRollBack, fence: fenceOf(options) },
      options,
    );
  }

  async growTo(size: number, options?: WriteOptions): Promise<Operation> {
    assertNumber(`the size of "${this.id}"`, size, 'an integer of 0 or more');
    return submit(this.#group, { kind: 'growTo', size }, options);
  }

  async decreaseTargetSize(delta: number, options?: CallOptions): Promise<void> {
    refuseDryRun(options);
    assertNumber(`the decrease of "${this.id}"`, delta, 'a negative integer');
    await submit(this.#group, { kind: 'decrease', delta }, options);
  }

  async deleteNodes(
    nodes: readonly NodeRef[],
    options?: WriteOptions & {
      force?: boolean | undefined;
      replace?: boolean | undefined;
      unlessProtected?: boolean | undefined;
    },
  ): Promise<Operation> {
    const group = this.#group;
    refuseMisspeltOptions(options);
    const { signal, dryRun } = options ?? {};
    const ids = providerIdsOf(nodes, this.id);
    const request = {
      kind: 'remove',
      ids,
      force: options?.force === true,
      replace: flagOf('replace', options?.replace),
      unlessProtected: flagOf('unlessProtected', options?.unlessProtected),
      fence: fenceOf(options),
    } as const;
    if (ids.length === 0) {
      throwIfAborted(signal);
      // Lets a caller learn that it may not write before it drains anything.
      if (!dryRun) group.context.assertMayWrite();
      const size = this.targetSize;
      return operationOf(group, { from: size, to: size, expectation: NOTHING }, {});
    }
    if (request.replace) return deleteAndReplace(group, this, request, { signal, dryRun });
    if (!ids.some((id) => isPlaceholder(group, id))) return submit(group, request, options);
    return group.queue.alone({ signal, dryRun }, (session, caller) =>
      deleteInSession(group, session, caller, request, dryRun),
    );
  }
}
