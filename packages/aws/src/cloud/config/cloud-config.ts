import { CloudError } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import * as z from 'zod';

/**
 * An endpoint that replaces AWS's own for one service in one region. It applies only if that region
 * is the one in use.
 */
export interface ServiceOverride {
  /**
   * `ec2`, `autoscaling`, `elasticloadbalancing` (both kinds), `elasticloadbalancingv2`, `sts`,
   * `eks`, `pricing` or `servicequotas`. An override for another service is ignored.
   */
  readonly service: string;
  readonly region: string;
  readonly url: string;
  readonly signingRegion: string;
}

/** The cloud config: the INI file's settings, in camel case. */
export interface CloudConfig {
  /** Our zone, and that of new volumes. Defaults to this instance's. */
  readonly zone?: string;
  /** Defaults to that of `zone`, then `AWS_REGION`, then this instance's. */
  readonly region?: string;
  /** Where load balancers go. Defaults to that of `subnetId`, then this instance's. */
  readonly vpc?: string;
  /** The one subnet of every balancer that names none. By default, one is chosen in each zone. */
  readonly subnetId?: string;
  /** The one route table. Defaults to all that are tagged for the cluster. */
  readonly routeTableId?: string;
  /** A role to assume. */
  readonly roleArn?: string;
  /** The `aws:SourceArn` to assume the role with. */
  readonly sourceArn?: string;
  /** Defaults to the one cluster that this instance is tagged for. */
  readonly kubernetesClusterId?: string;
  /** The id of a cluster that also uses the old tag, `KubernetesCluster`. */
  readonly kubernetesClusterTag?: string;
  /** Adds no rules to the nodes' security groups. */
  readonly disableSecurityGroupIngress?: boolean;
  /** One group for all classic balancers. By default, each gets its own. */
  readonly elbSecurityGroup?: string;
  /** In order. Defaults to `ipv4`. In the file, repeat the key or use commas. */
  readonly nodeIpFamilies?: readonly ('ipv4' | 'ipv6')[];
  /** `Managed` gives each new NLB its own security group. By default it has none. */
  readonly nlbSecurityGroupMode?: 'Managed';
  /** By default a balancer checks each node port. `Shared` checks kube-proxy instead. */
  readonly clusterServiceLoadBalancerHealthProbeMode?: 'ServiceNodePort' | 'Shared';
  /** For `Shared`. Defaults to 10256. */
  readonly clusterServiceSharedLoadBalancerHealthProbePort?: number;
  /** For `Shared`. Defaults to `/healthz`. */
  readonly clusterServiceSharedLoadBalancerHealthProbePath?: string;
  readonly serviceOverrides?: readonly ServiceOverride[];
}

const like = (pattern: RegExp, what: string) => z.string(`must be ${what}`).regex(pattern);
const oneOf = <const T extends string>(...values: T[]) =>
  z.enum(values, `must be ${values.join(' or ')}`);

const REGION = /^[a-z]{2,4}(?:-[a-z]+){1,2}-\d+/;
// Looser than REGION, since private clouds that speak AWS's API name their regions freely.
const region = like(/^[a-z0-9][a-z0-9_-]*$/, 'a region, such as us-east-1');
const clusterId = like(/^[\w.:/=+@-]{1,106}$/, 'a name that fits in a tag key');

export const overrideSchema = z.strictObject({
  service: like(/^[a-z][\w -]*$/i, 'a service, such as ec2'),
  region,
  url: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }),
  signingRegion: region,
});

export const globalSchema = z
  .strictObject({
    zone: like(/^[a-z0-9][a-z0-9_-]*$/, 'a zone, such as us-east-1a'),
    region,
    vpc: like(/^vpc-\w+$/, 'an id that starts with vpc-'),
    subnetId: like(/^subnet-\w+$/, 'an id that starts with subnet-'),
    routeTableId: like(/^rtb-\w+$/, 'an id that starts with rtb-'),
    roleArn: like(/^arn:[\w-]+:iam::\d+:role\/[!-~]+$/, "a role's ARN"),
    sourceArn: like(/^arn:[\w-]+:[\w-]+:[\w-]*:\d+:[!-~]+$/, 'an ARN with an account id'),
    kubernetesClusterId: clusterId,
    kubernetesClusterTag: clusterId,
    disableSecurityGroupIngress: z.boolean('must be true or false'),
    elbSecurityGroup: like(/^sg-\w+$/, 'an id that starts with sg-'),
    nodeIpFamilies: z.array(oneOf('ipv4', 'ipv6'), 'must be a list').min(1),
    nlbSecurityGroupMode: oneOf('Managed'),
    clusterServiceLoadBalancerHealthProbeMode: oneOf('ServiceNodePort', 'Shared'),
    clusterServiceSharedLoadBalancerHealthProbePort: z.int('must be a port').min(1).max(65_535),
    clusterServiceSharedLoadBalancerHealthProbePath: like(/^\/[!-~]*$/, 'a path, such as /healthz'),
  })
  .partial();

const configSchema = globalSchema.extend({ serviceOverrides: z.array(overrideSchema).optional() });

/** `us-west-2` for `us-west-2a`, and for the local zone `us-west-2-lax-1a`. */
export const regionOfZone = (zone: string): string | undefined => REGION.exec(zone)?.[0];

export const regionOf = ({ region, zone = '' }: CloudConfig): string | undefined =>
  region ?? regionOfZone(zone);

/** One spelling for `elasticloadbalancing` and `Elastic Load Balancing`, which are both in use. */
export const serviceKey = (service: string): string => service.toLowerCase().replace(/[ _-]/g, '');

function* contradictionsIn(config: CloudConfig): Generator<string> {
  const { zone = '', kubernetesClusterId: id, kubernetesClusterTag: tag } = config;
  const zoneRegion = regionOfZone(zone);
  if (zoneRegion && zoneRegion !== regionOf(config))
    yield `Zone ${quote(zone)} is not in Region ${quote(config.region)}`;
  if (id && tag && id !== tag)
    yield `KubernetesClusterID ${quote(id)} and KubernetesClusterTag ${quote(tag)} differ`;
  if (config.sourceArn && !config.roleArn) yield 'SourceARN needs a RoleARN';

  const seen = new Set<string>();
  for (const { service, region } of config.serviceOverrides ?? []) {
    const key = `${serviceKey(service)} ${region}`;
    if (seen.has(key)) yield `ServiceOverride is repeated for ${quote(service)} in ${region}`;
    seen.add(key);
  }
}

/** @throws CloudError `invalid-config`, naming the setting. */
export function checkCloudConfig(input: unknown): CloudConfig {
  const { data, error } = configSchema.safeParse(input);
  if (error) {
    const faults = error.issues.map(({ path, message }) =>
      path.length > 0 ? `${path.join('.')} ${message}` : message,
    );
    throw new CloudError('invalid-config', `the cloud config is not valid: ${faults.join('; ')}`);
  }
  const [contradiction] = contradictionsIn(data);
  if (contradiction) throw new CloudError('invalid-config', contradiction);
  return data;
}
