/** A token bucket for reads and another for writes. */
export interface RateLimitConfig {
  readonly cloudProviderRateLimit?: boolean;
  readonly cloudProviderRateLimitQPS?: number;
  readonly cloudProviderRateLimitBucket?: number;
  readonly cloudProviderRateLimitQPSWrite?: number;
  readonly cloudProviderRateLimitBucketWrite?: number;
}

/** The `api-version` to send to each of Azure's services, such as `2020-06-01`. */
export interface AzureApiVersions {
  /** Scale sets, VMs and quotas. */
  readonly compute?: string;
  readonly disks?: string;
  readonly skus?: string;
  readonly network?: string;
  /** Resource groups, deployments and tags. */
  readonly resources?: string;
  readonly storage?: string;
  /** The Blob service's `x-ms-version`. */
  readonly blobs?: string;
  readonly containerService?: string;
}

/** `azure.json`, checked, with its defaults filled in and one name for each key. Times are seconds. */
export interface AzureConfig extends Required<RateLimitConfig> {
  readonly cloud:
    'AzurePublicCloud' | 'AzureUSGovernmentCloud' | 'AzureChinaCloud' | 'AzureStackCloud';
  /** The JSON file that gives the addresses of an `AzureStackCloud`. */
  readonly environmentFilePath?: string;
  /** Replaces the cloud's address for Azure Resource Manager. */
  readonly resourceManagerEndpoint?: string;
  /** Replaces the cloud's address for signing in. */
  readonly authorityHost?: string;
  /** Replace the versions that the cloud gets by default. */
  readonly apiVersions?: AzureApiVersions;
  /** In ARM's short form, such as `eastus2`. */
  readonly location?: string;
  readonly subscriptionId: string;
  readonly resourceGroup: string;
  /** `vmss` for scale sets and VMs pools, `standard` for agent pools. */
  readonly vmType: 'vmss' | 'standard';

  readonly authMethod: 'principal' | 'cli';
  readonly tenantId?: string;
  readonly aadClientId?: string;
  readonly aadClientSecret?: string;
  /** A PEM or PFX file with the certificate and its private key. */
  readonly aadClientCertPath?: string;
  readonly aadClientCertPassword?: string;
  readonly useManagedIdentityExtension: boolean;
  /** A client id or a resource id. Absent, the system-assigned identity is used. */
  readonly userAssignedIdentityID?: string;
  readonly useFederatedWorkloadIdentityExtension: boolean;
  readonly aadFederatedTokenFile?: string;

  /** How long the list of scale sets serves. */
  readonly vmssCacheTTLInSeconds: number;
  /** How long a set's list of VMs serves. Absent, an unchanged set is seldom listed again. */
  readonly vmssVirtualMachinesCacheTTLInSeconds?: number;
  /** The most that is cut at random from that time. */
  readonly vmssVmsCacheJitter: number;
  /** How long a spot set's size serves. */
  readonly getVmssSizeRefreshPeriod?: number;

  readonly enableVmssFlexNodes: boolean;
  readonly enableForceDelete: boolean;
  readonly enableDynamicInstanceList: boolean;
  readonly enableVMSSEtag: boolean;
  readonly enableFastDeleteOnFailedProvisioning: boolean;
  readonly enableDetailedCSEMessage: boolean;
  readonly enableLabelPredictionsOnTemplate: boolean;
  readonly strictCacheUpdates: boolean;
  /** The pods that a template's node can hold, unless its tags, its model or its pool say otherwise. */
  readonly maxPods: number;
  /** The same on Azure CNI Overlay. Defaults to `maxPods` if that is given, else to AKS's 250. */
  readonly overlayMaxPods?: number;

  /** The ARM deployment that made the agent pools. */
  readonly deployment?: string;
  readonly deploymentParameters?: Readonly<Record<string, unknown>>;
  readonly maxDeploymentsCount: number;

  readonly enableVMsAgentPool: boolean;
  readonly clusterName?: string;
  readonly clusterResourceGroup?: string;

  readonly cloudProviderBackoff: boolean;
  readonly cloudProviderBackoffRetries: number;
  readonly cloudProviderBackoffExponent: number;
  readonly cloudProviderBackoffDuration: number;
  readonly cloudProviderBackoffJitter: number;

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
  /** `azure.json`, as JSON or YAML. Absent, only the variables are read. */
  readonly path?: string | undefined;
  /** Beats the file. Defaults to `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /** Read if `vmType` is `standard` and no `deploymentParameters` are set. Defaults to aks-engine's file. */
  readonly deploymentParametersPath?: string | undefined;
  /** Asked if no subscription is set: the place to query instance metadata. */
  readonly findSubscriptionId?: (() => Promise<string>) | undefined;
}
