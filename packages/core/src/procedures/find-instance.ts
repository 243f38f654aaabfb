import { isIP, SocketAddress } from 'node:net';
import pMap from 'p-map';
import { throwIfAborted } from '../abort.js';
import type { CallOptions, Instance, InstanceDetails, NodeGroup } from '../api/node-group.js';
import type { CloudProvider, Found } from '../api/provider.js';
import { assertObject, assertProvider } from '../arguments.js';
import { CloudError, quote, toCloudError } from '../errors.js';
import { SEEKING, watcherOf } from './watcher.js';

type Identity = Instance & Partial<InstanceDetails>;
type Test = (instance: Identity) => boolean;

const GROUPS_AT_ONCE = 10;

/** A server sees an IPv4 client as `::ffff:10.0.0.4`, and IPv6 has many spellings. */
const plainAddress = (address: string): string =>
  isIP(address) === 6
    ? new SocketAddress({ address, family: 'ipv6' }).address.replace(/^::ffff:(?=\d+\.)/, '')
    : address;

const labelsOf = (hostname: string): string[] =>
  hostname.toLowerCase().replace(/\.$/, '').split('.');

const TESTS = {
  // A machine may know itself by its short name and the cloud by the full one, or the other way round.
  hostname(text: string): Test {
    const wanted = labelsOf(text);
    return ({ hostname }) => {
      if (!hostname) return false;
      const labels = labelsOf(hostname);
      const isShort = labels.length === 1 || wanted.length === 1;
      return isShort ? labels[0] === wanted[0] : labels.join() === wanted.join();
    };
  },
  address(text: string): Test {
    if (!isIP(text))
      throw new CloudError('invalid-argument', `${quote(text)} is not an IP address`);
    const wanted = plainAddress(text);
    return ({ privateAddresses }) => (privateAddresses ?? []).map(plainAddress).includes(wanted);
  },
  nativeId:
    (text: string): Test =>
    (instance) =>
      instance.nativeId?.toLowerCase() === text.toLowerCase(),
};

function readQuery(by: object): { kind: keyof typeof TESTS; text: string } {
  assertObject('what to find a machine by', by);
  const [first, ...others] = Object.entries<unknown>({ ...by }).filter(
    ([, it]) => it !== undefined,
  );
  const [kind, text] = first ?? ['', ''];
  if (!Object.hasOwn(TESTS, kind) || others.length > 0)
    throw new CloudError('invalid-argument', 'give one of hostname, address and nativeId');
  if (typeof text !== 'string' || !/\w/.test(text))
    throw new CloudError('invalid-argument', `${kind} must be a name, not ${quote(text)}`);
  return { kind: kind as keyof typeof TESTS, text: text.trim() };
}

const machinesIn = (group: NodeGroup): Instance[] => group.nodes().filter((it) => !it.placeholder);

/** The caller may go on to delete it, so two that fit are an error. A deleted machine's address is soon reused. */
function onlyOne(all: readonly Found[], text: string): Found | undefined {
  const staying = all.filter(({ instance }) => instance.state !== 'deleting');
  if (staying.length < 2) return staying[0] ?? all[0];
  const ids = staying.slice(0, 2).map(({ instance }) => instance.id);
  throw new CloudError(
    'conflict',
    `${quote(text)} fits more than one machine: ${ids.join(' and ')}`,
  );
}

/**
 * The machine with this host name, private address or cloud's own id. Host names ignore case, and a
 * short one fits the full one. It calls the cloud only if memory cannot answer.
 *
 * @throws CloudError `conflict` if two machines fit; the cloud's error if none does and a group could not be asked.
 */
export async function findInstance(
  provider: CloudProvider,
  by: { hostname: string } | { address: string } | { nativeId: string },
  options?: CallOptions,
): Promise<Found | undefined> {
  assertProvider(provider);
  const { kind, text } = readQuery(by);
  const fits = TESTS[kind](text);
  const signal = options?.signal;
  throwIfAborted(signal);
  const described = new Map<NodeGroup, readonly Identity[]>();
  const knownIn = (group: NodeGroup): readonly Identity[] => {
    const { identities } = watcherOf(provider, group);
    return described.get(group) ?? machinesIn(group).map((it) => identities?.recall(it) ?? it);
  };
  const search = (): Found | undefined => {
    const foundIn = (group: NodeGroup) =>
      knownIn(group)
        .filter(fits)
        .map((instance) => ({ group, instance }));
    return onlyOne(provider.nodeGroups().flatMap(foundIn), text);
  };
  /** Whether the group could tell, and has yet to say it of any machine that runs. */
  const isSilent = (group: NodeGroup): boolean => {
    const running = group.describeNodes
      ? knownIn(group).filter(({ state }) => state === 'running')
      : [];
    return (
      running.length > 0 &&
      !running.some((it) => (kind === 'address' ? it.privateAddresses?.[0] : it[kind]))
    );
  };
  const remembered = search();
  // Two groups may be in networks that have the same addresses.
  const isSure = remembered?.instance.state !== 'deleting' && !provider.nodeGroups().some(isSilent);
  if (remembered && isSure) return remembered;

  const errors: CloudError[] = [];
  const note = (thrown: unknown): void => void errors.push(toCloudError(thrown));
  const describe = async (group: NodeGroup): Promise<void> => {
    const { identities } = watcherOf(provider, group);
    const unnamed = machinesIn(group).filter((it) => kind === 'address' || it[kind] === undefined);
    if (group.health.error) note(group.health.error);
    if (unnamed.length === 0) return;
    if (identities) await identities.load(unnamed, signal);
    else if (group.describeNodes)
      described.set(group, await group.describeNodes(undefined, { signal }));
  };
  // The machine may be newer than the last read.
  await provider.refresh({ signal, [SEEKING]: true } as CallOptions).catch(note);
  await pMap(provider.nodeGroups(), (group) => describe(group).catch(note), {
    concurrency: GROUPS_AT_ONCE,
  });
  throwIfAborted(signal);
  const found = search();
  if (found) return found;
  if (errors[0]) throw errors[0];
  const silent = kind === 'address' ? provider.nodeGroups().find(isSilent) : undefined;
  if (!silent) return undefined;
  const reasons = [`the addresses of "${silent.id}" are not known`, ...silent.health.warnings];
  throw new CloudError('unknown', reasons.join('; '));
}
