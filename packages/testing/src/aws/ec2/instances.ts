import type { Timeline } from '../../simulation/timeline.js';
import { type FakeAwsSettings, LONGEST_LAG_MS } from '../settings.js';
import type { AwsBootFailure } from './plain-group.js';

export type Ec2State =
  'pending' | 'running' | 'stopping' | 'stopped' | 'shutting-down' | 'terminated';

/** What a launch decides. */
export interface Launched {
  readonly instanceId: string;
  readonly instanceType: string;
  readonly zone: string;
  readonly spot: boolean;
  readonly imageId: string;
  readonly template?: { readonly id: string; readonly name: string; readonly number: number };
}

/** An instance at one moment, as EC2 knows it. Never changed, so that a lagging read can be given an older one. */
export interface Ec2Instance extends Launched {
  readonly state: Ec2State;
  readonly tags: Readonly<Record<string, string>>;
  readonly address: string;
  readonly hostname: string;
  readonly createdAt: number;
  readonly startedAt: number;
  readonly impaired?: boolean;
  readonly maintenanceAt?: number;
  readonly userData?: string | undefined;
  readonly bootFailure?: AwsBootFailure;
  readonly refusesTermination?: boolean;
}

export const GROUP_NAME_TAG = 'aws:autoscaling:groupName';
const LISTED_AFTER_END_MS = 3_600_000;

export const isEnding = ({ state }: Ec2Instance): boolean =>
  state === 'shutting-down' || state === 'terminated';

/** The region's instances, whoever launched them. */
export class Instances {
  readonly #timeline: Timeline;
  readonly #settings: FakeAwsSettings;
  /** Each one's recent states, oldest first. */
  readonly #histories = new Map<string, { at: number; instance: Ec2Instance }[]>();
  #addresses = 3;

  constructor(timeline: Timeline, settings: FakeAwsSettings) {
    this.#timeline = timeline;
    this.#settings = settings;
  }

  /** Reads show it from `at`. */
  add(launched: Launched & Partial<Ec2Instance>, at = this.#timeline.now()): Ec2Instance {
    const serial = ++this.#addresses;
    const octets = [10, (serial >> 16) & 255, (serial >> 8) & 255, serial & 255];
    const { region } = this.#settings;
    const domain = region === 'us-east-1' ? 'ec2.internal' : `${region}.compute.internal`;
    const { template } = launched;
    const instance: Ec2Instance = {
      state: 'pending',
      address: octets.join('.'),
      hostname: `ip-${octets.join('-')}.${domain}`,
      createdAt: this.#timeline.now(),
      startedAt: this.#timeline.now(),
      ...launched,
      tags: {
        ...launched.tags,
        ...(template && {
          'aws:ec2launchtemplate:id': template.id,
          'aws:ec2launchtemplate:version': String(template.number),
        }),
      },
    };
    this.#histories.set(instance.instanceId, [{ at, instance }]);
    return instance;
  }

  change(id: string, changes: Partial<Ec2Instance>): void {
    const [history, before] = [this.#histories.get(id), this.get(id)];
    if (!history || !before) return;
    const at = this.#timeline.now();
    history.push({ at, instance: { ...before, ...changes } });
    while ((history[1]?.at ?? at) < at - LONGEST_LAG_MS) history.shift();
  }

  /** Puts it in a passing state, and later in the next, unless something else has come between. */
  move(id: string, passing: Ec2State, next: Partial<Ec2Instance>): void {
    this.change(id, { state: passing });
    this.#timeline.after(this.#settings.operationMs, () => {
      if (this.get(id)?.state === passing) this.change(id, next);
    });
  }

  /** As it was `lagMs` ago. */
  get(id: string, lagMs = 0): Ec2Instance | undefined {
    const then = this.#timeline.now() - lagMs;
    const history = this.#histories.get(id) ?? [];
    const ended = history.find(({ instance }) => instance.state === 'terminated');
    if (!ended || then < ended.at + LISTED_AFTER_END_MS)
      return history.findLast(({ at }) => at <= then)?.instance;
    this.#histories.delete(id);
    return undefined;
  }

  all(lagMs = 0): Ec2Instance[] {
    return [...this.#histories.keys()].flatMap((id) => this.get(id, lagMs) ?? []);
  }
}
