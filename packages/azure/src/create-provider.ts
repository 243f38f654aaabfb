import type { TokenCredential } from '@azure/core-auth';
import {
  CloudError,
  type CloudProvider,
  createProvider,
  type Driver,
  type ProviderOptions,
  systemClock,
} from '@nodegroups/core';
import { assertNumber, safeEmitter } from '@nodegroups/core/driver';
import { Arm } from './arm/arm.js';
import type { AzureClientOptions, AzureClients } from './arm/clients.js';
import { AzureCatalogue } from './catalogue/azure-catalogue.js';
import type { AzureConfigInput } from './config/config.js';
import type { AzureNodeGroup } from './group-source.js';
import { allowProbes } from './probe.js';
import { PermissionCheck } from './permissions/check.js';
import { ProviderIds } from './provider-id.js';
import type { AzureAutoprovisioning } from './scale-set/new-scale-set.js';
import type { Services } from './services.js';
import { SPOT_LABELS } from './template/aks.js';
import { AZURE_GPU } from './template/labels.js';

export interface AzureProviderOptions extends ProviderOptions {
  /** The keys of `azure.json`, or what `loadAzureConfig` returns. */
  config: AzureConfigInput;
  /** Replaces the one that `config` describes. */
  credential?: TokenCredential | undefined;
  /** Goes to every SDK client, and every other request. */
  clientOptions?: AzureClientOptions | undefined;
  clients?: { [K in keyof AzureClients]?: AzureClients[K] | undefined } | undefined;
  /** The longest that Azure's reads are taken to trail its writes. Defaults to 10 seconds. */
  readLagMs?: number | undefined;
  /** Asks Azure what the identity may do, and makes each right that it lacks a group's warning from the start. */
  checkPermissions?: boolean | undefined;
  /** Gives the provider `newNodeGroup`. */
  autoprovisioning?: AzureAutoprovisioning | undefined;
}

const DEFAULT_READ_LAG_MS = 10_000;

/** `null` is how JSON, and many callers, leave an option out. */
function withoutNulls(options: AzureProviderOptions): AzureProviderOptions {
  const given = Object.entries({ ...options }).filter(([, value]) => value !== null);
  return Object.fromEntries(given) as Partial<AzureProviderOptions> as AzureProviderOptions;
}

async function connect(options: AzureProviderOptions): Promise<Services> {
  const { credential, clients, clock = systemClock, readLagMs = DEFAULT_READ_LAG_MS } = options;
  assertNumber('readLagMs', readLagMs, 'an integer of 0 or more');
  // The SDK would take anything else for its options, and drop ours: the transport, and no retries.
  if (credential !== undefined && typeof credential.getToken !== 'function')
    throw new CloudError('invalid-argument', 'credential must be a TokenCredential, with getToken');
  // On first use, so that importing the package does not load zod.
  const { resolveAzureConfig } = await import('./config/resolve-config.js');
  const { azureEnvironment } = await import('./config/environment.js');
  const config = resolveAzureConfig(options.config, {
    hasCredential: credential !== undefined || clients?.compute !== undefined,
  });
  const emit = safeEmitter(options.onEvent);
  for (const message of config.warnings ?? []) emit({ type: 'warning', message });
  const environment = await azureEnvironment(config);
  const arm = new Arm({ ...options, config, environment }, { ...options, clock });
  // Before any timed call, so that a bad certificate is reported as what it is.
  await arm.sdk.compute();
  const { Details } = await import('./details.js');
  const warned = new Set<string>();
  const warn = (message: string): void => {
    if (!warned.has(message)) emit({ type: 'warning', message });
    warned.add(message);
  };
  return {
    warn,
    details: new Details({ arm, config, clock, warn }),
    config,
    environment,
    arm,
    clock,
    readLagMs,
    catalogue: new AzureCatalogue(arm, config, clock),
    permissions: options.checkPermissions
      ? new PermissionCheck(arm, config, clock, emit)
      : undefined,
  };
}

/**
 * Scale sets, agent pools or AKS VMs pools as node groups. It resolves after the first refresh, and
 * rejects if that cannot list them.
 */
export async function createAzureProvider(
  options: AzureProviderOptions,
): Promise<CloudProvider<AzureNodeGroup>> {
  const given = withoutNulls(options);
  const services = await connect(given);
  // On first use, as the SDK is: the drivers are half of the package's files.
  const { groupSource, UNSETTLED_TTL_MS } = await import('./group-source.js');
  const source = await groupSource(services, given);
  const ids = new ProviderIds(services.config);

  const driver: Driver<AzureNodeGroup> = {
    name: 'azure',
    ownsCalls: true,
    judgesEffects: true,
    groupNamesIgnoreCase: true,
    readLagMs: services.readLagMs,
    unsettledTtlMs: UNSETTLED_TTL_MS,
    get listTtlMs() {
      return source.listTtlMs;
    },
    list(call) {
      services.details.forgetOld();
      return source.list(call);
    },
    readEvent: async (event) => (await import('./events.js')).readEvent(event),
    checkSpec: source.checkSpec,
    newGroup: source.newGroup,
    machineKey: (providerId) => ids.keyOf(providerId),
    groupNameOf: (providerId) => ids.scaleSetOf(providerId),
    gpu: AZURE_GPU,
    pricing: {
      hourlyPrice: (query, { signal }) => services.catalogue.hourlyPrice(query, signal),
      spotLabels: SPOT_LABELS,
    },
    machineTypes: ({ signal }) => services.catalogue.machineTypes(signal),
    close: () => services.arm.close(),
  };
  const provider = await createProvider(driver, given);
  allowProbes(provider, services, given);
  return provider;
}
