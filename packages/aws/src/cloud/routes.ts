import type { Route as Ec2Route } from '@aws-sdk/client-ec2';
import { type CallOptions, CloudError, type NodeRef } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import { required } from '../calls/errors.js';
import { Call, hasCloudCode, ignoring } from './call.js';
import { canonicalCidr, isIpv6 } from './cidr.js';
import { toTags } from './cluster-tags.js';
import type { Context } from './context.js';
import { keyOf, requireInstance } from './instances/lookup.js';
import { describeInstancesById, type InstanceRecord, isTerminated } from './instances/records.js';
import { filter } from './listing.js';
import { describeRouteTables } from './route-tables.js';

/** One CIDR to one node, however many tables hold it. */
export interface Route {
  /** `<cluster>-<cidr>`. */
  readonly name: string;
  readonly destinationCidr: string;
  /** The node's name. A blackhole whose instance is gone has none. */
  readonly targetNode?: string;
  readonly blackhole: boolean;
  /** Whether all of the cluster's tables have it. If not, create it again, or delete it. */
  readonly complete: boolean;
}

/** Routes from pod CIDRs to nodes, in all of the cluster's route tables. */
export interface Routes {
  /**
   * Leaves out routes to anything but the cluster's nodes. A blackhole whose instance is gone no
   * longer shows whose it was, and counts as the cluster's.
   */
  list(options?: CallOptions): Promise<Route[]>;
  /**
   * Routes an IPv4 or IPv6 CIDR in every table, and turns the node's source/destination check off.
   * It takes the CIDR over from a blackhole or another node. Safe to repeat.
   *
   * @throws CloudError `conflict` if the CIDR is routed to something that is not a node.
   */
  create(
    route: { destinationCidr: string; targetNode: NodeRef },
    options?: CallOptions,
  ): Promise<void>;
  /** With `targetNode`, it spares a route that has since moved to another node. Safe to repeat. */
  delete(
    route: { destinationCidr: string; targetNode?: NodeRef | undefined },
    options?: CallOptions,
  ): Promise<void>;
}

/** One route in one table. */
interface Entry {
  readonly tableId: string;
  readonly cidr: string;
  readonly node: InstanceRecord | undefined;
  readonly blackhole: boolean;
  /** Whether it leads, or led, to one of the cluster's nodes. */
  readonly isOurs: boolean;
}

function checkedCidr(text: string): string {
  const cidr = canonicalCidr(text);
  if (cidr === undefined) throw new CloudError('invalid-argument', `${quote(text)} is not a CIDR`);
  return cidr;
}

const destination = (cidr: string) =>
  isIpv6(cidr) ? { DestinationIpv6CidrBlock: cidr } : { DestinationCidrBlock: cidr };

const cidrOf = (route: Ec2Route): string | undefined =>
  canonicalCidr(route.DestinationCidrBlock ?? route.DestinationIpv6CidrBlock ?? '');

async function clusterTables(call: Call, { config, cluster }: Context) {
  const { routeTableId, vpc } = config;
  const tables = routeTableId
    ? await describeRouteTables(call, [filter('route-table-id', routeTableId)])
    : (await describeRouteTables(call, vpc ? [filter('vpc-id', vpc)] : [])).filter(({ Tags }) =>
        cluster.includes(toTags(Tags)),
      );
  if (tables.length > 0) return tables;
  const why = routeTableId
    ? `RouteTableID ${routeTableId} does not exist`
    : `no route table is tagged for cluster ${quote(cluster.id)}: tag one, or set RouteTableID`;
  throw new CloudError('invalid-config', why);
}

/** The routes of the cluster's tables, or only those for one CIDR. */
async function readRoutes(call: Call, context: Context, only?: string) {
  const tables = (await clusterTables(call, context)).map(({ RouteTableId, Routes }) => ({
    tableId: required(RouteTableId, "a route table's id"),
    routes: required(Routes, "a route table's routes"),
  }));
  const routes = tables.flatMap(({ tableId, routes }) =>
    routes.flatMap((route) => {
      const cidr = cidrOf(route);
      return cidr !== undefined && cidr === (only ?? cidr) ? { tableId, cidr, route } : [];
    }),
  );
  const targetIds = routes.flatMap(({ route }) => route.InstanceId || []);
  const targets = new Map((await describeInstancesById(call, targetIds)).map((i) => [i.id, i]));

  const entries = routes.map(({ tableId, cidr, route }): Entry => {
    const target = targets.get(route.InstanceId ?? '');
    const blackhole = route.State === 'blackhole' || (target !== undefined && isTerminated(target));
    // Once its instance is gone, a route names only the network interface. A dead gateway's names none.
    const isOrphan = blackhole && Boolean(route.InstanceId || route.NetworkInterfaceId);
    const isOurs = target ? context.cluster.includes(target.tags) : isOrphan;
    const node = isOurs && target && !isTerminated(target) ? target : undefined;
    return { tableId, cidr, node, blackhole, isOurs };
  });
  return { tableIds: tables.map(({ tableId }) => tableId), entries };
}

async function listRoutes(call: Call, context: Context): Promise<Route[]> {
  const { tableIds, entries } = await readRoutes(call, context);
  const copies = new Map<string, [Entry, ...Entry[]]>();
  for (const entry of entries.filter(({ isOurs }) => isOurs)) {
    const key = `${entry.cidr} ${entry.node?.id} ${entry.blackhole}`;
    copies.set(key, [entry, ...(copies.get(key) ?? [])]);
  }
  return [...copies.values()].map(([{ cidr, node, blackhole }, ...others]) => ({
    name: `${context.cluster.id}-${cidr}`,
    destinationCidr: cidr,
    ...(node && { targetNode: node.nodeName }),
    blackhole,
    complete: others.length + 1 === tableIds.length,
  }));
}

async function createRoute(call: Call, context: Context, cidr: string, target: NodeRef) {
  const node = await requireInstance(call, context, target);
  if (!context.cluster.includes(node.tags)) {
    const why = `it is not tagged for cluster ${quote(context.cluster.id)}`;
    throw new CloudError('not-a-member', `cannot route ${cidr} to ${node.id}: ${why}`);
  }
  const { tableIds, entries } = await readRoutes(call, context, cidr);
  const foreign = entries.find(({ isOurs }) => !isOurs);
  if (foreign) {
    const why = `${foreign.tableId} routes it to something that is not a node`;
    throw new CloudError('conflict', `cannot route ${cidr} to ${node.id}: ${why}`);
  }

  if (node.checksSourceAndDestination) {
    const input = { InstanceId: node.id, SourceDestCheck: { Value: false } };
    await call.write('ec2', 'ModifyInstanceAttribute', input);
  }
  for (const tableId of tableIds) {
    const existing = entries.find((entry) => entry.tableId === tableId);
    if (existing?.node?.id === node.id) continue;
    const input = { RouteTableId: tableId, ...destination(cidr), InstanceId: node.id };
    try {
      await call.write('ec2', existing ? 'ReplaceRoute' : 'CreateRoute', input);
    } catch (error) {
      // It may be our own, from an attempt whose reply was lost.
      const now =
        hasCloudCode(error, 'RouteAlreadyExists') && (await readRoutes(call, context, cidr));
      if (!now || !now.entries.some((e) => e.tableId === tableId && e.node?.id === node.id))
        throw error;
    }
  }
}

async function deleteRoute(call: Call, context: Context, cidr: string, target?: NodeRef) {
  const key = target === undefined ? undefined : keyOf(target);
  const { entries } = await readRoutes(call, context, cidr);
  for (const { tableId, isOurs, node } of entries) {
    const hasMoved = key && node && key.instanceId !== node.id && key.dnsName !== node.nodeName;
    if (!isOurs || hasMoved) continue;
    await call
      .write('ec2', 'DeleteRoute', { RouteTableId: tableId, ...destination(cidr) })
      .catch(ignoring('InvalidRoute.NotFound'));
  }
}

export function createRoutes(context: Context): Routes {
  return {
    list: (options) => Call.run(context, options, (call) => listRoutes(call, context)),
    create: (route, options) =>
      Call.run(context, options, (call) =>
        createRoute(call, context, checkedCidr(route?.destinationCidr), route.targetNode),
      ),
    delete: (route, options) =>
      Call.run(context, options, (call) =>
        deleteRoute(call, context, checkedCidr(route?.destinationCidr), route.targetNode),
      ),
  };
}
