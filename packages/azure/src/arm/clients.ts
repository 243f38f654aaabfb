import type {
  ComputeManagementClient,
  ComputeManagementClientOptionalParams,
} from '@azure/arm-compute';
import type { ResourceManagementClient } from '@azure/arm-resources';
import type {
  Deployment,
  DeploymentExportResult,
  DeploymentExtended,
} from '@azure/arm-resourcesdeployments';

/** What every Azure SDK client takes: `httpClient`, `proxyOptions`, `tlsOptions`, `additionalPolicies`… */
export type AzureClientOptions = Omit<ComputeManagementClientOptionalParams, 'cloudSetting'>;

export interface SdkCallOptions {
  abortSignal?: AbortSignal;
}

/** A list, as the SDKs return one. */
export interface SdkPages<T> {
  byPage(settings?: {
    continuationToken?: string;
  }): AsyncIterator<T[] & { continuationToken?: string | undefined }>;
}

/** A write, as the SDKs return one. Awaiting it would wait for the whole operation. */
export interface SdkPoller {
  submitted(): Promise<void>;
}

/** The part of the SDK's `DeploymentsClient` that agent pools use. `DeploymentsClientMock` fits it too. */
export interface DeploymentsClientLike {
  readonly deployments: {
    listByResourceGroup(
      resourceGroup: string,
      options?: SdkCallOptions,
    ): SdkPages<DeploymentExtended>;
    exportTemplate(
      resourceGroup: string,
      name: string,
      options?: SdkCallOptions,
    ): Promise<DeploymentExportResult>;
    createOrUpdate(
      resourceGroup: string,
      name: string,
      deployment: Deployment,
      options?: SdkCallOptions,
    ): SdkPoller;
    delete(resourceGroup: string, name: string, options?: SdkCallOptions): SdkPoller;
  };
}

/**
 * Turn a client's own retries off (`retryOptions: { maxRetries: 0 }`): they would resend writes
 * blindly. It keeps its own API versions.
 */
export interface AzureClients {
  readonly compute: ComputeManagementClient;
  readonly resources: ResourceManagementClient;
  readonly deployments: DeploymentsClientLike;
}
