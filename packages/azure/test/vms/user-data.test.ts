import { hash } from 'node:crypto';
import { inspect } from 'node:util';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import { waitFor } from '@nodegroups/core';
import { LARGE, MODEL, PUT, runners, SMALL } from './set-up.js';

const MINUTE_MS = 60_000;
const WAIT = { timeoutMs: 5 * MINUTE_MS };
const TOKEN = 'AABF3JGZDX3PPMEXLNDTSFCWOQRST';
const SCRIPT = `#!/bin/sh\nenrol --password=sesame --token=${TOKEN}; curl 'ci/?pin=pin-4711&a'`;
const LONG = SCRIPT + '\n# and so on'.repeat(200);
const ZIPPED = gzipSync(SCRIPT).toString('base64');
const withCustomData = (customData) => ({
  model: { ...MODEL, osProfile: { ...MODEL.osProfile, customData } },
});
const messagesIn = (group) => group.nodes().map(({ failure }) => failure?.message);

describe("Azure's refusal", () => {
  it.each([
    ['whole', 'token-one', btoa('token-one')],
    ['at more length than a message keeps', LONG, btoa(LONG)],
    ['in part', SCRIPT, btoa(SCRIPT).slice(21, 61)],
  ])('loses user data that it quotes %s', async (_how, userData, quoted) => {
    const { azure, group } = await runners();
    azure.fail({ operation: PUT, status: 400, message: `bad ${quoted}` });
    await expect(group.launch([{ userData }])).rejects.toMatchObject({
      effect: 'none',
      message: expect.stringMatching(/bad \[user data\]$/),
    });
  });

  it.each([btoa('token-shared'), ZIPPED])("loses the model's custom data (%#)", async (data) => {
    const { azure, group } = await runners(withCustomData(data));
    azure.fail({ operation: PUT, status: 400, message: `bad ${data}` });
    await expect(group.increaseSize(1)).rejects.toThrow(/bad \[user data\]$/);
  });
});

describe('a late failure', () => {
  const message = `bad ${btoa(SCRIPT)}, sesame, pin-4711 or ${SCRIPT} here`;
  const failure = {
    code: 'out-of-capacity',
    cloudCode: 'ZonalAllocationFailed',
    message: 'bad [user data], [user data], [user data] or [user data] here',
  };

  describe.each([
    ['its own data', {}, (group) => group.launch([{ userData: SCRIPT }])],
    ["the model's data", withCustomData(btoa(SCRIPT)), (group) => group.increaseSize(1)],
  ])('of a VM with %s', (_whose, definition, grow) => {
    it.each([
      ['the failed VM', {}],
      ['the last of several offers', { vmSizes: [SMALL, LARGE] }],
    ])('quotes none of it from %s', async (_where, choice) => {
      const { azure, clock, provider, group, events } = await runners({ ...definition, ...choice });
      azure.runOutOfCapacity('runners', { message });

      const outcome = await clock.run(
        grow(group).then(
          (operation) => waitFor(provider, operation, WAIT),
          (error) => ({ failure: error }),
        ),
      );

      expect(outcome.failure).toMatchObject(failure);
      expect(inspect([outcome, group.nodes(), events], { depth: 20 })).not.toMatch(
        new RegExp(`sesame|pin-4711|${TOKEN}|${btoa(SCRIPT).slice(0, 20)}`),
      );
    });

    it('quotes none of it from an operation that leaves no VM', async () => {
      const { azure, clock, provider, group, events, settle } = await runners(definition);
      azure.runOutOfCapacity('runners', { message, leavesVms: false });
      await clock.run(grow(group));
      await settle(provider);
      expect(events.filter(({ type }) => type === 'launch-failed')).toMatchObject([{ failure }]);
    });
  });

  it('stays clean for as long as the VM is kept, and is reported once', async () => {
    const { azure, clock, provider, group, events, vms, settle } = await runners();
    azure.runOutOfCapacity('runners', { code: 'OSProvisioningClientError', message });
    await clock.run(group.launch([{ userData: SCRIPT }]));

    for (let hours = 0; hours < 3; hours++) {
      await settle(provider);
      expect(messagesIn(group)).toEqual([failure.message]);
      await clock.advance(60 * MINUTE_MS);
    }
    expect(vms()).toHaveLength(1);
    expect(events.filter(({ type }) => type === 'launch-failed')).toHaveLength(1);
  });

  it('loses the data of a launch whose reply never came', async () => {
    const { azure, clock, provider, group, settle } = await runners();
    azure.runOutOfCapacity('runners', { message });
    azure.fail({ operation: PUT, status: 500, applied: true, times: Infinity });
    await clock.run(group.launch([{ userData: SCRIPT }]).catch(() => {}));
    await settle(provider);
    expect(messagesIn(group)).toEqual([failure.message]);
  });

  it('of a start loses the data too', async () => {
    const { azure, clock, provider, group } = await runners();
    const finish = async (write) => waitFor(provider, await write, WAIT);
    const { instances } = await clock.run(finish(group.launch([{ userData: SCRIPT }])));
    await clock.run(finish(group.stopNodes([instances[0].id])));
    azure.runOutOfCapacity('runners', { message });
    expect(await clock.run(finish(group.startNodes([instances[0].id])))).toMatchObject({ failure });
  });
});

describe('a process that never saw the data', () => {
  async function seenByAnother(message) {
    const { azure, clock, group, restart } = await runners();
    azure.runOutOfCapacity('runners', { message });
    const operation = await clock.run(group.launch([{ userData: SCRIPT }]));
    const other = await restart();
    const { failure } = await clock.run(waitFor(other, operation, WAIT));
    await clock.advance(MINUTE_MS);
    await clock.run(other.refresh());
    return [failure?.message, ...messagesIn(other.nodeGroup('runners'))];
  }

  it.each([
    ['base64', btoa(SCRIPT)],
    ['short base64', btoa('token-one')],
    ['base64 that is cut off', btoa(LONG)],
    ['base64 without its start', btoa(SCRIPT).slice(21)],
    ['base64 in a URL', encodeURIComponent(btoa(`???>>>${SCRIPT}`))],
    ['compressed data', ZIPPED],
    ['a script', SCRIPT],
    ['a cloud-config', '#cloud-config\npassword: sesame'],
    ['a token in capitals', TOKEN],
    ['a token in hex', hash('md5', 'token')],
  ])('hides %s', async (_what, quoted) => {
    expect(await seenByAnother(`bad: ${quoted}`)).toEqual(Array(2).fill('bad: [user data]'));
  });

  it.each([
    'Allocation failed. Read about improving the likelihood at http://aka.ms/allocation-guidance',
    'Exceeds the standardNCADSA100v4Family quota with Standard_NC24ads_A100_v4 in southeastasia',
    'InvalidAction, Ipv6AddressPrefixesNotSupportedOnSubnet: request 3f2504e0-4f89-41d3-9a0c-0305e82c3301',
    '/subscriptions/3f2504e0-4f89-41d3-9a0c-0305e82c3301/resourceGroups/rg1/providers/Microsoft.Compute/virtualMachines/runners-5d41402abc4b2a76b971',
  ])("keeps Azure's own words: %s", async (message) => {
    expect(await seenByAnother(message)).toEqual([message, message]);
  });
});
