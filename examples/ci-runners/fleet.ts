// Which runner is on which machine, and when a machine may go.
import { findInstance } from '@nodegroups/core';
import type { Clock, CloudProvider, InstanceDetails, NodeGroup } from '@nodegroups/core';
import type { CiService, Runner } from './ci-service.js';

/** A machine must give up registering ten minutes after its launch. The rest is a margin. */
export const BOOT_MS = 15 * 60_000;

export interface Fleet {
  readonly provider: CloudProvider;
  readonly group: NodeGroup;
  readonly ci: CiService;
  readonly clock: Clock;
  readonly warn: (problem: unknown) => void;
}

export interface Worker {
  readonly machine: InstanceDetails;
  readonly runner: Runner | undefined;
}

/** Leaves out a machine that may still register, since it could get a job at any moment. */
export async function listWorkers({ provider, group, ci, clock, warn }: Fleet): Promise<Worker[]> {
  const now = clock.now();
  const runners = new Map<string, Runner>();
  const strays: string[] = [];
  for (const runner of await ci.runners()) {
    const found = await findInstance(provider, { hostname: runner.name });
    if (found) runners.set(found.instance.id, runner);
    else if (runner.online) strays.push(runner.name);
  }
  if (strays.length > 0) warn(`found no machine for ${strays.join(', ')}`);

  const machines = (await group.describeNodes?.()) ?? [];
  return machines
    .filter((machine) => machine.countsTowardTarget)
    .map((machine) => ({ machine, runner: runners.get(machine.id) }))
    .filter(({ machine: { createdAt = now }, runner }) => {
      // A stray runner could be on any machine that seems to have none.
      return runner?.online || (now - createdAt > BOOT_MS && strays.length === 0);
    });
}

/** Whether the machine may go. Any list is stale, so the CI service has the last word. */
export async function retire({ ci }: Fleet, { runner }: Worker): Promise<boolean> {
  return !runner || ci.removeRunner(runner.name);
}
