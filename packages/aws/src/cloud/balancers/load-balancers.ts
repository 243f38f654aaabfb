import type { CallOptions, NodeRef } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import { Call } from '../call.js';
import type { Context } from '../context.js';
import { KeyedQueue } from '../keyed-queue.js';
import { isManagedElsewhere } from './annotations.js';
import type { Balancer } from './balancer.js';
import { drawBlueprint } from './blueprint.js';
import { Reconciler } from './reconciler.js';
import { type BalancerId, identify, type Service } from './service.js';

/** For a Service's `status.loadBalancer`. */
export interface LoadBalancerStatus {
  ingress: { hostname: string }[];
}

/**
 * Classic and network load balancers. Each call is safe to repeat, and completes one that was cut
 * off. A Service that another controller serves is left alone, and has no status.
 *
 * **Tags.** Resources are tagged for the cluster, with `kubernetes.io/service-name`, and with
 * `nodegroups/load-balancer`, which tells apart two Services that had the same name in turn. If a
 * balancer has the Service's name but not the cluster's tag, calls fail with `conflict`.
 *
 * **Members.** If EC2 does not show a member that is still among `nodes`, it stays, with a warning.
 *
 * **Health checks.** By default, TCP on the node port (classic: the first one). With
 * `externalTrafficPolicy: Local`, HTTP `/healthz` on `healthCheckNodePort`. The interval, timeout,
 * healthy threshold and unhealthy threshold are 10/5/2/6 on a classic balancer. On an NLB they are
 * 30/10/3/3, or 10/10/2/2 with `Local`.
 *
 * **Security groups.** What is admitted depends on the groups that the balancer has:
 *
 * - Its own, `k8s-elb-<name>`: that admits the Service's ports and MTU discovery from the source
 *   ranges, and `ensure` revokes any other rule in it. The nodes admit all traffic from it. When it
 *   is deleted, so is every rule that names it in a group tagged for the cluster.
 * - Yours: the nodes admit the node ports and the health port from one of them.
 * - None, on an NLB: the nodes admit the node ports and MTU discovery from the source ranges, and
 *   the health port from the balancer's subnets.
 *
 * The rules in the nodes' groups are described `kubernetes.io/rule/…`. A group holds 60 rules by
 * default, so a health rule is left out if the source ranges or a wider rule of yours admit it
 * already. So is a rule for one of your groups. If you narrow your rule later, call `update`. An
 * NLB that is open to all costs one rule for each TCP port, and all such share one for MTU
 * discovery.
 */
export interface LoadBalancers {
  /** The balancer's name in AWS: `a` and the Service's UID without dashes, cut to 32 characters. */
  name(service: Service): string;
  /** `undefined` if there is no balancer. */
  get(service: Service, options?: CallOptions): Promise<LoadBalancerStatus | undefined>;
  /**
   * Creates the balancer or brings it up to date, writing only what differs.
   *
   * @throws CloudError `invalid-argument`, before any write, naming the field or annotation.
   */
  ensure(
    service: Service,
    nodes: readonly NodeRef[],
    options?: CallOptions,
  ): Promise<LoadBalancerStatus | undefined>;
  /**
   * Brings only the members, and the rules that admit the balancer to them, up to date. If the
   * Service is refused or a rule fails, it still updates the members before it rejects. While
   * `target-node-labels` itself cannot be read, no node joins.
   */
  update(service: Service, nodes: readonly NodeRef[], options?: CallOptions): Promise<void>;
  /**
   * Removes the balancer, its rules on the nodes, its target groups and its own security group,
   * even if the balancer is already gone. It waits up to ten minutes for AWS to release each group.
   */
  delete(service: Service, options?: CallOptions): Promise<void>;
}

const statusOf = (balancer: Balancer | undefined): LoadBalancerStatus | undefined =>
  balancer && { ingress: [{ hostname: balancer.hostname }] };

export function createLoadBalancers(context: Context): LoadBalancers {
  const reconciler = new Reconciler(context);
  const queue = new KeyedQueue();

  /** One call at a time for each Service. */
  function inTurn<T>(
    service: Service,
    options: CallOptions | undefined,
    work: (call: Call, id: BalancerId) => Promise<T>,
  ): Promise<T | undefined> {
    return Call.run(context, options, async (call) => {
      const id = identify(service);
      if (isManagedElsewhere(service)) return undefined;
      return queue.run(id.name, call.signal, () => work(call, id));
    });
  }

  return {
    name: (service) => identify(service).name,
    get: (service, options) =>
      inTurn(service, options, (call, id) => reconciler.find(call, id)).then(statusOf),
    ensure: (service, nodes, options) =>
      inTurn(service, options, (call) => {
        const blueprint = drawBlueprint(service, context.config);
        for (const key of blueprint.unusedAnnotations) {
          const why = `${key} has no effect on a balancer of type ${blueprint.type}`;
          context.warn(`Service ${quote(blueprint.serviceName)}: ${why}`);
        }
        return reconciler.ensure(call, blueprint, nodes);
      }).then(statusOf),
    update: (service, nodes, options) =>
      inTurn(service, options, (call) => reconciler.update(call, service, nodes)),
    delete: (service, options) =>
      inTurn(service, options, (call, id) => reconciler.delete(call, id)),
  };
}
