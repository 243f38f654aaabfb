import { CloudError, type ProviderOptions } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import type { CrossRequestRetryDelay } from './calls/backoff.js';
import type { AwsClientConfig, AwsClients } from './calls/clients.js';

/**
 * What a node's size depends on, and AWS cannot tell. A template is worked out so:
 *
 * - CPU: the type's vCPUs, or the launch template's CPU options. Reserved are 6% of the first core,
 *   1% of the second, 0.5% of the next two, and 0.25% of the rest.
 * - Memory: the type's, less the kernel's 96 to 160 MiB and an overhead of 3.3% to 5.5% by family.
 *   `c5` and `vt1` lose a little more. Reserved are 355 MiB, and 11 MiB for each pod.
 * - Disk: the root volume, or on Bottlerocket `/dev/xvdb`. Its size is the launch template's, else
 *   EKS's, else the image's, else 20 GiB. The file system takes 2% (Ubuntu: 3.2% and 1 GiB), and
 *   then 10% and 1 GiB are reserved.
 * - Pods: interfaces × (addresses − 1) + 2, or on Windows addresses − 1. With prefix delegation, or
 *   an image that EKS chose, the cap is 110, or 250 above 30 vCPUs. Amazon Linux and Ubuntu reserve
 *   memory for the plain formula, whatever the options or the cap.
 * - Devices: `nvidia.com/gpu`, `amd.com/gpu`, `habana.ai/gaudi`, `aws.amazon.com/neuron` and
 *   `…/neuroncore`, `vpc.amazonaws.com/efa` as in the launch template, and on Windows
 *   `vpc.amazonaws.com/PrivateIPv4Address`.
 * - Labels: the standard ones and their beta forms. The zone is the group's first.
 *
 * The image's family comes from EKS, or else from the start of its name. Any other image is taken
 * for Amazon Linux. If neither can be read, the larger reservation is assumed, and a warning names
 * what was denied.
 */
export interface AwsTemplateOptions {
  /** For a network plugin other than the VPC CNI, whose limit comes from network interfaces. */
  readonly maxPods?: number | undefined;
  /** The VPC CNI gives pods no addresses from the first interface. */
  readonly customNetworking?: boolean | undefined;
  /** The VPC CNI takes a prefix of 16 addresses in place of each single one. */
  readonly prefixDelegation?: boolean | undefined;
  /**
   * The share of memory that the hypervisor and kernel keep, on arm64 after 64 MiB. By default it
   * goes by the type.
   */
  readonly memoryOverhead?: number | undefined;
}

/**
 * What `newNodeGroup` builds on. A new group starts empty, with a mixed instances policy that sets
 * the type and the market. The request's `labels` and `taints` become template tags of the group.
 * Your user data must read them from there, and pass them to the kubelet.
 */
export interface AwsAutoprovisioning {
  /**
   * Such as the cluster's name. New groups get it as the tag `nodegroups-owner`. Any provider with
   * this owner discovers them, and `delete` refuses any other group.
   */
  readonly owner: string;
  /** Its image must fit the new group's architecture. `version` defaults to `$Default`. */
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
  /**
   * The longest that a read is taken to trail a write. Defaults to 10 seconds. AWS publishes no
   * bound.
   */
  readLagMs?: number | undefined;
  /**
   * How an increase is sent. `resize`, the default, sets the desired capacity. `launch` adds named
   * instances through `LaunchInstances` wherever a group allows it, so writers need no lock to grow.
   */
  growth?: 'resize' | 'launch' | undefined;
  /** Lists every group of the region, so that `group-ignored` tells why each was passed over. */
  explainDiscovery?: boolean | undefined;
  /**
   * Looks for denials that would weaken a guarantee, and makes each a group's warning from the
   * start. It tries `DescribeScalingActivities` and, unless read-only, `SetInstanceProtection` for
   * an instance that does not exist. One group stands for all, and a denied call is tried again
   * every 10 minutes. A call that fails otherwise, or takes over 3 seconds, gives no warning. The
   * guard's tag and `LaunchInstances` cannot be tried without effect, so they warn at their first
   * use.
   */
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
