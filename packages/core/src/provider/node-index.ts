import { LRUCache } from 'lru-cache';
import type { Departure } from '../model/believe.js';
import { isOffered } from '../model/group.js';
import { groupOfPlaceholder } from '../model/placeholders.js';
import { findNode } from '../model/view.js';
import type { ProviderContext } from '../runtime/context.js';
import type { GroupRunner } from '../runtime/runner.js';
import type { MachineNews } from '../spi/snapshot.js';

const REMEMBERED_MACHINES = 10_000;
/** Most are about other people's machines, which no read will ever list. */
const EARLY_NOTICES = 200;
const NOTICES_FOR_ONE = 10;

/** The groups on offer, and which of them each machine belongs to. */
export class NodeIndex {
  readonly #context: ProviderContext;
  readonly #groups = new Map<string, GroupRunner>();
  readonly #owners = new Map<string, GroupRunner>();
  readonly #departed = new LRUCache<string, { group: GroupRunner; gone: boolean }>({
    max: REMEMBERED_MACHINES,
  });
  /** Unlisted machines that have prompted a read, so that a stale Node prompts only one. */
  readonly #sought = new LRUCache<string, true>({ max: REMEMBERED_MACHINES });

  /** Notices for machines that no read has listed yet. */
  #early: LRUCache<string, MachineNews[]> | undefined;

  constructor(context: ProviderContext) {
    this.#context = context;
  }

  groupKey(name: string): string {
    return this.#context.driver.groupNamesIgnoreCase ? name.toLowerCase() : name;
  }

  groups(): GroupRunner[] {
    return [...this.#groups.values()];
  }

  group(name: string): GroupRunner | undefined {
    return this.#groups.get(this.groupKey(name));
  }

  add(group: GroupRunner): void {
    this.#groups.set(this.groupKey(group.id), group);
    this.update(group, []);
  }

  remove(group: GroupRunner): void {
    this.#groups.delete(this.groupKey(group.id));
    for (const key of group.model.members.keys()) this.#disown(key, group);
    group.apply({ type: 'dropped' });
  }

  /** Follows a read. */
  update(group: GroupRunner, departures: readonly Departure[]): void {
    if (this.group(group.id) !== group) return;
    for (const { key, gone } of departures) {
      this.#disown(key, group);
      this.#departed.set(key, { group, gone });
    }
    for (const key of group.model.members.keys()) this.#owners.set(key, group);
    for (const [key, all] of Array.from(this.#early ?? [])) {
      if (!group.model.members.has(key)) continue;
      this.#early?.delete(key);
      for (const news of all) group.apply({ type: 'heard', news });
    }
  }

  /** Passes news on to its machine's group. Returns whether it is a notice that must wait for a read to list the machine. */
  tell(news: MachineNews): boolean {
    const key = this.#context.machineKey(news.providerId);
    if (key === undefined) return false;
    this.ownerOf(news.providerId)?.apply({ type: 'heard', news });
    if (!news.notice || this.#owners.has(key) || this.#departed.has(key)) return false;
    this.#early ??= new LRUCache({ max: EARLY_NOTICES });
    this.#early.set(key, [...(this.#early.get(key) ?? []), news].slice(-NOTICES_FOR_ONE));
    return true;
  }

  /** Machines that the cloud says have left the group, which this process never saw. */
  noteDeparted(group: GroupRunner, providerIds: readonly string[]): void {
    for (const id of providerIds)
      this.#departed.set(this.#context.machineKey(id) ?? id, { group, gone: false });
  }

  /** The group that lists this id, or that the id itself names. */
  ownerOf(providerId: string): GroupRunner | undefined {
    return this.#find(providerId, () => {});
  }

  /** As `ownerOf`, but a machine that its group does not list yet makes that group due for a read. */
  seek(providerId: string): GroupRunner | undefined {
    return this.#find(providerId, (group, key) => {
      if (this.#departed.has(key) || this.#sought.has(key)) return;
      this.#sought.set(key, true);
      group.apply({ type: 'read-wanted' });
    });
  }

  /** Whether the machine is this group's, or was until it left. */
  isOrWasIn(providerId: string, group: GroupRunner): boolean {
    const owner =
      this.ownerOf(providerId) ??
      this.#departed.get(this.#context.machineKey(providerId) ?? '')?.group;
    return owner === group;
  }

  presenceOf(providerId: string): 'present' | 'gone' | 'unknown' {
    const owner = this.seek(providerId);
    const instance = owner && findNode(owner.model, providerId, owner.env);
    if (instance?.placeholder) return 'unknown';
    if (instance) return instance.state === 'deleting' ? 'gone' : 'present';
    const departure = this.#departed.get(this.#context.machineKey(providerId) ?? '');
    return departure?.gone && isOffered(departure.group.model) ? 'gone' : 'unknown';
  }

  #find(
    providerId: string,
    onUnlisted: (group: GroupRunner, key: string) => void,
  ): GroupRunner | undefined {
    const { driver } = this.#context;
    const placeholderOf = groupOfPlaceholder(driver.name, providerId);
    if (placeholderOf !== undefined) return this.group(placeholderOf);

    const key = this.#context.machineKey(providerId);
    if (key === undefined) return undefined;
    const listing = this.#owners.get(key);
    if (listing) return listing;
    const name = driver.groupNameOf?.(providerId);
    const named = name === undefined ? undefined : this.group(name);
    if (named) onUnlisted(named, key);
    return named;
  }

  #disown(key: string, group: GroupRunner): void {
    if (this.#owners.get(key) === group) this.#owners.delete(key);
  }
}
