import { CloudError, type ProviderOptions } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import type { CrossRequestRetryDelay } from './calls/backoff.js';
import type { AwsClientConfig, AwsClients } from './calls/clients.js';

/** What a node's size depends on, and AWS cannot tell. */
export interface AwsTemplateOptions {
  /** For a network plugin other than the VPC CNI, whose limit comes from network interfaces. */
  readonly maxPods?: number | undefined;
  /** The VPC CNI gives pods no addresses from the first interface. */
  readonly customNetworking?: boolean | undefined;
  /** The VPC CNI takes 16 addresses for each slot of an interface. */
  readonly prefixDelegation?: boolean | undefined;
  /** The share of memory that the hypervisor and kernel keep. By default it goes by the type. */
  readonly memoryOverhead?: number | undefined;
}

/** What `newNodeGroup` builds on. */
export interface AwsAutoprovisioning {
  /** Tells this provider's groups from any other's in the account, such as by the cluster's name. */
  readonly owner: string;
  readonly launchTemplate: { readonly version?: string | undefined } & (
    | { readonly id: string; readonly name?: undefined }
    | { readonly name: string; readonly id?: undefined }
  );
  readonly subnetIds: readonly string[];
  /** For each new group and its instances. */
  readonly tags?: Readonly<Record<string, string>> | undefined;
}

export interface AwsProviderOptions extends ProviderOptions {
  clientConfig?: { [K in keyof AwsClientConfig]?: AwsClientConfig[K] | undefined } | undefined;
  /** Replaces single SDK clients. */
  clients?: { [K in keyof AwsClients]?: AwsClients[K] | undefined } | undefined;
  /** Give one to all the providers of an account and region, so that they slow down together. */
  retryDelay?: CrossRequestRetryDelay | undefined;
  /** The longest that a read is taken to trail a write. Defaults to 10 seconds. */
  readLagMs?: number | undefined;
  /**
   * How an increase is sent. `resize`, the default, sets the desired capacity. `launch` adds named
   * instances through `LaunchInstances` wherever a group allows it, so writers need no lock to grow.
   */
  growth?: 'resize' | 'launch' | undefined;
  /** Lists every group of the region, so that `group-ignored` tells why each was passed over. */
  explainDiscovery?: boolean | undefined;
  /** Looks for denials that would weaken a guarantee, and makes each a group's warning from the start. */
  checkPermissions?: boolean | undefined;
  templates?: AwsTemplateOptions | undefined;
  /** Enables `newNodeGroup`, `create` and `delete`. */
  autoprovisioning?: AwsAutoprovisioning | undefined;
}

export const DEFAULT_READ_LAG_MS = 10_000;

const ACCOUNT_SETTINGS = ['region', 'profile', 'credentials', 'endpoint'];

export function check(name: string, value: unknown, isValid: boolean, rule: string): void {
  if (!isValid)
    throw new CloudError('invalid-argument', `${name} must be ${rule}, not ${quote(value)}`);
}

export const isName = (value: unknown): boolean => typeof value === 'string' && value !== '';

function checkAutoprovisioning({ owner, launchTemplate, subnetIds }: AwsAutoprovisioning): void {
  check('autoprovisioning.owner', owner, isName(owner), 'a name');
  const namesOne = isName(launchTemplate?.id) !== isName(launchTemplate?.name);
  check('autoprovisioning.launchTemplate', launchTemplate, namesOne, 'either { id } or { name }');
  const { version = '$Default' } = launchTemplate;
  check('autoprovisioning.launchTemplate.version', version, isName(version), 'text, such as "3"');
  const areIds = Array.isArray(subnetIds) && subnetIds.length > 0 && subnetIds.every(isName);
  check('autoprovisioning.subnetIds', subnetIds, areIds, 'a list of one or more ids');
}

/** Checks the options that core does not. */
export function checkOptions(options: AwsProviderOptions): void {
  const {
    readLagMs = 0,
    growth = 'resize',
    autoDiscovery = [],
    autoprovisioning,
    retryDelay,
  } = options;
  const { maxPods = 1, memoryOverhead: overhead = 0 } = options.templates ?? {};
  check('readLagMs', readLagMs, Number.isFinite(readLagMs) && readLagMs >= 0, '0 or more');
  check('growth', growth, growth === 'resize' || growth === 'launch', '"resize" or "launch"');
  check('autoDiscovery', autoDiscovery, Array.isArray(autoDiscovery), 'a list');
  check('maxPods', maxPods, Number.isInteger(maxPods) && maxPods > 0, 'a positive integer');
  check('memoryOverhead', overhead, overhead >= 0 && overhead < 1, 'a share from 0 to below 1');
  for (const name of ['customNetworking', 'prefixDelegation'] as const) {
    const value = options.templates?.[name] ?? false;
    check(name, value, typeof value === 'boolean', 'true or false');
  }
  const isDelay = retryDelay === undefined || typeof retryDelay?.wait === 'function';
  check('retryDelay', retryDelay, isDelay, 'a CrossRequestRetryDelay');
  // Passed over, it would leave the SDK to find another account, with groups of the same names.
  const stray = ACCOUNT_SETTINGS.find((name) => name in options);
  if (stray) throw new CloudError('invalid-argument', `give ${stray} as clientConfig.${stray}`);
  if (autoprovisioning) checkAutoprovisioning(autoprovisioning);
}
