import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { replaceNodes } from '@nodegroups/core';
import { createGceProvider } from '@nodegroups/gce';
import { liveIds, setUp, ZONES } from './set-up.js';

const manual = readFileSync(new URL('../../../docs/gce.md', import.meta.url), 'utf8');
const ROLE = new Map(
  Array.from(manual.matchAll(/^\| (.+?) +\| (`compute\..*)\|$/gm), ([, feature, cell]) => [
    feature,
    cell!.match(/compute\.[\w.]+/g)!,
  ]),
);
const READING = ROLE.get('Reading groups')!;

const FEATURES = {
  'Reading groups': ({ group }) => group.increaseSize(1, { dryRun: true }),
  "Searching a region's zones": ({ start }) => start({ zones: undefined }),
  async 'Every write'({ gce, provider, clock }) {
    for (const group of provider.nodeGroups()) {
      const ids = liveIds(gce, group.id);
      for (const write of [() => group.stopNodes(ids), () => group.startNodes(ids)]) {
        await write();
        await clock.sleep(60_000);
      }
      const result = await replaceNodes(provider, group.id, ids, { timeoutMs: 600_000 });
      expect(result).toEqual({ replaced: ids, left: [] });
    }
  },
  Templates: ({ group }) => group.templateNodeInfo(),
  'Details, and machines that have left': ({ group }) => group.describeNodes(),
  Quota: ({ group }) => group.quota(),
  'Listing machine types': ({ provider }) => provider.getAvailableMachineTypes(),
};

it("knows each row of the manual's role", () => {
  expect([...ROLE.keys()]).toEqual(Object.keys(FEATURES));
});

it.each(Object.entries(FEATURES))('%s needs just its row, and the first', async (feature, use) => {
  const allowed = new Set([...READING, ...ROLE.get(feature)!]);
  const scene = await setUp(
    { targetSize: 1 },
    {
      options: { zones: ZONES, nodes: [] },
      prepare(gce) {
        gce.addManagedInstanceGroup({ name: 'wide', zones: ZONES, targetSize: 1 });
        gce.allowOnly([...allowed]);
      },
    },
  );
  const provider = await scene.start({ nodes: ['0:5:workers', '0:5:wide'] });
  const start = (more) =>
    createGceProvider({ ...scene.gce.connection, nodes: ['0:5:workers'], ...more });
  await scene.run(use({ ...scene, start, provider, group: provider.nodeGroup('workers') }));

  expect(new Set(scene.gce.calls.map(({ permission }) => permission))).toEqual(allowed);
});
