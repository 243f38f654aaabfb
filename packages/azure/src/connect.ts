// What both providers start from.
import type { TokenCredential } from '@azure/core-auth';
import { CloudError, type Driver, type ProviderOptions, systemClock } from '@nodegroups/core';
import { assertNumber, safeEmitter } from '@nodegroups/core/driver';
import { Arm } from './arm/arm.js';
import type { AzureClientOptions, AzureClients } from './arm/clients.js';
import { AzureCatalogue } from './catalogue/azure-catalogue.js';
import type { AzureConfigInput } from './config/config.js';
import { PermissionCheck } from './permissions/check.js';
import { ProviderIds } from './provider-id.js';
import type { Services } from './services.js';
import { SPOT_LABELS } from './template/aks.js';
import { AZURE_GPU } from './template/labels.js';

export interface AzureConnectionOptions extends ProviderOptions {
  /** The keys of `azure.json`, or what `loadAzureConfig` returns. */
  config: AzureConfigInput;
  /** Replaces the one that `config` describes. */
  credential?: TokenCredential | undefined;
  /** Goes to every SDK client, and every other request. */
  clientOptions?: AzureClientOptions | undefined;
  clients?: { [K in keyof AzureClients]?: AzureClients[K] | undefined } | undefined;
  /** The longest that Azure's reads are taken to trail its writes. Defaults to 10 seconds. */
  readLagMs?: number | undefined;
  /**
   * Asks Azure what the identity may do, and makes each right that it lacks a group's warning from
   * the start. It looks for the rights to grow, to delete, and to see every VM and failure, but not
   * for `join/action` or deny assignments. That is one call for the resource group, and one for the
   * cluster of VMs pools. If the resource group lacks a right, up to four scale sets are asked
   * about too, and again after 10 minutes or more. If a call fails or takes over 3 seconds, the
   * provider starts with a `warning` event.
   */
  checkPermissions?: boolean | undefined;
}

const DEFAULT_READ_LAG_MS = 10_000;

/** How long a read of a group that is launching or deleting serves, unless its operation ends sooner. */
export const UNSETTLED_TTL_MS = 15_000;

/** `null` is how JSON, and many callers, leave an option out. */
export function withoutNulls<T extends object>(options: T): T {
  return Object.fromEntries(
    Object.entries({ ...options }).filter(([, value]) => value !== null),
  ) as T;
}

export async function connect(options: AzureConnectionOptions): Promise<Services> {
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

/** The part of a driver that is the same for every kind of group. */
export function commonDriver(services: Services) {
  const ids = new ProviderIds(services.config);
  return {
    name: 'azure',
    ownsCalls: true,
    judgesEffects: true,
    groupNamesIgnoreCase: true,
    readLagMs: services.readLagMs,
    unsettledTtlMs: UNSETTLED_TTL_MS,
    machineKey: (providerId) => ids.keyOf(providerId),
    readEvent: async (event) => (await import('./events.js')).readEvent(event),
    gpu: AZURE_GPU,
    pricing: {
      hourlyPrice: (query, { signal }) => services.catalogue.hourlyPrice(query, signal),
      spotLabels: SPOT_LABELS,
    },
    machineTypes: ({ signal }) => services.catalogue.machineTypes(signal),
    close: () => services.arm.close(),
  } satisfies Partial<Driver>;
}
