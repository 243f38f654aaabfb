// Shielding machines from the cloud's scale-in, or ending that.
import { withMembers } from '../group.js';
import type { RequestOf, WriteOf } from '../write.js';
import { type Draft, NOTHING, type Planned, type WriteKind } from './kind.js';
import { planSwitch, switchRules } from './switch.js';

export const planProtect = (draft: Draft, request: RequestOf<'protect'>): Planned =>
  planSwitch(draft, request, ['protect', 'protected'], () => NOTHING);

export const protect: WriteKind<WriteOf<'protect'>> = {
  ...switchRules((machine) => machine.protected === true),
  show: (model, { write: { machines, on } }) =>
    withMembers(model, machines.keys(), (member) => ({
      ...member,
      instance: { ...member.instance, protected: on },
    })),
};
