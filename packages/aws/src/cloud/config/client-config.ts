import type { FromTemporaryCredentialsOptions } from '@aws-sdk/credential-providers';
import { CloudError } from '@nodegroups/core';
import type { AwsClientConfig, Service } from '../../calls/clients.js';
import { checkCloudConfig, type CloudConfig, regionOf, serviceKey } from './cloud-config.js';

/** What an override may call each service, the more particular name first. */
const OVERRIDE_NAMES: Readonly<Record<Service, readonly string[]>> = {
  autoScaling: ['autoscaling'],
  ec2: ['ec2'],
  eks: ['eks'],
  elb: ['elasticloadbalancing', 'elb'],
  elbv2: ['elasticloadbalancingv2', 'elbv2', 'elasticloadbalancing'],
  pricing: ['pricing'],
  serviceQuotas: ['servicequotas'],
};

type StsPlugin = NonNullable<FromTemporaryCredentialsOptions['clientPlugins']>[number];

/** Lets a trust policy test `aws:SourceArn` and `aws:SourceAccount`. */
function sourceHeaders(arn: string): StsPlugin {
  const headers = { 'x-amz-source-arn': arn, 'x-amz-source-account': arn.split(':')[4] };
  return {
    applyToStack: (stack) =>
      stack.add(
        (next) => (args) => {
          Object.assign((args.request as { headers: object }).headers, headers);
          return next(args);
        },
        { step: 'build' },
      ),
  };
}

/** The region that is known without asking the metadata service. */
export async function configuredRegion(
  config: CloudConfig,
  { region }: AwsClientConfig,
): Promise<string | undefined> {
  const given = typeof region === 'function' ? await region() : region;
  return given || regionOf(config) || process.env.AWS_REGION || undefined;
}

/**
 * The `clientConfig` that a cloud config asks for: its region, its role and its endpoints.
 * `base` supplies the rest, such as the credentials that assume the role, and its region wins.
 */
export async function toClientConfig(
  cloudConfig: CloudConfig,
  base: AwsClientConfig = {},
): Promise<AwsClientConfig> {
  const config = checkCloudConfig(cloudConfig);
  const { roleArn, sourceArn, serviceOverrides = [] } = config;
  const region = await configuredRegion(config, base);
  if (region === undefined && serviceOverrides.length > 0) {
    throw new CloudError(
      'invalid-config',
      'a ServiceOverride applies in one region, and none is set: add Region to [Global]',
    );
  }

  const overrides = new Map(
    serviceOverrides
      .filter((override) => override.region === region)
      .map(({ service, url, signingRegion }) => [
        serviceKey(service),
        { endpoint: url, region: signingRegion },
      ]),
  );
  const services = Object.entries(OVERRIDE_NAMES).flatMap(([service, names]) =>
    names
      .flatMap((name) => overrides.get(name) ?? [])
      .slice(0, 1)
      .map((override) => [service, override] as const),
  );
  const own = Object.entries({ ...base.services }).filter(([, override]) => override !== undefined);
  const clientConfig: AwsClientConfig = {
    ...base,
    ...(region !== undefined && { region }),
    ...(services.length > 0 && { services: Object.fromEntries([...services, ...own]) }),
  };
  if (roleArn === undefined) return clientConfig;

  const { fromTemporaryCredentials } = await import('@aws-sdk/credential-providers');
  const credentials = fromTemporaryCredentials({
    params: { RoleArn: roleArn, RoleSessionName: 'nodegroups' },
    clientConfig: { ...clientConfig, ...overrides.get('sts') },
    clientPlugins: sourceArn === undefined ? [] : [sourceHeaders(sourceArn)],
  });
  return { ...clientConfig, credentials };
}
