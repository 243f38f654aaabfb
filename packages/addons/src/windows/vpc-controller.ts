import { CloudError } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import { type Cluster, kinds } from '@nodegroups/kube';
import { Account, type EksOptions } from '../aws/account.js';
import { attachPolicy } from '../aws/policies.js';
import { Role } from '../aws/role.js';
import { Installation, type PlanOptions } from '../changes/installation.js';
import { editObject } from '../changes/objects.js';
import type { AddonReport } from '../changes/report.js';
import { SYSTEM_NAMESPACE } from '../system-kinds.js';
import { clearLeftovers } from './leftovers.js';
import { checkPrerequisites } from './prerequisites.js';

/** The cluster to turn it on for, and what to check and clear besides. */
export interface WindowsOptions extends EksOptions, PlanOptions {
  /** The Windows nodes' role, whose Kubernetes groups are checked. By default any role will do. */
  nodeRoleArn?: string | undefined;
  /** Deletes what the retired in-cluster controller left behind. By default it is only reported. */
  deleteLeftovers?: boolean | undefined;
}

/**
 * Turns on the VPC resource controller that EKS runs in its control plane, which gives Windows pods
 * their addresses.
 *
 * It adds a note if no Linux or Fargate node can run CoreDNS, or if `aws-auth` does not put the
 * nodes' role in the group `eks:kube-proxy-windows`. Access entries are not read, so ignore that
 * note if the role has one of type `EC2_WINDOWS`.
 *
 * @throws CloudError `unsupported` for an IPv6 cluster.
 */
export async function deployWindowsVpcController(
  cluster: Cluster,
  options: WindowsOptions,
): Promise<AddonReport> {
  const aws = new Account(options, cluster.clock);
  const installation = new Installation('windows-vpc-controller', cluster, options);
  const eks = await aws.describeCluster(options.signal);
  if (eks.isIpv6) {
    throw new CloudError(
      'unsupported',
      `cluster ${quote(options.clusterName)} uses IPv6, which Windows nodes cannot`,
    );
  }
  await checkPrerequisites(installation, options.nodeRoleArn);

  await Installation.run([installation], async () => {
    const role = new Role(aws, eks.roleName, options.signal);
    const policy = `arn:${eks.partition}:iam::aws:policy/AmazonEKSVPCResourceController`;
    await attachPolicy(installation, role, policy, await role.attachedPolicies());

    const settings = { name: 'amazon-vpc-cni', namespace: SYSTEM_NAMESPACE };
    await editObject(installation, kinds.ConfigMap, settings, (map) => ({
      ...map,
      data: { ...map.data, 'enable-windows-ipam': 'true' },
    }));
    await clearLeftovers(installation, options.deleteLeftovers === true);
  });
  return installation.report;
}
