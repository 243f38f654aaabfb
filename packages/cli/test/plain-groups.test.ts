import { describe, expect, it } from '@jest/globals';
import { parse } from 'yaml';
import { nodegroups, scratchFile } from './support/command.js';
import { GROUPS_FILES, PLAIN_CLOUDS } from './support/plain.js';

describe.each(PLAIN_CLOUDS)('on $name', ({ name, setUp, stockOut }) => {
  const simulated = (command: string) =>
    nodegroups(['--simulate', '--cloud-provider', name, ...command.split(' ')]);

  it('grows, lists, stops, starts, rolls and deletes machines', async () => {
    const { cloud, run, json, ids } = setUp();
    const powers = async () => (await json('nodes runners')).map(({ power }) => power);
    expect((await run('grow runners 2 --wait')).code).toBe(0);
    expect((await json('list')).groups).toMatchObject([{ id: 'runners', nodes: { running: 2 } }]);
    const [first, second] = await json('nodes runners');

    expect((await run(`stop runners ${first.name} --wait`)).code).toBe(0);
    expect(await powers()).toEqual(['off', 'on']);
    expect((await run(`start runners ${first.hostname} --wait`)).code).toBe(0);
    expect(await powers()).toEqual(['on', 'on']);
    expect((await run(`roll runners ${first.name}`)).code).toBe(0);
    expect((await run(`delete runners ${second.privateAddresses[0]} --wait`)).code).toBe(0);

    expect(cloud.removals.map(({ id }) => id)).toEqual([first.id, second.id]);
    expect(ids()).toHaveLength(1);
  });

  it('launches once for a "grow --to" that is repeated at once, and keeps to the maximum', async () => {
    const { run, ids } = setUp();
    expect((await run('grow runners 3 --to')).code).toBe(0);
    expect((await run('grow runners 3 --to')).stdout).toMatch(/^Nothing to do/);
    expect((await run('grow runners 2')).code).toBe(0);
    expect((await run('grow runners 1')).code).toBe(1);
    expect(ids()).toHaveLength(5);
  });

  it('fails for a partial launch that it does not wait for, and keeps its machines', async () => {
    const { run, ids, setQuota } = setUp();
    setQuota(2);
    expect(await run('grow runners 3')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/2 machines of "runners" not launched: .*part of the change/),
    });
    expect(await run('grow runners 1')).toMatchObject({
      code: 1,
      stderr: expect.not.stringContaining('part of the change'),
    });
    expect(ids()).toHaveLength(1);
  });

  it('has doctor find where quota ends, and verify refuse, with no write', async () => {
    const { cloud, run, json, setQuota } = setUp();
    setQuota(4);
    expect((await json('doctor')).filter(({ level }) => level !== 'ok')).toMatchObject([
      { groupId: 'runners', message: expect.stringContaining('quota stops it at 2') },
    ]);
    expect(await run('verify runners --yes')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`verify does not apply to ${name}`),
    });
    expect(cloud.calls.filter(({ write }) => write)).toEqual([]);
  });

  it('--simulate has the usual fleet, under the same names each time', async () => {
    const json = async (command) => JSON.parse((await simulated(`${command} -o json`)).stdout);
    const { groups } = await json('list --prices --quota');
    expect(groups.map(({ id, nodes, warnings }) => [id, nodes.running, ...warnings])).toEqual([
      ['batch', 2],
      ['gpu', 0],
      ['scarce', 0],
      ['web', 3],
    ]);
    const ids = (await json('nodes web')).map(({ id }) => id);
    expect((await json('roll web --outdated')).result.replaced.toSorted()).toEqual(ids.toSorted());
    expect((await simulated('grow scarce 1 --wait')).stderr).toContain(stockOut);
  });

  const yaml = GROUPS_FILES[name];
  it.each([
    ['YAML', yaml],
    ['YAML with an empty key', `${yaml}    market:\n`],
    ['JSON', JSON.stringify(parse(yaml))],
  ])('--simulate grows a group from a file of %s', async (_kind, text) => {
    expect(
      await simulated(`--groups ${scratchFile('own', text)} grow runners 2 --wait`),
    ).toMatchObject({ code: 0, stdout: expect.stringMatching(/from 0 to 2.\nDone/) });
  });

  it.each([
    ['', 'it must have the keys owner and groups'],
    [yaml.replace('owner: ci', ''), 'it names no owner'],
    [yaml.replace('ci', '007'), 'owner must be text, not 7'],
    [`region: x\n${yaml}`, 'it has "region": use owner and groups'],
    ['owner: ci\ngroups: { runners: {} }', 'groups must be a list'],
    [yaml.replace('maxSize', 'maxsize'), 'group "runners" has "maxsize"'],
    [yaml.replace('minSize: 0', 'minSize: 6'), 'the minimum, 6, is above'],
    [`${yaml}    market: cheap`, 'market'],
    [yaml.replace('    minSize', '\tminSize'), 'line 4'],
  ])('names the file and its mistake (%#)', async (text, cause) => {
    const path = scratchFile('wrong.yaml', text);
    const { code, stderr } = await simulated(`--groups ${path} list`);
    expect([code, stderr]).toEqual([1, expect.stringContaining(`error: "${path}"`)]);
    expect(stderr).toContain(cause);
  });

  it('refuses to take groups from anywhere else', async () => {
    expect(await simulated('list --nodes 0:1:web')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`--nodes has no effect on ${name}`),
    });
  });
});

it('refuses --groups where the cloud has groups of its own', async () => {
  expect(await nodegroups(['--simulate', '--groups', 'groups.yaml', 'list'])).toMatchObject({
    code: 2,
    stderr: 'error: --groups is for azure-vms, ec2, not azure\n',
  });
});
