/**
 * Each client has a token bucket for reads and another for writes. A request that finds its bucket
 * empty waits. The variables set the top level only.
 */
export interface RateLimitConfig {
  /** `CLOUD_PROVIDER_RATE_LIMIT`. Off by default. */
  readonly cloudProviderRateLimit?: boolean;
  /** `RATE_LIMIT_READ_QPS`. Reads a second. Defaults to 1. */
  readonly cloudProviderRateLimitQPS?: number;
  /** `RATE_LIMIT_READ_BUCKETS`. Reads in a burst. Defaults to 5. */
  readonly cloudProviderRateLimitBucket?: number;
  /** `RATE_LIMIT_WRITE_QPS`. Defaults to the figure for reads. */
  readonly cloudProviderRateLimitQPSWrite?: number;
  /** `RATE_LIMIT_WRITE_BUCKETS`. Defaults to the figure for reads. */
  readonly cloudProviderRateLimitBucketWrite?: number;
}

/**
 * The `api-version` to send to each of Azure's services, such as `2020-06-01`. Where no default is
 * given below, a call uses the version that it was written for, which is mostly the SDK's. Azure
 * Stack's follow its profile 2020-09-01-hybrid.
 */
export interface AzureApiVersions {
  /**
   * Scale sets, VMs and quotas. China: 2025-04-01. US Government: 2024-07-01. Stack: 2020-06-01.
   */
  readonly compute?: string;
  /** Agent pools' disks. China and US Government: 2023-04-02. Stack: 2019-07-01. */
  readonly disks?: string;
  /** Sizes. Stack: 2019-04-01. */
  readonly skus?: string;
  /** NICs. Public: 2024-05-01. China and US Government: 2023-05-01. Stack: 2018-11-01. */
  readonly network?: string;
  /**
   * Resource groups, deployments and tags. China and US Government: 2021-04-01. Stack: 2019-10-01.
   */
  readonly resources?: string;
  /** Accounts' keys. Public: 2024-01-01. China and US Government: 2023-05-01. Stack: 2019-06-01. */
  readonly storage?: string;
  /** The Blob service's `x-ms-version`, for VHDs: 2023-11-03. Stack: 2019-02-02. */
  readonly blobs?: string;
  /** VMs pools: 2025-05-01. */
  readonly containerService?: string;
}

/**
 * `azure.json`, checked, with its defaults filled in and one name for each key. Times are seconds.
 * A key's comment starts with its variables, of which the first that is set wins.
 */
export interface AzureConfig extends Required<RateLimitConfig> {
  /** `ARM_CLOUD`. Defaults to `AzurePublicCloud`. */
  readonly cloud:
    'AzurePublicCloud' | 'AzureUSGovernmentCloud' | 'AzureChinaCloud' | 'AzureStackCloud';
  /**
   * `AZURE_ENVIRONMENT_FILEPATH`. Required for `AzureStackCloud`: a JSON file with
   * `resourceManagerEndpoint`, `activeDirectoryEndpoint`, `tokenAudience` and
   * `storageEndpointSuffix`.
   */
  readonly environmentFilePath?: string;
  /** Replaces the cloud's address for Azure Resource Manager. Tokens keep the cloud's audience. */
  readonly resourceManagerEndpoint?: string;
  /** `AZURE_AUTHORITY_HOST`. Replaces the cloud's address for signing in. */
  readonly authorityHost?: string;
  /** Replace the versions that the cloud gets by default. */
  readonly apiVersions?: AzureApiVersions;
  /**
   * `LOCATION`. In ARM's short form, such as `eastus2`. It is the region for
   * `getAvailableMachineTypes`, and for a pool or node that names none. Defaults to the resource
   * group's.
   */
  readonly location?: string;
  /** `ARM_SUBSCRIPTION_ID`. */
  readonly subscriptionId: string;
  /** `ARM_RESOURCE_GROUP`. Holds the scale sets or VMs: on AKS, the node resource group. */
  readonly resourceGroup: string;
  /**
   * `ARM_VM_TYPE`. `vmss`, the default, is for scale sets and VMs pools, and may be written
   * `vmssflex`. `standard` is for agent pools.
   */
  readonly vmType: 'vmss' | 'standard';

  /** Defaults to `principal`. */
  readonly authMethod: 'principal' | 'cli';
  /**
   * `AZURE_TENANT_ID`, `ARM_TENANT_ID`. If the sign-in address ends with `/adfs`, `adfs` is used.
   */
  readonly tenantId?: string;
  /** `AZURE_CLIENT_ID`, `ARM_CLIENT_ID`. */
  readonly aadClientId?: string;
  /** `ARM_CLIENT_SECRET`. */
  readonly aadClientSecret?: string;
  /**
   * `ARM_CLIENT_CERT_PATH`. A PEM or PFX file with an RSA key and its certificate, alone or in a
   * chain. It is read once, at the start.
   */
  readonly aadClientCertPath?: string;
  /** `ARM_CLIENT_CERT_PASSWORD`. */
  readonly aadClientCertPassword?: string;
  /** `ARM_USE_MANAGED_IDENTITY_EXTENSION`. It cannot be on together with workload identity. */
  readonly useManagedIdentityExtension: boolean;
  /**
   * `ARM_USER_ASSIGNED_IDENTITY_ID`. A client id or a resource id. Absent, the system-assigned
   * identity is used.
   */
  readonly userAssignedIdentityID?: string;
  /** `ARM_USE_WORKLOAD_IDENTITY_EXTENSION`, `ARM_USE_FEDERATED_WORKLOAD_IDENTITY_EXTENSION`. */
  readonly useFederatedWorkloadIdentityExtension: boolean;
  /** `AZURE_FEDERATED_TOKEN_FILE`. */
  readonly aadFederatedTokenFile?: string;

  /**
   * `AZURE_VMSS_CACHE_TTL`, `AZURE_VMSS_CACHE_TTL_IN_SECONDS`. How long the list of scale sets is
   * cached. Defaults to 60.
   */
  readonly vmssCacheTTLInSeconds: number;
  /**
   * `AZURE_VMSS_VMS_CACHE_TTL`, `AZURE_VMSS_VMS_CACHE_TTL_IN_SECONDS`. How long the list of an
   * unchanged set's VMs is cached. Defaults to between 10 and 15 minutes.
   */
  readonly vmssVirtualMachinesCacheTTLInSeconds?: number;
  /**
   * `AZURE_VMSS_VMS_CACHE_JITTER`. The most that is cut at random from that time, if it is set.
   * Defaults to 0.
   */
  readonly vmssVmsCacheJitter: number;
  /**
   * `AZURE_GET_VMSS_SIZE_REFRESH_PERIOD`. How long a spot set's size is cached. Defaults to
   * `vmssCacheTTLInSeconds`.
   */
  readonly getVmssSizeRefreshPeriod?: number;

  /**
   * `AZURE_ENABLE_VMSS_FLEX`, `AZURE_ENABLE_VMSS_FLEX_NODES`. Manages Flexible scale sets. On by
   * default.
   */
  readonly enableVmssFlexNodes: boolean;
  /**
   * `AZURE_ENABLE_FORCE_DELETE`. Deletes VMs without a graceful shutdown, where Azure allows it.
   * Off by default.
   */
  readonly enableForceDelete: boolean;
  /**
   * `AZURE_ENABLE_DYNAMIC_INSTANCE_LIST`. Asks Azure for a size's figures before the built-in
   * table. On by default.
   */
  readonly enableDynamicInstanceList: boolean;
  /**
   * `AZURE_ENABLE_VMSS_ETAG`. Sends `If-Match` with a change of capacity. On by default. Off,
   * another writer's change can be overwritten, which may remove machines.
   */
  readonly enableVMSSEtag: boolean;
  /**
   * `AZURE_ENABLE_FAST_DELETE_ON_FAILED_PROVISIONING`. Reports a VM that failed and never ran as a
   * failed launch. On by default.
   */
  readonly enableFastDeleteOnFailedProvisioning: boolean;
  /**
   * `AZURE_ENABLE_DETAILED_CSE_MESSAGE`. Reports a new VM whose bootstrap extension failed as a
   * failed launch, with its message. On by default.
   */
  readonly enableDetailedCSEMessage: boolean;
  /**
   * `AZURE_ENABLE_LABEL_PREDICTIONS_ON_TEMPLATE`. On by default. Gives a template the labels
   * `agentpool`, `storageprofile`, `storagetier` and `accelerator=nvidia`, both bare and under
   * `kubernetes.azure.com/`. On AKS that prefix also gets `role=agent`, `cluster` (the node
   * resource group), and for a VMs pool `mode`.
   */
  readonly enableLabelPredictionsOnTemplate: boolean;
  /**
   * `AZURE_STRICT_CACHE_UPDATES`. It only gives a warning: a failed delete is always undone in the
   * reported size.
   */
  readonly strictCacheUpdates: boolean;
  /**
   * `AZURE_MAX_PODS`. The pods that a template's node can hold, unless its tags, its model or its
   * pool say otherwise. Defaults to 110.
   */
  readonly maxPods: number;
  /**
   * `AZURE_OVERLAY_MAX_PODS`. The same on Azure CNI Overlay. Defaults to `maxPods` if that is
   * given, else to AKS's 250.
   */
  readonly overlayMaxPods?: number;

  /** `ARM_DEPLOYMENT`. Required for `standard`: the ARM deployment that made the agent pools. */
  readonly deployment?: string;
  /** Required for `standard`: that deployment's parameters, as `{ "name": { "value": … } }`. */
  readonly deploymentParameters?: Readonly<Record<string, unknown>>;
  /**
   * `AZURE_MAX_DEPLOYMENT_COUNT`. How many finished `cluster-autoscaler-*` deployments are kept.
   * Defaults to 10.
   */
  readonly maxDeploymentsCount: number;

  /**
   * `AZURE_ENABLE_VMS_AGENT_POOLS`. Manages AKS VMs pools, and requires the next two keys. Off by
   * default.
   */
  readonly enableVMsAgentPool: boolean;
  /** `CLUSTER_NAME`. The AKS cluster. */
  readonly clusterName?: string;
  /** `ARM_CLUSTER_RESOURCE_GROUP`. The resource group of the cluster itself. */
  readonly clusterResourceGroup?: string;

  /**
   * `ENABLE_BACKOFF`. Lets the next four keys set how a throttled or unavailable read is retried.
   * Off by default: it is then retried after about 0.5, 1 and 2 seconds, and the `BACKOFF_`
   * variables are ignored. Either way, a `Retry-After` of up to 10 seconds replaces the pause, and
   * a longer one is reported as `throttled`.
   */
  readonly cloudProviderBackoff: boolean;
  /** `BACKOFF_RETRIES`. Defaults to 6. With backoff on, 0 is refused. */
  readonly cloudProviderBackoffRetries: number;
  /** `BACKOFF_EXPONENT`. Each pause is this many times the last. Defaults to 1.5. */
  readonly cloudProviderBackoffExponent: number;
  /** `BACKOFF_DURATION`. The first pause. Defaults to 5. */
  readonly cloudProviderBackoffDuration: number;
  /** `BACKOFF_JITTER`. Each pause is lengthened at random by up to this share. Defaults to 1. */
  readonly cloudProviderBackoffJitter: number;

  /**
   * This and the next six limit one client each. A missing number comes from the top level, but the
   * flag does not: without its own `cloudProviderRateLimit: true`, that client is unlimited.
   */
  readonly virtualMachineScaleSetRateLimit?: RateLimitConfig;
  readonly virtualMachineRateLimit?: RateLimitConfig;
  readonly diskRateLimit?: RateLimitConfig;
  readonly interfaceRateLimit?: RateLimitConfig;
  readonly storageAccountRateLimit?: RateLimitConfig;
  readonly deploymentRateLimit?: RateLimitConfig;
  readonly kubernetesServiceRateLimit?: RateLimitConfig;

  /** Not a key: names the keys and variables that have no effect. The provider raises each as a `warning`. */
  readonly warnings?: readonly string[];
}

/** `azure.json` as written. Where a key has two spellings and both are set, the older one wins. */
export interface AzureConfigInput extends Partial<{
  [
    K in keyof Omit<
      AzureConfig,
      'subscriptionId' | 'resourceGroup' | 'cloud' | 'vmType' | 'authMethod'
    >
  ]: AzureConfig[K] | undefined;
}> {
  readonly subscriptionId: string;
  readonly resourceGroup: string;
  readonly cloud?: string | undefined;
  readonly vmType?: string | undefined;
  readonly authMethod?: string | undefined;
  /** The older spelling of `useFederatedWorkloadIdentityExtension`. */
  readonly useWorkloadIdentityExtension?: boolean | undefined;
  /** The older spelling of `vmssCacheTTLInSeconds`. */
  readonly vmssCacheTTL?: number | undefined;
  /** The older spelling of `vmssVirtualMachinesCacheTTLInSeconds`. */
  readonly vmssVmsCacheTTL?: number | undefined;
  /** The older spelling of `enableVmssFlexNodes`. */
  readonly enableVmssFlex?: boolean | undefined;
}

export interface AzureConfigSource {
  /**
   * `azure.json`: JSON or YAML of up to 10 MiB, in UTF-8 or UTF-16. Absent, only the variables are
   * read.
   */
  readonly path?: string | undefined;
  /** Beats the file. Defaults to `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /**
   * Its `parameters` are read if `vmType` is `standard` and no `deploymentParameters` are set.
   * Defaults to aks-engine's `/var/lib/azure/azuredeploy.parameters.json`.
   */
  readonly deploymentParametersPath?: string | undefined;
  /** Asked if no subscription is set. Loading never queries instance metadata by itself. */
  readonly findSubscriptionId?: (() => Promise<string>) | undefined;
}
