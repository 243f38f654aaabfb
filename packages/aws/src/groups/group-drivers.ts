import type { DriverCall, ProviderEvent, ResizeDriver } from '@nodegroups/core';
import { ROLL_TAG, throwIfAborted, toCloudError } from '@nodegroups/core/driver';
import type { AwsApi, SendOptions } from '../calls/aws-api.js';
import { describeMachines } from '../instances/describe-instances.js';
import { Drift } from '../instances/drift.js';
import type { AwsProviderOptions } from '../options.js';
import type { Quotas } from '../services/quotas.js';
import type { Templates } from '../template/templates.js';
import { terminatedAmong } from './activities.js';
import { AutoScalingGroup } from './auto-scaling-group.js';
import type { AutoScaling } from './auto-scaling.js';
import { type GroupDescription, targetOf } from './description.js';
import { writeGroupTag } from './group-tag.js';
import { Launcher } from './launcher.js';
import { RollObstacles } from './roll-obstacles.js';
import { type Assessment, Safeguards } from './safeguards.js';
import { ScaleInGuard } from './scale-in-guard.js';
import { type AsgSnapshot, toSnapshot } from './snapshot.js';
import { OWNER_TAG, tagOf } from './tags.js';
import { Terminator } from './terminator.js';

export type AsgDriver = ResizeDriver<AutoScalingGroup, AsgSnapshot>;

interface Parts {
  readonly api: AwsApi;
  readonly autoScaling: AutoScaling;
  readonly templates: Templates;
  readonly quotas: Quotas;
  /** Of the groups that this provider may create and delete. */
  readonly owner: string | undefined;
  readonly growth: AwsProviderOptions['growth'];
  /** Whether writers take turns under a lock. */
  readonly isLocked: boolean;
  readonly emit: (event: ProviderEvent) => void;
}

/** Makes each group's driver, from the parts that all of them share. */
export class GroupDrivers {
  /** What the latest listing found, by group. Every read reports it. */
  listingWarnings: ReadonlyMap<string, readonly string[]> = new Map();
  readonly #parts: Parts;
  readonly #safeguards = new Map<string, Safeguards>();
  readonly #launcher: Launcher;
  readonly #terminator: Terminator;
  readonly #drift: Drift;
  readonly #obstacles: RollObstacles;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#launcher = new Launcher(parts.autoScaling);
    this.#terminator = new Terminator(parts.autoScaling);
    this.#drift = new Drift(parts.api, parts.autoScaling.clock);
    this.#obstacles = new RollObstacles(parts.api, parts.autoScaling, (groupId, message) =>
      parts.emit({ type: 'warning', groupId, message }),
    );
  }

  driverOf({ name }: GroupDescription): AsgDriver {
    const { api, autoScaling, templates, quotas, owner } = this.#parts;
    const launcher = this.#launcher;
    const safeguards = (): Safeguards => this.#safeguardsOf(name);
    const driver: AsgDriver = {
      removesByName: true,
      canKeepTarget: true,
      handle: (binding) => new AutoScalingGroup(binding),
      read: async (call) => this.#toSnapshot(await safeguards().read(name, call)),
      resize(size, call) {
        const { group } = call.snapshot;
        if (size < targetOf(group)) return safeguards().cancelTo(group, size, call);
        return call.snapshot.growsByAdding
          ? launcher.growTo(size, call)
          : safeguards().raiseTo(group, size, call);
      },
      launchAtOnce: (count, call) => launcher.add(count, call),
      finish: (call) => safeguards().finish(call.snapshot, call),
      remove: (machines, call) => {
        const lowering = machines.filter(({ id }) => !call.keepTarget.has(id));
        return safeguards().remove(call.snapshot.group, lowering, call, () =>
          this.#terminator.terminate(machines, call),
        );
      },
      departed: (ids, { signal }) => terminatedAmong(autoScaling, name, ids, { signal }),
      shrink: (size, call) => safeguards().shrinkTo(call.snapshot.group, size, call),
      protect: (machines, on, call) =>
        safeguards().guard.protectForUser(call.snapshot.group, machines, on, call),
      describe: (machines, { signal }) =>
        describeMachines(api, machines, { signal, groupId: name }),
      drift: (machines, call) => this.#drift.of(call.snapshot.group, machines, call),
      whyNotRoll: (call) => this.#obstacles.of(call.snapshot.group, call),
      // Sent now and once, since a late one could overwrite the mark of a roll that has taken over.
      markGroup: (value, { signal }) =>
        writeGroupTag(
          autoScaling,
          { name, key: ROLL_TAG, value },
          { signal, groupId: name, immediate: true },
        ),
      template: (call) => templates.templateOf(call.snapshot.group, call),
      templateOfType: (type, call) => templates.sizeOfType(call.snapshot.group, type, call),
      quota: (call) => quotas.quotaOf(call.snapshot.group, call),
    };
    if (owner !== undefined) {
      // Never forced, so AWS refuses if an instance has come since core's read.
      driver.destroy = async ({ signal }) => {
        const input = { AutoScalingGroupName: name };
        await autoScaling.send('DeleteAutoScalingGroup', input, { signal, groupId: name });
      };
    }
    return driver;
  }

  async snapshotOf(group: GroupDescription, options: SendOptions): Promise<AsgSnapshot> {
    return this.#toSnapshot(await this.#safeguardsOf(group.name).assess(group, options));
  }

  #toSnapshot(assessment: Assessment): AsgSnapshot {
    const { templates, owner, growth } = this.#parts;
    const { group } = assessment;
    return toSnapshot(assessment, {
      growsByAdding: growth === 'launch' && this.#launcher.canLaunch(group),
      autoprovisioned: owner !== undefined && tagOf(group.tags, OWNER_TAG) === owner,
      warnings: [
        ...(this.listingWarnings.get(group.name) ?? []),
        ...templates.warningsOf(group.name),
        ...this.#launcher.warningsOf(group.name),
        ...this.#drift.warningsOf(group.name),
      ],
    });
  }

  /** Forgets all other groups. No refresh will reach them, so a guard of ours is lifted here first. */
  async retainOnly(names: ReadonlySet<string>, call: DriverCall): Promise<void> {
    const { autoScaling, emit } = this.#parts;
    for (const [name, safeguards] of this.#safeguards) {
      if (names.has(name)) continue;
      try {
        if (safeguards.guard.isOwn) {
          const group = await autoScaling.group(name, call);
          await safeguards.finish(
            await safeguards.assess(group, { ...call, immediate: true }),
            call,
          );
        }
        if (!safeguards.guard.isOwn) this.#safeguards.delete(name);
      } catch (thrown) {
        throwIfAborted(call.signal);
        const { code, message: reason } = toCloudError(thrown);
        if (code === 'not-found' || code === 'permission-denied') this.#safeguards.delete(name);
        const message = `"${name}" is no longer managed, and its instances are still protected from scale-in: ${reason}`;
        if (code !== 'not-found') emit({ type: 'warning', groupId: name, message });
      }
    }
  }

  #safeguardsOf(name: string): Safeguards {
    const { autoScaling, isLocked } = this.#parts;
    const safeguards =
      this.#safeguards.get(name) ??
      new Safeguards(autoScaling, new ScaleInGuard(autoScaling, name, isLocked));
    this.#safeguards.set(name, safeguards);
    return safeguards;
  }
}
