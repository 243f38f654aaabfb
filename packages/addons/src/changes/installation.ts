import { type CallOptions, CloudError } from '@nodegroups/core';
import { quote, refuseDryRun, reviseError, toCloudError } from '@nodegroups/core/driver';
import type { Cluster } from '@nodegroups/kube';
import type { AddonReport, Change } from './report.js';

/** What every call that can write takes. */
export interface PlanOptions extends CallOptions {
  /** Reports what would change, and writes nothing. A dry-run or dummy cluster implies it. */
  plan?: boolean | undefined;
}

/** One add-on's run. Every write passes through `make`, which is what keeps a plan from writing. */
export class Installation {
  readonly cluster: Cluster;
  readonly signal: AbortSignal | undefined;
  readonly isPlan: boolean;
  readonly #addon: string;
  readonly #changes: Change[] = [];
  readonly #notes: string[] = [];
  #hasWritten = false;

  constructor(addon: string, cluster: Cluster, options: PlanOptions) {
    const { plan = false, signal } = options;
    // A plan that was asked for in the wrong way must not turn into a deploy.
    if (typeof plan !== 'boolean') {
      throw new CloudError('invalid-argument', `plan must be true or false, not ${quote(plan)}`);
    }
    this.#addon = addon;
    this.cluster = plan ? cluster.dryRun() : cluster;
    this.isPlan = this.cluster.mode !== 'real';
    if (!this.isPlan) refuseDryRun(options, 'use plan');
    this.signal = signal;
  }

  /** Runs `work`, and marks its failure `partial` if any of `installations` had written by then. */
  static async run(
    installations: readonly Installation[],
    work: () => Promise<void>,
  ): Promise<void> {
    try {
      await work();
    } catch (thrown) {
      const error = toCloudError(thrown);
      const isPartial = error.effect === 'none' && installations.some((each) => each.#hasWritten);
      throw isPartial ? reviseError(error, { effect: 'partial' }) : error;
    }
  }

  get report(): AddonReport {
    return { addon: this.#addon, plan: this.isPlan, changes: this.#changes, notes: this.#notes };
  }

  async make(change: Change, write: () => Promise<unknown>): Promise<void> {
    if (change.action !== 'unchanged' && !this.isPlan) {
      await write();
      this.#hasWritten = true;
    }
    this.#changes.push(change);
  }

  note(message: string): void {
    this.#notes.push(message);
  }
}
