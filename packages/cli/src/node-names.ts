import { isIP } from 'node:net';
import {
  type CallOptions,
  CloudError,
  type CloudProvider,
  findInstance,
  type Instance,
  type NodeGroup,
} from '@nodegroups/core';
import { quote, toCloudError } from '@nodegroups/core/driver';
import { misuse } from './mistake.js';
import { describeFailure } from './output/text.js';

const isNumber = (text: string): boolean => /^\d+$/.test(text);

/**
 * A short name for people to read and type. It is never a bare number, which `delete web 3` would
 * confuse with a count: instance 3 of a scale set is `web_3`, as Azure's portal has it.
 */
export function nodeName(groupId: string, instance: Instance): string {
  const { id, nativeId, hostname, placeholder } = instance;
  if (placeholder) return '(unfilled)';
  const last = id.slice(id.lastIndexOf('/') + 1) || id;
  // On GCE the native id is a long number, which changes when the machine is recreated.
  const name = last === hostname ? last : (nativeId ?? last);
  return isNumber(name) ? `${groupId}_${name}` : name;
}

export const nodeNames = (groupId: string, machines: readonly Instance[]): string =>
  machines.map((machine) => nodeName(groupId, machine)).join(', ');

export const NODE_HELP = 'names, host names, addresses or provider ids, as "nodes" lists them';

export interface Search extends CallOptions {
  /** Provider ids by the names of their Kubernetes Nodes, which then count as names too. */
  readonly idsOfNodes?: ReadonlyMap<string | undefined, string | undefined> | undefined;
  /** Is told of a name that the group does not know, which is otherwise an error. */
  readonly onUnknown?: ((name: string) => void) | undefined;
}

const notAMember = (group: NodeGroup, name: string, why: string): CloudError =>
  new CloudError('not-a-member', `${quote(group.id)} has no node ${quote(name)}: ${why}`);

function byName(group: NodeGroup, name: string, idOfNode?: string): Instance | undefined {
  const isMeant = (node: Instance): boolean =>
    node.id === name || node.id === idOfNode || nodeName(group.id, node) === name;
  const matches = group.nodes().filter((node) => !node.placeholder && isMeant(node));
  if (matches.length < 2) return matches[0];
  const ids = matches.map(({ id }) => id).join(', ');
  throw misuse(`${quote(name)} could be any of ${ids}: give the provider id`);
}

async function byHost(
  provider: CloudProvider,
  group: NodeGroup,
  name: string,
  { signal, onUnknown: mayHaveGone }: Search,
): Promise<Instance | undefined> {
  // A number is a count, or part of an address.
  const isHostname = /^\w[\w.-]*$/.test(name) && !/^[\d.]+$/.test(name);
  if (!isHostname && !isIP(name)) return undefined;
  const by = isIP(name) ? { address: name } : { hostname: name };
  const found = await findInstance(provider, by, { signal }).catch((thrown: unknown) => {
    const error = toCloudError(thrown);
    if (error.code === 'aborted') throw error;
    if (error.code === 'conflict') throw misuse(`${error.message}: give the provider id`);
    // A name that may have gone is passed over either way, so a missing right must not stop a roll.
    if (mayHaveGone && error.code === 'permission-denied') return undefined;
    const why = `host names and addresses cannot be looked up: ${describeFailure(error)}`;
    throw notAMember(group, name, why);
  });
  if (!found || found.group.id === group.id) return found?.instance;
  // Another group may have been given its address since.
  if (mayHaveGone) return undefined;
  throw notAMember(group, name, `it belongs to ${quote(found.group.id)}`);
}

/**
 * The machines of the group that `names` mean, each once. A short name, a provider id or a Node's name
 * comes first, so that no host name can change what a script deletes.
 */
export async function findNodes(
  { provider, group }: { provider: CloudProvider; group: NodeGroup },
  names: readonly string[],
  search: Search,
): Promise<Instance[]> {
  const { idsOfNodes, onUnknown } = search;
  const machines = new Map<string, Instance>();
  for (const name of names) {
    const idOfNode = idsOfNodes?.get(name);
    const machine =
      byName(group, name, idOfNode) ??
      (idOfNode ? undefined : await byHost(provider, group, name, search));
    if (machine) machines.set(machine.id, machine);
    else if (isNumber(name))
      throw notAMember(
        group,
        name,
        'name the machines, not their number, as the command "nodes" lists them',
      );
    else if (onUnknown) onUnknown(name);
    else throw notAMember(group, name, `give ${NODE_HELP}`);
  }
  return [...machines.values()];
}
