import type { FakeRemoval } from '../simulation/removal.js';
import {
  type FakeGceTemplate,
  type FakeManagedInstanceGroup,
  type GceStockOut,
  type GroupProperties,
  type GroupRecord,
  isLeaving,
  type MemberRecord,
  type Problem,
  type Vm,
} from './records.js';
import type { World } from './world.js';

const LONGEST_LAG_MS = 5 * 60_000;
const COMING_UP = new Set(['CREATING', 'RECREATING', 'STARTING', 'RESUMING']);

type Edit = (member: MemberRecord) => Partial<MemberRecord>;

const withStatus = ({ vm }: MemberRecord, status: Vm['status']) => vm && { ...vm, status };

/** One managed instance group, and what it does by itself. */
export class SimulatedGroup {
  readonly name: string;
  /** Such as `zones/us-central1-a`. */
  readonly place: string;
  readonly zones: readonly string[];
  readonly id: string;
  readonly createdAt: number;
  stockOut: GceStockOut | undefined;
  isHeld = false;
  readonly #world: World;
  #record: GroupRecord;
  #history: { readonly until: number; readonly record: GroupRecord }[] = [];
  /** The members whose next step is on the timeline, each with the number of that step. */
  readonly #steps = new Map<string, number>();

  constructor(world: World, description: FakeManagedInstanceGroup) {
    const { name, zones, zone = world.zones[0] ?? '', targetSize = 0, properties } = description;
    this.#world = world;
    this.name = name;
    this.place = zones ? `regions/${world.settings.region}` : `zones/${zone}`;
    this.zones = zones ?? [zone];
    this.id = world.nextLongId();
    this.createdAt = world.timeline.now();
    const defaults: GroupProperties = {
      baseInstanceName: name.slice(0, 58),
      listManagedInstancesResults: 'PAGELESS',
      instanceLifecyclePolicy: { defaultActionOnFailure: 'REPAIR' },
      updatePolicy: {
        type: 'OPPORTUNISTIC',
        replacementMethod: 'SUBSTITUTE',
        ...(zones && { instanceRedistributionType: 'NONE' }),
      },
    };
    this.#record = {
      properties: { ...defaults, ...properties },
      template: this.#addTemplate(description),
      fingerprint: this.#newFingerprint(),
      members: [],
      configs: [],
    };
    this.#record = { ...this.#record, members: this.#running(targetSize) };
  }

  get record(): GroupRecord {
    return this.#record;
  }

  get staying(): MemberRecord[] {
    return this.#record.members.filter((member) => !isLeaving(member));
  }

  /** What a read finds. */
  shown(part: 'groups' | 'machines'): GroupRecord {
    const { readLagMs, laggingReads } = this.#world.settings;
    if (readLagMs === 0 || (laggingReads !== 'both' && laggingReads !== part)) return this.#record;
    const at = this.#world.timeline.now() - readLagMs;
    return this.#history.find(({ until }) => until > at)?.record ?? this.#record;
  }

  configure(properties: object, template?: FakeGceTemplate): void {
    this.#change({
      properties: { ...this.#record.properties, ...properties },
      fingerprint: this.#newFingerprint(),
      ...(template && { template: this.#addTemplate(template) }),
    });
  }

  /** Names as the group itself would draw them. */
  ownNames(count: number): string[] {
    const base = this.#record.properties.baseInstanceName.replace(/-#.*/, '');
    const suffix = () => (this.#world.nextId() * 7919).toString(36).padStart(4, '0').slice(-4);
    return Array.from({ length: count }, () => `${base}-${suffix()}`);
  }

  /** They are members at once, long before they have a VM. */
  add(names: readonly string[], { withConfigs = false } = {}): void {
    const { members, configs } = this.#record;
    const added = this.#place(names);
    this.#change({
      members: [...members, ...added],
      configs: withConfigs ? [...configs, ...names] : configs,
    });
    this.#bringUp(added);
  }

  remove(members: readonly MemberRecord[], cause: FakeRemoval['cause']): void {
    const world = this.#world;
    for (const it of members)
      world.removals.push({ id: world.providerId(it), group: this.name, cause });
    this.edit(members, () => ({ action: 'DELETING', target: 'DELETED' }));
    this.#later(members, (gone) => this.#drop(gone));
  }

  abandon(member: MemberRecord): void {
    this.edit([member], () => ({ action: 'ABANDONING', target: 'ABANDONED' }));
    this.#later([member], (gone) => {
      this.#world.strays.push(...gone);
      this.#drop(gone);
    });
  }

  /** A VM that looks like one of its own, and is no member. */
  addLookalike(): MemberRecord {
    const [vm] = this.#running(1) as [MemberRecord];
    this.#world.strays.push(vm);
    return vm;
  }

  rest(members: readonly MemberRecord[], target: 'STOPPED' | 'SUSPENDED'): void {
    const [action, status] =
      target === 'STOPPED'
        ? (['STOPPING', 'TERMINATED'] as const)
        : (['SUSPENDING', 'SUSPENDED'] as const);
    this.edit(members, (it) => ({ action, target, vm: withStatus(it, 'STOPPING') }));
    this.#later(members, (resting) =>
      this.edit(resting, (it) => ({ action: 'NONE', vm: withStatus(it, status) })),
    );
  }

  wake(members: readonly MemberRecord[], action: 'STARTING' | 'RESUMING'): void {
    this.edit(members, () => ({ action, target: 'RUNNING', lastError: undefined }));
    this.#bringUp(members);
  }

  /** The VM shuts down. The member stays, and gets a new VM under the same name unless repairs are off. */
  preempt(member: MemberRecord): void {
    this.edit([member], (it) => ({ action: 'NONE', vm: withStatus(it, 'STOPPING') }));
    this.#later([member], (down) => {
      this.edit(down, (it) => ({ vm: withStatus(it, 'TERMINATED') }));
      const { defaultActionOnFailure } = this.#record.properties.instanceLifecyclePolicy;
      if (defaultActionOnFailure !== 'DO_NOTHING')
        this.#later(down, (due) => this.recreate(due), this.#world.settings.schedulingMs);
    });
  }

  recreate(members: readonly MemberRecord[]): void {
    this.edit(members, () => ({ action: 'RECREATING', vm: undefined, lastError: undefined }));
    this.#bringUp(members);
  }

  /** Takes up the launches that have failed, or were held. */
  retry(afterMs: number): void {
    const waiting = this.#record.members.filter(
      ({ name, action }) => COMING_UP.has(action) && !this.#steps.has(name),
    );
    this.#later(waiting, (members) => this.#bringUp(members), afterMs);
  }

  edit(members: readonly MemberRecord[], edit: Edit): void {
    if (members.length === 0) return;
    const names = new Set(members.map(({ name }) => name));
    const edited = this.#record.members.map((it) =>
      names.has(it.name) ? { ...it, ...edit(it) } : it,
    );
    this.#change({ members: edited });
  }

  #bringUp(members: readonly MemberRecord[]): void {
    if (this.isHeld) return;
    const problems = new Map(members.map((it) => [it.name, this.#takeCapacity(it)]));
    const placed = members.filter(({ name }) => !problems.get(name));
    this.edit(placed, (it) => ({ vm: withStatus(it, 'STAGING') ?? this.#newVm('STAGING') }));
    this.#later(members, (due) => {
      const action = this.#record.properties.autoHealingPolicies ? 'VERIFYING' : 'NONE';
      this.edit(due, (it) => {
        const lastError = problems.get(it.name);
        return lastError ? { lastError } : { action, vm: withStatus(it, 'RUNNING') };
      });
      const up = due.filter(({ name }) => action === 'VERIFYING' && !problems.get(name));
      this.#later(up, (checked) =>
        this.edit(checked, () => ({ action: 'NONE', health: 'HEALTHY' })),
      );
      if (this.stockOut) this.#tryElsewhere(due.filter(({ name }) => problems.get(name)));
      else this.retry(this.#world.settings.launchRetryMs);
    });
  }

  /** A launch that fails in one zone moves to another, under the same name. */
  #tryElsewhere(failed: readonly MemberRecord[]): void {
    const { targetShape } = this.#record.properties.distributionPolicy ?? {};
    const full = this.stockOut?.zone;
    const zone = full && this.zones.find((it) => it !== full);
    if (!zone || (targetShape !== 'BALANCED' && targetShape !== 'ANY')) return;
    const move = (members: MemberRecord[]): void => {
      this.edit(members, () => ({ zone, lastError: undefined }));
      this.#bringUp(members.map((it) => ({ ...it, zone })));
    };
    const launches = failed.filter(({ action }) => action === 'CREATING');
    this.#later(launches, move, this.#world.settings.launchRetryMs);
  }

  #takeCapacity(member: MemberRecord): Problem | undefined {
    const [{ zone }, id] = [member, this.#world.providerId(member)];
    if (!this.stockOut || (this.stockOut.zone ?? zone) !== zone) return undefined;
    if ((this.stockOut.machine ?? id) !== id) return undefined;
    const { available = 0, code = 'ZONE_RESOURCE_POOL_EXHAUSTED' } = this.stockOut;
    this.stockOut = { ...this.stockOut, available: available - 1 };
    const { message = `No machine could be started in ${zone}.` } = this.stockOut;
    return available > 0 ? undefined : { code, message };
  }

  /** Runs for those of the members that nothing else has happened to in the meantime. */
  #later(
    members: readonly MemberRecord[],
    run: (members: MemberRecord[]) => void,
    ms = this.#world.settings.operationMs,
  ): void {
    if (members.length === 0) return;
    const step = this.#world.nextId();
    for (const { name } of members) this.#steps.set(name, step);
    this.#world.timeline.after(ms, () => {
      const due = this.#record.members.filter(({ name }) => this.#steps.get(name) === step);
      for (const { name } of due) this.#steps.delete(name);
      if (due.length > 0) run(due);
    });
  }

  #drop(gone: readonly MemberRecord[]): void {
    const names = new Set(gone.map(({ name }) => name));
    const { members, configs } = this.#record;
    this.#change({
      members: members.filter(({ name }) => !names.has(name)),
      configs: configs.filter((name) => this.#world.settings.deleteKeepsConfig || !names.has(name)),
    });
  }

  #running(count: number): MemberRecord[] {
    const placed = this.#place(this.ownNames(count));
    return placed.map((it) => ({ ...it, action: 'NONE', vm: this.#newVm('RUNNING') }));
  }

  /** Each goes to the zone that has the fewest. */
  #place(names: readonly string[]): MemberRecord[] {
    const { staying } = this;
    const loads = this.zones.map((zone) => ({
      zone,
      count: staying.filter((it) => it.zone === zone).length,
    }));
    const { template } = this.#record;
    return names.map((name) => {
      const emptiest = loads.reduce((a, b) => (b.count < a.count ? b : a));
      emptiest.count++;
      return { name, zone: emptiest.zone, template, action: 'CREATING', target: 'RUNNING' };
    });
  }

  #newVm(status: Vm['status']): Vm {
    const host = this.#world.nextId();
    const address = `10.${128 + ((host >> 16) & 127)}.${(host >> 8) & 255}.${host & 255}`;
    return { id: this.#world.nextLongId(), status, address, createdAt: this.#world.timeline.now() };
  }

  #addTemplate(template: FakeGceTemplate): string {
    const name = `template-${this.#world.nextId()}`;
    this.#world.templates.set(name, template);
    return name;
  }

  #newFingerprint(): string {
    return Buffer.from(String(this.#world.nextId()).padStart(8, '0')).toString('base64');
  }

  #change(changes: Partial<GroupRecord>): void {
    const now = this.#world.timeline.now();
    const recent = this.#history.filter(({ until }) => until > now - LONGEST_LAG_MS);
    // Of several changes at one moment, a read can only miss them all.
    this.#history =
      recent.at(-1)?.until === now ? recent : [...recent, { until: now, record: this.#record }];
    this.#record = { ...this.#record, ...changes };
  }
}
