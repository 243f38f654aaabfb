import { type CloudError, toCloudError } from '../errors.js';
import type { Env, GroupModel } from './group.js';
import { takenOver } from './roll-mark.js';
import { fingerprints } from './ticket.js';
import { sizesOf } from './view.js';
import type { Request, Write } from './write.js';
import { planCancel, planDecrease } from './writes/cancel.js';
import type { Draft, Planned, Surroundings } from './writes/kind.js';
import { planMark } from './writes/mark.js';
import { planPower } from './writes/power.js';
import { planProtect } from './writes/protect.js';
import { planGrowTo, planIncrease, planLaunch } from './writes/raise.js';
import { planRemove } from './writes/remove.js';
import { planShrink } from './writes/shrink.js';

export interface Plan<K> {
  /** Absent if the requests need nothing written. */
  readonly write?: Write;
  readonly planned: ReadonlyMap<K, Planned>;
  readonly refused: ReadonlyMap<K, CloudError>;
}

export const writesForAll = ({ write, planned, refused }: Plan<unknown>): boolean =>
  write !== undefined && refused.size === 0 && [...planned.values()].every((part) => part.write);

function planOne(draft: Draft, request: Request): Planned {
  const { fence } = request;
  if (fence !== undefined && (draft.model.reading.rollMark ?? '') !== fence)
    throw takenOver(draft.env.groupId);
  switch (request.kind) {
    case 'increase':
      return planIncrease(draft, request);
    case 'growTo':
      return planGrowTo(draft, request);
    case 'launch':
      return planLaunch(draft, request);
    case 'decrease':
      return planDecrease(draft, request);
    case 'cancel':
      return planCancel(draft, request);
    case 'remove':
      return planRemove(draft, request);
    case 'shrink':
      return planShrink(draft, request);
    case 'protect':
      return planProtect(draft, request);
    case 'power':
      return planPower(draft, request);
    case 'mark':
      return planMark(draft, request);
  }
}

/**
 * Makes one write of requests of one kind. Each is judged by the sizes that the earlier ones leave,
 * and one that is refused changes nothing for the others.
 */
export function plan<K>(
  model: GroupModel,
  requests: Iterable<readonly [K, Request]>,
  env: Env,
  surroundings: Surroundings,
): Plan<K> {
  const planned = new Map<K, Planned>();
  const refused = new Map<K, CloudError>();
  let prints: string | undefined;
  const known = (): string =>
    (prints ??= fingerprints(model.nodes.filter((it) => !it.placeholder)));

  let draft: Draft = { ...surroundings, model, env, known, sizes: sizesOf(model, env) };
  for (const [key, request] of requests) {
    try {
      const part = planOne(draft, request);
      planned.set(key, part);
      const sizes = { ...draft.sizes, target: part.to };
      draft = { ...draft, sizes, write: part.write ?? draft.write };
    } catch (thrown) {
      refused.set(key, toCloudError(thrown));
    }
  }
  return { write: draft.write, planned, refused };
}
