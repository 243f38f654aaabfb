import { quote } from '@nodegroups/core/driver';
import type { AzureApiVersions, AzureConfig } from './config.js';
import {
  type Faults,
  fromKeys,
  invalidSettings,
  readKeysFile,
  readSettings,
  type Settings,
} from './read-settings.js';
import { endpoint, text } from './values.js';

/** One cloud's addresses. None ends with a slash. */
interface Addresses {
  readonly resourceManagerEndpoint: string;
  readonly authorityHost: string;
  /** What a token for Azure Resource Manager is asked for. */
  readonly scope: string;
  /** What follows `{account}.blob.` in a blob's host. */
  readonly storageSuffix: string;
}

export interface AzureEnvironment extends Addresses {
  /** A service that is left out gets the version that its call was written for. */
  readonly apiVersions: AzureApiVersions;
}

/** These clouds get each version later than the public one, and an SDK's is the newest. */
const SOVEREIGN_VERSIONS = {
  compute: '2024-07-01',
  disks: '2023-04-02',
  network: '2023-05-01',
  resources: '2021-04-01',
  storage: '2023-05-01',
};

const API_VERSIONS: Record<AzureConfig['cloud'], AzureApiVersions> = {
  AzurePublicCloud: {},
  AzureUSGovernmentCloud: SOVEREIGN_VERSIONS,
  AzureChinaCloud: { ...SOVEREIGN_VERSIONS, compute: '2025-04-01' },
  // Azure Stack Hub's profile 2020-09-01-hybrid.
  AzureStackCloud: {
    compute: '2020-06-01',
    disks: '2019-07-01',
    skus: '2019-04-01',
    network: '2018-11-01',
    resources: '2019-10-01',
    storage: '2019-06-01',
    blobs: '2019-02-02',
  },
};

function cloud(management: string, login: string, storage: string): Addresses {
  return {
    resourceManagerEndpoint: `https://management.${management}`,
    authorityHost: `https://login.${login}`,
    scope: `https://management.${management}/.default`,
    storageSuffix: `core.${storage}`,
  };
}

const CLOUDS = {
  AzurePublicCloud: cloud('azure.com', 'microsoftonline.com', 'windows.net'),
  AzureUSGovernmentCloud: cloud('usgovcloudapi.net', 'microsoftonline.us', 'usgovcloudapi.net'),
  AzureChinaCloud: cloud('chinacloudapi.cn', 'chinacloudapi.cn', 'chinacloudapi.cn'),
};

interface StackFile {
  readonly resourceManagerEndpoint: string;
  readonly activeDirectoryEndpoint: string;
  readonly tokenAudience: string;
  readonly storageEndpointSuffix: string;
}

const STACK_FILE: Settings<StackFile> = {
  resourceManagerEndpoint: { schema: endpoint },
  activeDirectoryEndpoint: { schema: endpoint },
  tokenAudience: { schema: text },
  storageEndpointSuffix: { schema: text },
};

async function readStackEnvironment(path: string): Promise<Addresses> {
  const faults: Faults = new Map();
  const file = await readKeysFile(path, { scalarsAsText: true });
  const given = readSettings(STACK_FILE, fromKeys(file), faults);
  const required = (key: keyof StackFile): string => {
    if (given[key] === undefined && !faults.has(key)) faults.set(key, `${key} is required`);
    return given[key] ?? '';
  };
  const environment = {
    resourceManagerEndpoint: required('resourceManagerEndpoint'),
    authorityHost: required('activeDirectoryEndpoint'),
    scope: `${required('tokenAudience').replace(/\/$/, '')}/.default`,
    storageSuffix: required('storageEndpointSuffix'),
  };
  if (faults.size > 0) throw invalidSettings(`the Azure Stack environment ${quote(path)}`, faults);
  return environment;
}

/** The addresses and API versions of the configured cloud. Only Azure Stack reads a file. */
export async function azureEnvironment(config: AzureConfig): Promise<AzureEnvironment> {
  const known =
    config.cloud === 'AzureStackCloud'
      ? await readStackEnvironment(config.environmentFilePath ?? '')
      : CLOUDS[config.cloud];
  return {
    ...known,
    apiVersions: { ...API_VERSIONS[config.cloud], ...config.apiVersions },
    resourceManagerEndpoint: config.resourceManagerEndpoint ?? known.resourceManagerEndpoint,
    authorityHost: config.authorityHost ?? known.authorityHost,
  };
}
