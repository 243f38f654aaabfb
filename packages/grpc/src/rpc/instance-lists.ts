import type { Instance, NodeGroup } from '@nodegroups/core';
import { NodeGroupHandle } from '@nodegroups/core/driver';
import { codecOf } from '../wire/codec.js';
import { writeInstance } from '../wire/groups.js';

/** The cloud keeps it off, as in a standby pool. The client would delete it for having no ready node. */
const isInReserve = ({ state, countsTowardTarget, power }: Instance): boolean =>
  state === 'running' && !countsTowardTarget && (power === 'off' || power === 'stopping');

interface List {
  readonly nodes: readonly Instance[];
  readonly hidden: ReadonlySet<string | undefined>;
  bytes?: Buffer;
}

/** What the client is shown of each group's instances, kept until they change: every pass asks for all of them. */
export class InstanceLists {
  readonly #codec = codecOf('NodeGroupNodes');
  readonly #kept = new WeakMap<NodeGroup, List>();

  of(group: NodeGroup): Buffer {
    const list = this.#listOf(group);
    return (list.bytes ??= this.#codec.encode({
      instances: list.nodes.filter(({ id }) => !list.hidden.has(id)).map(writeInstance),
    }));
  }

  hides(group: NodeGroup, providerId: string | undefined): boolean {
    return this.#listOf(group).hidden.has(providerId);
  }

  #listOf(group: NodeGroup): List {
    const nodes = group.nodes();
    const kept = this.#kept.get(group);
    if (kept?.nodes === nodes) return kept;
    const list = { nodes, hidden: new Set(nodes.filter(isInReserve).map(({ id }) => id)) };
    // Core makes a new list at each change. A group written by hand may change its list in place.
    if (group instanceof NodeGroupHandle) this.#kept.set(group, list);
    return list;
  }
}
