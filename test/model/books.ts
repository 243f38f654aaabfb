import type { CloudProvider, Instance, Operation } from '@nodegroups/core';
import type { Auditor } from './auditor.js';

/** An increase that a caller can wait for. Repeats of one `growTo` share a name. */
export interface Asked {
  readonly name: string;
  readonly operation: Operation;
}

/** What callers have been told. It must explain every machine and placeholder that there is. */
export class Books {
  readonly asked: Asked[] = [];
  /** The largest that each group can be, by what callers were told and what others did. */
  readonly #explained = new Map<string, number>();
  /** Each machine that a caller was given, and to whom through which provider. */
  readonly #given = new Map<string, { name: string; provider: CloudProvider; named: boolean }[]>();
  readonly #keyed = new Map<string, Set<string>>();
  #requests = 0;
  #resizesSeen = 0;
  #removalsSeen = 0;

  constructor(readonly auditor: Auditor) {}

  newName(action: string) {
    return `${action} ${++this.#requests}`;
  }

  explain(groupId: string, change: number) {
    this.#explained.set(groupId, (this.#explained.get(groupId) ?? 0) + change);
  }

  /** No machine goes to two requests through one provider, nor through two if the cloud named it to both. */
  give(
    provider: CloudProvider,
    name: string,
    instances: readonly Instance[],
    operation?: Operation,
  ) {
    for (const { id, nativeId } of instances) {
      const key = `${id} ${nativeId} ${this.#predecessorsOf(id)}`;
      const earlier = this.#given.get(key) ?? [];
      const named = operation?.instanceIds?.includes(id) ?? false;
      const other = earlier.find(
        (it) => it.name !== name && (it.provider === provider || (it.named && named)),
      );
      this.auditor.require(!other, `${id} was given to ${other?.name} and to ${name}`);
      this.#given.set(key, [...earlier, { name, provider, named }]);
    }
  }

  /** However often a key is repeated, no more machines run for it than one launch asks for. */
  noteKeyed(groupId: string, key: string, ids: readonly string[], most: number) {
    const name = `${key} in "${groupId}"`;
    const all = new Set([...(this.#keyed.get(name) ?? []), ...ids]);
    this.#keyed.set(name, all);
    const live = this.auditor.cloud.machines(groupId).filter((id) => all.has(id));
    this.auditor.require(live.length <= most, `${name} has launched ${live.join(', ')}`);
  }

  /** An agent pool gives a freed id to a new machine. */
  #predecessorsOf(id: string) {
    const { cloud } = this.auditor;
    const removed = cloud.removals().filter((removal) => removal.id === id).length;
    const isLive = cloud.groups.some((group) => cloud.machines(group).includes(id));
    return isLive ? removed : Math.max(0, removed - 1);
  }

  /** The groups have been emptied. */
  forget() {
    this.#explained.clear();
  }

  /** Call when all is calm. */
  balance() {
    const { auditor } = this;
    // The kept surplus: a write would rather keep a machine above the target than have the cloud pick one.
    const resizes = auditor.cloud.resizes();
    for (const { groupId, kept = 0 } of resizes.slice(this.#resizesSeen))
      this.explain(groupId, kept);
    this.#resizesSeen = resizes.length;
    const removals = auditor.cloud.removals();
    const deleted = removals.slice(this.#removalsSeen).filter(({ cause }) => cause === 'named');
    let mayReturn = auditor.cloud.deletesKeepTarget ? deleted.length : 0;
    this.#removalsSeen = removals.length;
    for (const id of auditor.cloud.groups) {
      const size = auditor.sizeOf(id);
      const untold = size - (this.#explained.get(id) ?? 0);
      auditor.require(
        untold <= mayReturn || auditor.account(id).hasLostARace,
        `"${id}" has ${untold} machines or placeholders that no caller was told about`,
      );
      mayReturn = Math.max(0, mayReturn - Math.max(0, untold));
      this.#explained.set(id, size);
    }
  }
}
