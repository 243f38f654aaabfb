// All that differs between the clouds. `settings` are for our server, any `peerSettings` for Go's,
// `connect` is for the library, and `listWithSdk` gives each machine's id without it.
import { createRequire } from 'node:module';
import { devNull } from 'node:os';
import { gceSignIn } from '../test/rigs/gce-sign-in.mjs';

const AZURE_ACCOUNT = {
  subscriptionId: '00000000-0000-4000-8000-000000000000',
  resourceGroup: 'benchmark',
  location: 'eastus',
};
const AZURE_TENANT = 'simulated-tenant';
const AZURE_PRINCIPAL = { clientId: 'benchmark', secret: 'simulated', managedIdentity: 'system' };
const AWS_REGION = 'us-east-1';
const GCE_ACCOUNT = { project: 'simulated', zones: ['us-central1-a'] };

const DAY_MS = 86_400_000;
const CONDITIONS = { pageSize: 100, operationMs: 15_000 };

/** Every endpoint is the simulation's. Without the subscription, Go would ask instance metadata. */
function azureSettings({ url, writeFile }, signIn, env = {}) {
  const endpoint = `${url}/`;
  const environment = {
    name: 'AzureStackCloud',
    resourceManagerEndpoint: endpoint,
    activeDirectoryEndpoint: endpoint,
    serviceManagementEndpoint: endpoint,
    tokenAudience: endpoint,
    storageEndpointSuffix: 'storage.invalid',
  };
  const config = {
    ...AZURE_ACCOUNT,
    ...signIn,
    cloud: 'AzureStackCloud',
    tenantId: AZURE_TENANT,
    // Otherwise the older API versions of Azure Stack would be used.
    disableAzureStackCloud: true,
  };
  return {
    configFile: writeFile('azure.json', JSON.stringify(config)),
    env: {
      ...env,
      AZURE_AUTHORITY_HOST: endpoint,
      AZURE_ENVIRONMENT_FILEPATH: writeFile('environment.json', JSON.stringify(environment)),
    },
  };
}

const awsVariables = ({ url }) => ({
  AWS_ENDPOINT_URL: url,
  AWS_REGION,
  AWS_ACCESS_KEY_ID: 'simulated',
  AWS_SECRET_ACCESS_KEY: 'simulated',
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_CONFIG_FILE: devNull,
  AWS_SHARED_CREDENTIALS_FILE: devNull,
});

const awsClientConfig = (endpoint) => ({
  region: AWS_REGION,
  endpoint,
  credentials: { accessKeyId: 'simulated', secretAccessKey: 'simulated' },
});

export const CLOUDS = {
  azure: {
    sdk: '@azure/arm-compute',
    async *listWithSdk(url) {
      const { ClientSecretCredential } = await import('@azure/identity');
      const { connectCompute } = await import('../packages/azure/dist/arm/compute.js');
      const { clientId, secret } = AZURE_PRINCIPAL;
      const { subscriptionId, resourceGroup } = AZURE_ACCOUNT;
      const credential = new ClientSecretCredential(AZURE_TENANT, clientId, secret, {
        authorityHost: url,
        disableInstanceDiscovery: true,
      });
      const { virtualMachineScaleSets: sets, virtualMachineScaleSetVMs: vms } = connectCompute(
        credential,
        subscriptionId,
        { endpoint: url, credentials: { scopes: [`${url}/.default`] } },
      );
      for await (const { name } of sets.list(resourceGroup))
        for await (const { id } of vms.list(resourceGroup, name, { expand: 'instanceView' }))
          yield id;
    },
    stockOutCode: 'ZonalAllocationFailed',
    simulate({ FakeAzure }, { groups, groupSize, ...settings }) {
      const limits = { retryAfterSeconds: 10, throttling: false };
      const azure = new FakeAzure({ ...AZURE_ACCOUNT, ...CONDITIONS, ...limits, ...settings });
      azure.catalogue.addPrincipal(AZURE_PRINCIPAL);
      for (const name of groups) azure.addScaleSet({ name, capacity: groupSize });
      return azure;
    },
    settings: (simulation) =>
      azureSettings(simulation, {
        aadClientId: AZURE_PRINCIPAL.clientId,
        aadClientSecret: AZURE_PRINCIPAL.secret,
      }),
    // With a secret, Go would ask the public cloud about the authority. Without both variables, it
    // would ask instance metadata for its token.
    peerSettings: (simulation) =>
      azureSettings(
        simulation,
        { useManagedIdentityExtension: true },
        { IDENTITY_ENDPOINT: `${simulation.url}/msi/token`, IDENTITY_HEADER: 'simulated' },
      ),
    async connect(url, options) {
      const { createAzureProvider } = await import('../packages/azure/dist/index.js');
      const token = { token: 'simulated', expiresOnTimestamp: Date.now() + DAY_MS };
      return createAzureProvider({
        config: { ...AZURE_ACCOUNT, resourceManagerEndpoint: url },
        credential: { getToken: async () => token },
        ...options,
      });
    },
  },
  aws: {
    sdk: '@aws-sdk/client-auto-scaling',
    async *listWithSdk(endpoint) {
      const sdk = await import('@aws-sdk/client-auto-scaling');
      const client = new sdk.AutoScalingClient(awsClientConfig(endpoint));
      for await (const page of sdk.paginateDescribeAutoScalingGroups({ client }, {}))
        for (const { Instances } of page.AutoScalingGroups)
          yield* Instances.map(({ InstanceId }) => InstanceId);
    },
    stockOutCode: 'InsufficientInstanceCapacity',
    simulate({ FakeAws }, { groups, groupSize, ...settings }) {
      const aws = new FakeAws({ ...CONDITIONS, ...settings });
      aws.catalogue.setVCpuQuota('standard', 'on-demand', 1_000_000);
      for (const name of groups)
        aws.addAutoScalingGroup({ name, desiredCapacity: groupSize, maxSize: 1000 });
      return aws;
    },
    settings: (simulation) => ({ env: awsVariables(simulation) }),
    /** Go heeds `AWS_ENDPOINT_URL` only for its list of instance types. */
    peerSettings(simulation) {
      const overrides = ['autoscaling', 'ec2', 'eks'].flatMap((service) => [
        `[ServiceOverride "${service}"]`,
        `Service = ${service}`,
        `Region = ${AWS_REGION}`,
        `URL = ${simulation.url}`,
        `SigningRegion = ${AWS_REGION}`,
      ]);
      return {
        configFile: simulation.writeFile('aws.conf', `${overrides.join('\n')}\n`),
        env: awsVariables(simulation),
      };
    },
    async connect(endpoint, options) {
      const { createAwsProvider } = await import('../packages/aws/dist/index.js');
      return createAwsProvider({ clientConfig: awsClientConfig(endpoint), ...options });
    },
  },
  gce: {
    sdk: 'google-auth-library',
    async *listWithSdk(url) {
      const require = createRequire(new URL('../packages/gce/', import.meta.url));
      const auth = new (require('google-auth-library').GoogleAuth)();
      const { project, zones } = GCE_ACCOUNT;
      const groups = `${url}/compute/v1/projects/${project}/zones/${zones[0]}/instanceGroupManagers`;
      const ask = async (target, method) =>
        (await fetch(target, { method, headers: await auth.getRequestHeaders() })).json();
      for (let query = ''; query !== undefined;) {
        const { items, nextPageToken: pageToken } = await ask(`${groups}?${query}`, 'GET');
        for (const { name } of items) {
          const { managedInstances } = await ask(`${groups}/${name}/listManagedInstances`, 'POST');
          yield* managedInstances.map(({ instance }) => instance);
        }
        query = pageToken && new URLSearchParams({ pageToken }).toString();
      }
    },
    stockOutCode: 'ZONE_RESOURCE_POOL_EXHAUSTED',
    simulate({ FakeGce }, { groups, groupSize, ...settings }) {
      const gce = new FakeGce({ ...CONDITIONS, ...settings });
      for (const name of groups) gce.addManagedInstanceGroup({ name, targetSize: groupSize });
      return gce;
    },
    settings: ({ url, writeFile }) => gceSignIn(url, writeFile),
    async connect(endpoint, options) {
      const { createGceProvider } = await import('../packages/gce/dist/index.js');
      const auth = { getRequestHeaders: async () => ({ authorization: 'Bearer simulated' }) };
      return createGceProvider({ ...GCE_ACCOUNT, endpoint, auth, ...options });
    },
  },
};
