import type { Clock } from '@nodegroups/core';
import type { FakeRemoval } from '../simulation/removal.js';
import { Timeline } from '../simulation/timeline.js';
import { type FakeGceMachineType, MACHINE_TYPES, QUOTAS } from './catalogue.js';
import type { FakeGceTemplate, MemberRecord } from './records.js';
import type { FakeGceSettings } from './settings.js';

/** A client's request that moved a group's size, in which stopped and suspended machines count. */
export interface GceResize {
  readonly group: string;
  readonly from: number;
  readonly to: number;
}

/** What all the groups of one project share. */
export class World {
  readonly clock: Clock;
  readonly settings: FakeGceSettings;
  readonly timeline: Timeline;
  readonly templates = new Map<string, FakeGceTemplate>();
  readonly machineTypes = new Map<string, FakeGceMachineType>(
    MACHINE_TYPES.map((type) => [type.name, type]),
  );
  readonly quotas = new Map(Object.entries(QUOTAS));
  readonly zonesInUse = new Set<string>();
  /** VMs of no group. */
  readonly strays: MemberRecord[] = [];
  readonly removals: FakeRemoval[] = [];
  readonly resizes: GceResize[] = [];
  #lastId = 0;

  constructor(clock: Clock, settings: FakeGceSettings) {
    this.clock = clock;
    this.settings = settings;
    this.timeline = new Timeline(clock);
  }

  get zones(): string[] {
    const prefix = `${this.settings.region}-`;
    const used = [...this.zonesInUse].filter((zone) => zone.startsWith(prefix));
    return [...new Set([...['a', 'b', 'c'].map((letter) => prefix + letter), ...used])];
  }

  nextId(): number {
    return ++this.#lastId;
  }

  /** As Google's are, it is too large for a JavaScript number. */
  nextLongId(): string {
    return String(7_000_000_000_000_000_000n + BigInt(this.nextId()));
  }

  /** Replies link to another host than the one that serves them. */
  link(path: string, version = 'v1'): string {
    return `https://www.googleapis.com/compute/${version}/projects/${this.settings.project}/${path}`;
  }

  providerId({ zone, name }: MemberRecord): string {
    return `gce://${this.settings.project}/${zone}/${name}`;
  }
}
