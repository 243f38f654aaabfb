import type { EKS } from '@aws-sdk/client-eks';
import type { IAM } from '@aws-sdk/client-iam';
import { type AwsClientConfig, classifyAwsError } from '@nodegroups/aws';
import { type Clock, CloudError, type ProviderOptions } from '@nodegroups/core';
import { CloudCalls, quote, toCloudError } from '@nodegroups/core/driver';

/** Must name the cluster that the kubeconfig leads to: the two are not compared. */
export interface EksOptions extends Pick<ProviderOptions, 'onEvent' | 'callTimeoutMs'> {
  /** The cluster's name in EKS. */
  clusterName: string;
  /** Goes to the EKS and IAM clients, except for `maxAttempts`. */
  clientConfig?: { [K in keyof AwsClientConfig]?: AwsClientConfig[K] | undefined } | undefined;
}

export interface EksCluster {
  readonly arn: string;
  readonly partition: string;
  readonly accountId: string;
  readonly roleName: string;
  /** Without `https://`; empty if it has none. */
  readonly issuer: string;
  readonly isIpv6: boolean;
}

export type IamCall<T> = (iam: IAM, options: { abortSignal: AbortSignal }) => Promise<T>;

export const roleNameOf = (arn: string): string => arn.slice(arn.lastIndexOf('/') + 1);

/** The calls to the AWS account that holds a cluster. The SDKs load on first use. */
export class Account {
  readonly #options: EksOptions;
  readonly #calls: CloudCalls;
  #eks: Promise<EKS> | undefined;
  #iam: Promise<IAM> | undefined;

  constructor(options: EksOptions, clock: Clock) {
    if (typeof options?.clusterName !== 'string' || !/^[\w-]{1,100}$/.test(options.clusterName)) {
      throw new CloudError(
        'invalid-argument',
        `${quote(options?.clusterName)} is not the name of an EKS cluster`,
      );
    }
    this.#options = options;
    this.#calls = new CloudCalls({ ...options, clock, classify: classifyAwsError });
  }

  async describeCluster(signal: AbortSignal | undefined): Promise<EksCluster> {
    const { clusterName: name } = this.#options;
    this.#eks ??= import('@aws-sdk/client-eks').then((sdk) =>
      this.#connect((config) => {
        const { endpoint = config.endpoint, region = config.region } = config.services?.eks ?? {};
        return new sdk.EKS({ ...config, endpoint, region });
      }),
    );
    const eks = await this.#eks;
    const { cluster } = await this.#calls.run(
      { operation: 'eks:DescribeCluster', kind: 'read', signal },
      (abortSignal) => eks.describeCluster({ name }, { abortSignal }),
    );
    // The SDK passes on JSON of any type.
    const { arn, roleArn, identity } = { ...cluster };
    const issuer = identity?.oidc?.issuer ?? '';
    const [, partition, , , accountId] = typeof arn === 'string' ? arn.split(':') : [];
    if (!arn || !partition || !accountId || !roleArn || typeof roleArn !== 'string') {
      throw new CloudError('unavailable', `EKS described ${quote(name)} without its ARN or role`);
    }
    if (typeof issuer !== 'string') {
      throw new CloudError('unavailable', `EKS described ${quote(name)} with a malformed issuer`);
    }
    return {
      arn,
      partition,
      accountId,
      roleName: roleNameOf(roleArn),
      issuer: issuer.replace(/^https:\/\//, ''),
      isIpv6: cluster?.kubernetesNetworkConfig?.ipFamily === 'ipv6',
    };
  }

  /** One request to IAM. Its writes set a state, and so can be repeated, except for `Create…`. */
  async iam<T>(action: string, signal: AbortSignal | undefined, send: IamCall<T>): Promise<T> {
    this.#iam ??= import('@aws-sdk/client-iam').then((sdk) =>
      this.#connect((config) => new sdk.IAM(config)),
    );
    const iam = await this.#iam;
    const kind = /^(Get|List)/.test(action)
      ? 'read'
      : action.startsWith('Create')
        ? 'write'
        : 'repeatable-write';
    return this.#calls.run({ operation: `iam:${action}`, kind, signal }, (abortSignal) =>
      send(iam, { abortSignal }),
    );
  }

  async #connect<C extends { config: { region(): Promise<string> } }>(
    make: (config: AwsClientConfig) => C,
  ): Promise<C> {
    try {
      const client = make({ ...this.#options.clientConfig, maxAttempts: 1 });
      await client.config.region();
      return client;
    } catch (thrown) {
      throw new CloudError(
        'invalid-config',
        `cannot reach AWS: ${toCloudError(thrown).message}. Set clientConfig.region or AWS_REGION`,
      );
    }
  }
}

/** Undefined if IAM says that there is no such thing. Any other failure stands. */
export function unlessMissing<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((thrown: unknown) => {
    if (toCloudError(thrown).cloudCode?.startsWith('NoSuchEntity')) return undefined;
    throw thrown;
  });
}
