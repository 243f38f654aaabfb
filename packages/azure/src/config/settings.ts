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
  cloudProviderRateLimit: { read: flag, variables: ['CLOUD_PROVIDER_RATE_LIMIT'] },
  cloudProviderRateLimitQPS: { read: positive, variables: ['RATE_LIMIT_READ_QPS'] },
  cloudProviderRateLimitBucket: { read: positiveCount, variables: ['RATE_LIMIT_READ_BUCKETS'] },
  cloudProviderRateLimitQPSWrite: { read: positive, variables: ['RATE_LIMIT_WRITE_QPS'] },
  cloudProviderRateLimitBucketWrite: {
    read: positiveCount,
    variables: ['RATE_LIMIT_WRITE_BUCKETS'],
  },
};

/** Every key of `azure.json` that is read, with its variables. */
export const SETTINGS: Settings<Omit<AzureConfig, 'warnings'>> = {
  cloud: {
    read: oneOf(
      ['AzurePublicCloud', 'AzureUSGovernmentCloud', 'AzureChinaCloud', 'AzureStackCloud'],
      // As the Azure CLI names them.
      { AzureCloud: 'AzurePublicCloud', AzureUSGovernment: 'AzureUSGovernmentCloud' },
    ),
    variables: ['ARM_CLOUD'],
  },
  environmentFilePath: { read: text, variables: ['AZURE_ENVIRONMENT_FILEPATH'] },
  resourceManagerEndpoint: { read: endpoint },
  authorityHost: { read: endpoint, variables: ['AZURE_AUTHORITY_HOST'] },
  apiVersions: {
    keys: {
      compute: { read: apiVersion },
      disks: { read: apiVersion },
      skus: { read: apiVersion },
      network: { read: apiVersion },
      resources: { read: apiVersion },
      storage: { read: apiVersion },
      blobs: { read: apiVersion },
      containerService: { read: apiVersion },
    },
  },
  location: { read: location, variables: ['LOCATION'] },
  subscriptionId: { read: resourceName, variables: ['ARM_SUBSCRIPTION_ID'] },
  resourceGroup: { read: resourceName, variables: ['ARM_RESOURCE_GROUP'] },
  vmType: { read: oneOf(['vmss', 'standard'], { vmssflex: 'vmss' }), variables: ['ARM_VM_TYPE'] },

  authMethod: { read: oneOf(['principal', 'cli']) },
  tenantId: { read: text, variables: ['AZURE_TENANT_ID', 'ARM_TENANT_ID'] },
  aadClientId: { read: text, variables: ['AZURE_CLIENT_ID', 'ARM_CLIENT_ID'] },
  aadClientSecret: { read: secret, variables: ['ARM_CLIENT_SECRET'] },
  aadClientCertPath: { read: text, variables: ['ARM_CLIENT_CERT_PATH'] },
  aadClientCertPassword: { read: secret, variables: ['ARM_CLIENT_CERT_PASSWORD'] },
  useManagedIdentityExtension: { read: flag, variables: ['ARM_USE_MANAGED_IDENTITY_EXTENSION'] },
  userAssignedIdentityID: { read: text, variables: ['ARM_USER_ASSIGNED_IDENTITY_ID'] },
  useFederatedWorkloadIdentityExtension: {
    read: flag,
    olderKey: 'useWorkloadIdentityExtension',
    variables: [
      'ARM_USE_WORKLOAD_IDENTITY_EXTENSION',
      'ARM_USE_FEDERATED_WORKLOAD_IDENTITY_EXTENSION',
    ],
  },
  aadFederatedTokenFile: { read: text, variables: ['AZURE_FEDERATED_TOKEN_FILE'] },

  vmssCacheTTLInSeconds: {
    read: positive,
    olderKey: 'vmssCacheTTL',
    variables: ['AZURE_VMSS_CACHE_TTL', 'AZURE_VMSS_CACHE_TTL_IN_SECONDS'],
  },
  vmssVirtualMachinesCacheTTLInSeconds: {
    read: positive,
    olderKey: 'vmssVmsCacheTTL',
    variables: ['AZURE_VMSS_VMS_CACHE_TTL', 'AZURE_VMSS_VMS_CACHE_TTL_IN_SECONDS'],
  },
  vmssVmsCacheJitter: { read: amount, variables: ['AZURE_VMSS_VMS_CACHE_JITTER'] },
  getVmssSizeRefreshPeriod: { read: positive, variables: ['AZURE_GET_VMSS_SIZE_REFRESH_PERIOD'] },

  enableVmssFlexNodes: {
    read: flag,
    olderKey: 'enableVmssFlex',
    variables: ['AZURE_ENABLE_VMSS_FLEX', 'AZURE_ENABLE_VMSS_FLEX_NODES'],
  },
  enableForceDelete: { read: flag, variables: ['AZURE_ENABLE_FORCE_DELETE'] },
  enableDynamicInstanceList: { read: flag, variables: ['AZURE_ENABLE_DYNAMIC_INSTANCE_LIST'] },
  enableVMSSEtag: { read: flag, variables: ['AZURE_ENABLE_VMSS_ETAG'] },
  enableFastDeleteOnFailedProvisioning: {
    read: flag,
    variables: ['AZURE_ENABLE_FAST_DELETE_ON_FAILED_PROVISIONING'],
  },
  enableDetailedCSEMessage: { read: flag, variables: ['AZURE_ENABLE_DETAILED_CSE_MESSAGE'] },
  enableLabelPredictionsOnTemplate: {
    read: flag,
    variables: ['AZURE_ENABLE_LABEL_PREDICTIONS_ON_TEMPLATE'],
  },
  strictCacheUpdates: { read: flag, variables: ['AZURE_STRICT_CACHE_UPDATES'] },
  maxPods: { read: positiveCount, variables: ['AZURE_MAX_PODS'] },
  overlayMaxPods: { read: positiveCount, variables: ['AZURE_OVERLAY_MAX_PODS'] },

  deployment: { read: resourceName, variables: ['ARM_DEPLOYMENT'] },
  deploymentParameters: { read: record },
  maxDeploymentsCount: { read: positiveCount, variables: ['AZURE_MAX_DEPLOYMENT_COUNT'] },

  enableVMsAgentPool: { read: flag, variables: ['AZURE_ENABLE_VMS_AGENT_POOLS'] },
  clusterName: { read: text, variables: ['CLUSTER_NAME'] },
  clusterResourceGroup: { read: resourceName, variables: ['ARM_CLUSTER_RESOURCE_GROUP'] },

  cloudProviderBackoff: { read: flag, variables: ['ENABLE_BACKOFF'] },
  cloudProviderBackoffRetries: { read: count, variables: ['BACKOFF_RETRIES'] },
  cloudProviderBackoffExponent: { read: positive, variables: ['BACKOFF_EXPONENT'] },
  cloudProviderBackoffDuration: { read: positive, variables: ['BACKOFF_DURATION'] },
  cloudProviderBackoffJitter: { read: amount, variables: ['BACKOFF_JITTER'] },

  ...RATE_LIMIT,
  virtualMachineScaleSetRateLimit: { keys: RATE_LIMIT },
  virtualMachineRateLimit: { keys: RATE_LIMIT },
  diskRateLimit: { keys: RATE_LIMIT },
  interfaceRateLimit: { keys: RATE_LIMIT },
  storageAccountRateLimit: { keys: RATE_LIMIT },
  deploymentRateLimit: { keys: RATE_LIMIT },
  kubernetesServiceRateLimit: { keys: RATE_LIMIT },
};
