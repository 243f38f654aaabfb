// Stopping machines, and starting them again. Neither moves the target.
import { toFailure } from '../../errors.js';
import { withMembers } from '../group.js';
import { forgetWrite } from '../recent-writes.js';
import { fingerprints } from '../ticket.js';
import type { RequestOf, WriteOf } from '../write.js';
import type { Draft, Planned, WriteKind } from './kind.js';
import { planSwitch, switchRules } from './switch.js';

export function planPower(draft: Draft, request: RequestOf<'power'>): Planned {
  const { on } = request;
  return planSwitch(draft, request, on ? ['start', 'started'] : ['stop', 'stopped'], (all) => ({
    kind: 'power',
    named: fingerprints(all),
    on,
  }));
}

export const power: WriteKind<WriteOf<'power'>> = {
  ...switchRules(({ power }) => power === 'on' || power === 'starting'),

  show(model, { write: { machines, on } }) {
    const [goal, going] = on ? (['on', 'starting'] as const) : (['off', 'stopping'] as const);
    return withMembers(model, machines.keys(), (member) =>
      member.instance.power === goal
        ? member
        : { ...member, instance: { ...member.instance, power: going } },
    );
  },

  // Not `launch-failed`: a listener deletes the machines that those name.
  onLateFailure(model, cause, { failure }, { groupId }) {
    const { machines, on } = cause.write;
    const instanceIds = Array.from(machines.values(), ({ id }) => id);
    const type = on ? 'start-failed' : 'stop-failed';
    return {
      model: forgetWrite(model, cause),
      events: [{ type, groupId, failure: toFailure(failure), instanceIds }],
    };
  },
};
