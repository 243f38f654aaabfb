import { describe, expect, it } from '@jest/globals';
import { createProvider } from '@nodegroups/core';
import * as fc from 'fast-check';
import { nodegroups, scratchFile } from './support/command.js';
import { onMemoryCloud } from './support/memory.js';
import { offer } from './support/provider-module.js';

function expectOneLine({ code, stdout, stderr }, exitCode: number, cause: string) {
  expect(stderr).toMatch(/^error: [^\n]+\n$/);
  expect(stderr).toContain(cause);
  expect({ code, stdout }).toEqual({ code: exitCode, stdout: '' });
}

describe('a mistake gets one line', () => {
  it.each([
    ['lsit', 2, "unknown command 'lsit' (Did you mean list?)"],
    ['list -o xml', 2, 'text, json, yaml'],
    ['list --nodes web', 2, 'must have the form min:max:name'],
    ['list --nodes 5:1:x', 2, 'the minimum, 5, is above the maximum, 1'],
    ['list --price-table /no/such/file', 1, 'cannot read "/no/such/file"'],
    ['nodes wbe', 1, 'there is no node group "wbe"; known groups: '],
    ['grow web', 2, "missing required argument 'n'"],
    ['grow web 0', 2, 'must be a positive integer'],
    ['grow web -1', 2, 'Give a whole number'],
    ['grow web 1.5', 2, 'Give a whole number'],
    ['grow web 0x2', 2, 'Give a whole number'],
    ['grow web 1 2', 2, 'too many arguments'],
    ['grow web 1 --dryrun', 2, 'Did you mean --dry-run?'],
    ['grow web 1 --dry-run --wait', 2, 'cannot be used with'],
    ['grow web 1 --wait --timeout 10', 2, 'Give a duration'],
    ['serve --address 8086', 2, 'Give HOST:PORT'],
    ['serve --http-address localhost:70000', 2, 'Give HOST:PORT'],
    ['serve --tls-cert a.pem', 2, 'needs all of --tls-cert, --tls-key and --tls-ca'],
    ['delete web web_1 --evict-local-data', 2, '--evict-local-data does nothing without --drain'],
    ['delete web web_1 --kubeconfig config', 2, '--kubeconfig does nothing without --drain'],
    ['delete web web_1 --drain --kubeconfig /no/such/file', 1, 'cannot use the kubeconfig'],
    ['grow web 1 --lease-namespace a --kubeconfig /no/such/file', 1, 'cannot use the kubeconfig'],
    ['delete web web_1 --cloud-config --dry-run', 2, '--cloud-config needs a value'],
    ['delete web web_1 --node-group-auto-discovery --dry-run', 2, 'needs a value'],
    ['delete web web_1 --lease-namespace --drain', 2, '--lease-namespace needs a value'],
    ['instance-types', 1, 'memory lists no instance types'],
  ])('%s', async (command, exitCode, cause) => {
    const { run, cloud } = onMemoryCloud();
    expectOneLine(await run(...command.split(' ')), exitCode, cause);
    expect(cloud.writes).toEqual([]);
  });

  it.each([
    [[], 2, 'give --cloud-provider'],
    [['--cloud-provider', 'gcp'], 2, 'there is no cloud provider "gcp"'],
    [['--cloud-provider', '__proto__'], 2, 'there is no cloud provider "__proto__"'],
    [['--cloud-provider', './missing.js'], 1, '"./missing.js" is not a file'],
    [['--cloud-provider', 'metal'], 2, 'give --cloud-config'],
    [['--cloud-provider', 'metal', '--simulate'], 2, 'gce can be simulated, not "metal"'],
    [['--simulate', '--cloud-config', 'azure.json'], 2, 'reads no --cloud-config'],
  ])('list %j', async (flags, exitCode, cause) => {
    expectOneLine(await nodegroups(['list', ...flags]), exitCode, cause);
  });

  it.each([
    ['throws.mjs', 'throw new Error("two\\nlines")', 'failed to load: two lines'],
    ['named.mjs', 'export const create = () => {}', 'must export by default a function'],
    ['driver.mjs', 'export default () => ({ list() {} })', 'returned an object, not a provider'],
    ['rejects.mjs', 'export default () => Promise.reject("no token")', 'no token'],
  ])('in a provider module: %s', async (name, source, cause) => {
    const path = scratchFile(name, source);
    expectOneLine(await nodegroups(['list', '--cloud-provider', path]), 1, cause);
  });

  it('and its stack only on request', async () => {
    const { stderr } = await nodegroups(['list'], { env: { NODEGROUPS_DEBUG: '1' } });
    expect(stderr).toMatch(/^error: .*\n[^]*\n +at /);
  });

  it('whatever text stands for a node, a number or a duration', async () => {
    const text = fc.string({ unit: 'binary' }).filter((value) => !/^(-|\d+$)/.test(value));
    const commands = fc.oneof(
      text.map((value) => ['delete', 'web', value]),
      text.map((value) => ['grow', 'web', value]),
      text.map((value) => ['grow', 'web', '1', '--timeout', `x${value}`]),
      text.map((value) => ['serve', '--address', `${value}:`]),
    );
    const property = fc.asyncProperty(commands, async (args) => {
      const { run, cloud } = onMemoryCloud();
      const { code, stderr } = await run(...args);
      expect(stderr).toMatch(/^error: \P{Cc}+\n$/u);
      expect([code === 0, cloud.writes]).toEqual([false, []]);
    });
    await fc.assert(property, { seed: 5, numRuns: 100 });
  });
});

describe('a provider module', () => {
  it("is given the flags' values, and is closed afterwards", async () => {
    const seen: unknown[] = [];
    const driver = { name: 'own', list: async () => [], close: () => void seen.push('closed') };
    const module = offer((options) => {
      seen.push(options);
      return createProvider(driver, options);
    });
    const flags =
      '--cloud-config own.ini --node-group-auto-discovery a --node-group-auto-discovery b';

    await nodegroups(['list', ...module, ...flags.split(' ')]);

    expect(seen).toMatchObject([
      { cloudConfig: 'own.ini', autoDiscovery: ['a', 'b'], readOnly: true },
      'closed',
    ]);
  });
});
