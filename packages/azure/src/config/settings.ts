import type { AzureConfig, RateLimitConfig } from './config.js';
import type { Settings } from './read-settings.js';
import {
  amount,
  apiVersion,
  count,
  endpoint,
  flag,
  location,
  oneOf,
  record,
  resourceName,
  secret,
  text,
  unlessZero,
} from './values.js';

const positive = unlessZero(amount);
const positiveCount = unlessZero(count);

const RATE_LIMIT: Settings<RateLimitConfig> = {
  cloudProviderRateLimit: { schema: flag, variables: ['CLOUD_PROVIDER_RATE_LIMIT'] },
  cloudProviderRateLimitQPS: { schema: positive, variables: ['RATE_LIMIT_READ_QPS'] },
  cloudProviderRateLimitBucket: { schema: positiveCount, variables: ['RATE_LIMIT_READ_BUCKETS'] },
  cloudProviderRateLimitQPSWrite: { schema: positive, variables: ['RATE_LIMIT_WRITE_QPS'] },
  cloudProviderRateLimitBucketWrite: {
    schema: positiveCount,
    variables: ['RATE_LIMIT_WRITE_BUCKETS'],
  },
};

/** Every key of `azure.json` that is read, with its variables. */
export const SETTINGS: Settings<Omit<AzureConfig, 'warnings'>> = {
  cloud: {
    schema: oneOf(
      ['AzurePublicCloud', 'AzureUSGovernmentCloud', 'AzureChinaCloud', 'AzureStackCloud'],
      // As the Azure CLI names them.
      { AzureCloud: 'AzurePublicCloud', AzureUSGovernment: 'AzureUSGovernmentCloud' },
    ),
    variables: ['ARM_CLOUD'],
  },
  environmentFilePath: { schema: text, variables: ['AZURE_ENVIRONMENT_FILEPATH'] },
  resourceManagerEndpoint: { schema: endpoint },
  authorityHost: { schema: endpoint, variables: ['AZURE_AUTHORITY_HOST'] },
  apiVersions: {
    keys: {
      compute: { schema: apiVersion },
      disks: { schema: apiVersion },
      skus: { schema: apiVersion },
      network: { schema: apiVersion },
      resources: { schema: apiVersion },
      storage: { schema: apiVersion },
      blobs: { schema: apiVersion },
      containerService: { schema: apiVersion },
    },
  },
  location: { schema: location, variables: ['LOCATION'] },
  subscriptionId: { schema: resourceName, variables: ['ARM_SUBSCRIPTION_ID'] },
  resourceGroup: { schema: resourceName, variables: ['ARM_RESOURCE_GROUP'] },
  vmType: { schema: oneOf(['vmss', 'standard'], { vmssflex: 'vmss' }), variables: ['ARM_VM_TYPE'] },

  authMethod: { schema: oneOf(['principal', 'cli']) },
  tenantId: { schema: text, variables: ['AZURE_TENANT_ID', 'ARM_TENANT_ID'] },
  aadClientId: { schema: text, variables: ['AZURE_CLIENT_ID', 'ARM_CLIENT_ID'] },
  aadClientSecret: { schema: secret, variables: ['ARM_CLIENT_SECRET'] },
  aadClientCertPath: { schema: text, variables: ['ARM_CLIENT_CERT_PATH'] },
  aadClientCertPassword: { schema: secret, variables: ['ARM_CLIENT_CERT_PASSWORD'] },
  useManagedIdentityExtension: { schema: flag, variables: ['ARM_USE_MANAGED_IDENTITY_EXTENSION'] },
  userAssignedIdentityID: { schema: text, variables: ['ARM_USER_ASSIGNED_IDENTITY_ID'] },
  useFederatedWorkloadIdentityExtension: {
    schema: flag,
    olderKey: 'useWorkloadIdentityExtension',
    variables: [
      'ARM_USE_WORKLOAD_IDENTITY_EXTENSION',
      'ARM_USE_FEDERATED_WORKLOAD_IDENTITY_EXTENSION',
    ],
  },
  aadFederatedTokenFile: { schema: text, variables: ['AZURE_FEDERATED_TOKEN_FILE'] },

  vmssCacheTTLInSeconds: {
    schema: positive,
    olderKey: 'vmssCacheTTL',
    variables: ['AZURE_VMSS_CACHE_TTL', 'AZURE_VMSS_CACHE_TTL_IN_SECONDS'],
  },
  vmssVirtualMachinesCacheTTLInSeconds: {
    schema: positive,
    olderKey: 'vmssVmsCacheTTL',
    variables: ['AZURE_VMSS_VMS_CACHE_TTL', 'AZURE_VMSS_VMS_CACHE_TTL_IN_SECONDS'],
  },
  vmssVmsCacheJitter: { schema: amount, variables: ['AZURE_VMSS_VMS_CACHE_JITTER'] },
  getVmssSizeRefreshPeriod: { schema: positive, variables: ['AZURE_GET_VMSS_SIZE_REFRESH_PERIOD'] },

  enableVmssFlexNodes: {
    schema: flag,
    olderKey: 'enableVmssFlex',
    variables: ['AZURE_ENABLE_VMSS_FLEX', 'AZURE_ENABLE_VMSS_FLEX_NODES'],
  },
  enableForceDelete: { schema: flag, variables: ['AZURE_ENABLE_FORCE_DELETE'] },
  enableDynamicInstanceList: { schema: flag, variables: ['AZURE_ENABLE_DYNAMIC_INSTANCE_LIST'] },
  enableVMSSEtag: { schema: flag, variables: ['AZURE_ENABLE_VMSS_ETAG'] },
  enableFastDeleteOnFailedProvisioning: {
    schema: flag,
    variables: ['AZURE_ENABLE_FAST_DELETE_ON_FAILED_PROVISIONING'],
  },
  enableDetailedCSEMessage: { schema: flag, variables: ['AZURE_ENABLE_DETAILED_CSE_MESSAGE'] },
  enableLabelPredictionsOnTemplate: {
    schema: flag,
    variables: ['AZURE_ENABLE_LABEL_PREDICTIONS_ON_TEMPLATE'],
  },
  strictCacheUpdates: { schema: flag, variables: ['AZURE_STRICT_CACHE_UPDATES'] },
  maxPods: { schema: positiveCount, variables: ['AZURE_MAX_PODS'] },
  overlayMaxPods: { schema: positiveCount, variables: ['AZURE_OVERLAY_MAX_PODS'] },

  deployment: { schema: resourceName, variables: ['ARM_DEPLOYMENT'] },
  deploymentParameters: { schema: record },
  maxDeploymentsCount: { schema: positiveCount, variables: ['AZURE_MAX_DEPLOYMENT_COUNT'] },

  enableVMsAgentPool: { schema: flag, variables: ['AZURE_ENABLE_VMS_AGENT_POOLS'] },
  clusterName: { schema: text, variables: ['CLUSTER_NAME'] },
  clusterResourceGroup: { schema: resourceName, variables: ['ARM_CLUSTER_RESOURCE_GROUP'] },

  cloudProviderBackoff: { schema: flag, variables: ['ENABLE_BACKOFF'] },
  cloudProviderBackoffRetries: { schema: count, variables: ['BACKOFF_RETRIES'] },
  cloudProviderBackoffExponent: { schema: positive, variables: ['BACKOFF_EXPONENT'] },
  cloudProviderBackoffDuration: { schema: positive, variables: ['BACKOFF_DURATION'] },
  cloudProviderBackoffJitter: { schema: amount, variables: ['BACKOFF_JITTER'] },

  ...RATE_LIMIT,
  virtualMachineScaleSetRateLimit: { keys: RATE_LIMIT },
  virtualMachineRateLimit: { keys: RATE_LIMIT },
  diskRateLimit: { keys: RATE_LIMIT },
  interfaceRateLimit: { keys: RATE_LIMIT },
  storageAccountRateLimit: { keys: RATE_LIMIT },
  deploymentRateLimit: { keys: RATE_LIMIT },
  kubernetesServiceRateLimit: { keys: RATE_LIMIT },
};
