import { expect, it } from '@jest/globals';
import { replaceNodes } from '@nodegroups/core';
import { KINDS } from './kinds.js';
import { undocumentedActions } from './roles.js';
import { idsOf, oneGroup } from './set-up.js';

const selfUpgrading = (flexible) => ({
  kind: flexible ? 'a Flexible set' : 'a uniform set',
  add(azure, name, sku) {
    const properties = { upgradePolicy: { mode: 'Rolling' } };
    azure.addScaleSet({ name, sku, flexible, latestImage: true, properties });
    return name;
  },
});

it.each([selfUpgrading(false), selfUpgrading(true), KINDS[3]])(
  'the documented role allows every call in the life of $kind',
  async (kind) => {
    const { azure, clock, id, provider, group, ids, settle } = await oneGroup(kind);
    for (const step of [
      () => Promise.all([group.describeNodes(), group.templateNodeInfo(), group.quota()]),
      () => group.setProtection?.(ids, false),
      () => group.stopNodes?.(ids),
      () => group.startNodes?.(ids),
      () => replaceNodes(provider, id, ids.slice(1), { timeoutMs: 600_000 }),
      () => azure.runOutOfCapacity(id, { leavesVms: false }),
      () => group.increaseSize(1),
      () => group.deleteNodes(idsOf(group.nodes()), { unlessProtected: true }),
    ]) {
      await clock.run(Promise.resolve(step()));
      await settle(provider);
    }
    expect(azure.machines(id)).toEqual([]);
    expect(undocumentedActions(azure.calls, 'azure.md')).toEqual([]);
  },
);
