// IAM roles for service accounts.
import { createHash } from 'node:crypto';
import { type CallOptions, CloudError } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import { type Cluster, kinds } from '@nodegroups/kube';
import { Account, type EksCluster, type EksOptions, unlessMissing } from '../aws/account.js';
import { convergePolicies } from '../aws/policies.js';
import { Role } from '../aws/role.js';
import { Installation, type PlanOptions } from '../changes/installation.js';
import { editObject } from '../changes/objects.js';
import { type AddonReport, changeOf } from '../changes/report.js';
import { assertValid, type ServiceAccountRole } from './service-account-role.js';

const ROLE_ANNOTATION = 'eks.amazonaws.com/role-arn';

/** IAM roles for the service accounts of one EKS cluster. */
export interface IrsaHelper {
  /** Whether IAM has an OIDC provider for the cluster. */
  isSupported(options?: CallOptions): Promise<boolean>;
  /**
   * Brings the role, its policies and the ServiceAccount's annotation to this state. A
   * ServiceAccount that names another role is pointed at this one, and the other role is left as it
   * is.
   *
   * @throws CloudError `unsupported` without an OIDC provider; `conflict` for a role that it did
   * not make for this very account.
   */
  createOrUpdate(
    account: ServiceAccountRole,
    options?: PlanOptions,
  ): Promise<AddonReport & { readonly roleArn: string }>;
}

/** Sends nothing until it is used. */
export function irsaHelper(cluster: Cluster, options: EksOptions): IrsaHelper {
  const aws = new Account(options, cluster.clock);

  async function hasProvider(eks: EksCluster, signal: AbortSignal | undefined): Promise<boolean> {
    if (!eks.issuer) return false;
    const input = { OpenIDConnectProviderArn: providerArnOf(eks) };
    const call = aws.iam('GetOpenIDConnectProvider', signal, (iam, sdkOptions) =>
      iam.getOpenIDConnectProvider(input, sdkOptions),
    );
    return (await unlessMissing(call)) !== undefined;
  }

  return {
    isSupported: async ({ signal } = {}) => hasProvider(await aws.describeCluster(signal), signal),

    async createOrUpdate(account, planOptions = {}) {
      assertValid(account);
      const { signal } = planOptions;
      const installation = new Installation('irsa', cluster, planOptions);
      const eks = await aws.describeCluster(signal);
      if (!(await hasProvider(eks, signal))) {
        throw new CloudError(
          'unsupported',
          `IAM has no OIDC provider for cluster ${quote(options.clusterName)}: create one first`,
        );
      }
      const role = new Role(
        aws,
        account.roleName ?? defaultRoleName(options.clusterName, eks, account),
        signal,
      );
      const roleArn = await convergeAccount(installation, eks, role, account);
      return { ...installation.report, roleArn };
    },
  };
}

async function convergeAccount(
  installation: Installation,
  eks: EksCluster,
  role: Role,
  account: ServiceAccountRole,
): Promise<string> {
  const { namespace, name, policyArns = [], inlinePolicies = {} } = account;
  const tags = {
    'nodegroups/cluster': eks.arn,
    'nodegroups/service-account': `${namespace}/${name}`,
  };
  const live = await role.read();
  if (live && Object.entries(tags).some(([key, value]) => live.tags.get(key) !== value)) {
    throw new CloudError(
      'conflict',
      `role ${quote(role.name)} was not made for ${namespace}/${name} of this cluster: its tags differ`,
    );
  }
  const livePolicies = {
    attached: live ? await role.attachedPolicies() : [],
    inline: live ? await role.inlinePolicies() : new Map<string, unknown>(),
  };

  const roleArn = live?.arn ?? `arn:${eks.partition}:iam::${eks.accountId}:role/${role.name}`;
  const annotate = (through: Installation): Promise<void> =>
    editObject(through, kinds.ServiceAccount, { namespace, name }, (object) => ({
      ...object,
      metadata: {
        ...object.metadata,
        annotations: { ...object.metadata?.annotations, [ROLE_ANNOTATION]: roleArn },
      },
    }));
  // Rehearsed, so that a missing namespace or permission leaves no role behind.
  if (!installation.isPlan)
    await annotate(
      new Installation('irsa', installation.cluster, { plan: true, signal: installation.signal }),
    );

  await Installation.run([installation], async () => {
    const trust = trustPolicyFor(eks, account);
    await installation.make(changeOf(`IAM role ${role.name}`, live?.trust, trust), () =>
      live ? role.setTrust(trust) : role.create(trust, tags),
    );
    const inline = new Map(Object.entries(inlinePolicies));
    await convergePolicies(installation, role, livePolicies, { attached: policyArns, inline });
    await annotate(installation);
  });
  return roleArn;
}

function providerArnOf({ partition, accountId, issuer }: EksCluster): string {
  return `arn:${partition}:iam::${accountId}:oidc-provider/${issuer}`;
}

function trustPolicyFor(eks: EksCluster, { namespace, name }: ServiceAccountRole): object {
  return {
    Version: '2012-10-17',
    Statement: [
      {
        Effect: 'Allow',
        Principal: { Federated: providerArnOf(eks) },
        Action: 'sts:AssumeRoleWithWebIdentity',
        Condition: {
          StringEquals: {
            [`${eks.issuer}:sub`]: `system:serviceaccount:${namespace}:${name}`,
            [`${eks.issuer}:aud`]: 'sts.amazonaws.com',
          },
        },
      },
    ],
  };
}

/** IAM allows 64 characters, and is global: the hash tells apart namesakes in two regions. */
function defaultRoleName(
  clusterName: string,
  eks: EksCluster,
  { namespace, name }: ServiceAccountRole,
): string {
  const hash = createHash('sha256').update(`${eks.arn} ${namespace} ${name}`).digest('hex');
  return `${`${clusterName}-${namespace}-${name}`.slice(0, 55)}-${hash.slice(0, 8)}`;
}
