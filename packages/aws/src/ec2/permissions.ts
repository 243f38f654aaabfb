import { randomUUID } from 'node:crypto';
import type { _InstanceType } from '@aws-sdk/client-ec2';
import type { DriverCall, Machine } from '@nodegroups/core';
import { Trial } from '../calls/trial.js';
import type { Ec2Context } from './context.js';
import { fleetRequest, instanceTagsOf, type Launch } from './fleet-request.js';
import { type Offers, templateOf } from './offers.js';
import type { Ec2GroupDefinition } from './options.js';

/** Finds, by dry runs, the denials that would keep machines from coming or going. One group stands for all. */
export class PermissionCheck {
  readonly #launching: readonly Trial<Ec2GroupDefinition>[];
  readonly #terminating: Trial<Machine>;

  constructor({ api, clock, owner }: Ec2Context, offers: Offers) {
    const launchOf = (group: Ec2GroupDefinition): Launch => ({
      owner,
      group,
      writeId: randomUUID(),
    });
    this.#launching = [
      new Trial(clock, async (group, options) => {
        const [round] = await offers.roundsOf(group, options);
        const request = round && fleetRequest(launchOf(group), { attempt: 0, round, count: 1 });
        return request && api.send('ec2', 'CreateFleet', { ...request, DryRun: true }, options);
      }),
      // A fleet launches with its caller's rights, which its own dry run does not try.
      new Trial(clock, (group, options) => {
        const input = {
          DryRun: true,
          MinCount: 1,
          MaxCount: 1,
          LaunchTemplate: templateOf(group),
          InstanceType: group.instanceTypes?.[0] as _InstanceType | undefined,
          SubnetId: group.subnetIds?.[0],
          TagSpecifications: [instanceTagsOf(launchOf(group))],
        };
        return api.send('ec2', 'RunInstances', input, options);
      }),
    ];
    // A policy that goes by tags can be tried only on a member.
    this.#terminating = new Trial(clock, ({ nativeId = '' }, options) =>
      api.send('ec2', 'TerminateInstances', { InstanceIds: [nativeId], DryRun: true }, options),
    );
  }

  async check(
    group: Ec2GroupDefinition | undefined,
    member: Machine | undefined,
    call: DriverCall,
  ): Promise<void> {
    await Promise.all([
      ...this.#launching.map((trial) => trial.runIfDue(group, call)),
      this.#terminating.runIfDue(member, call),
    ]);
  }

  *warnings(): Generator<string> {
    for (const { denial } of this.#launching) if (denial) yield `it cannot grow: ${denial}`;
    const { denial } = this.#terminating;
    if (denial) yield `its machines cannot be deleted: ${denial}`;
  }
}
