/** How the simulated Azure behaves. A test may change these at any time, through `azure.settings`. */
export interface FakeAzureSettings {
  readonly subscriptionId: string;
  readonly resourceGroup: string;
  readonly location: string;
  pageSize: number;
  /** The round trip of each request. */
  latencyMs: number;
  /** How long a launch or a delete takes. */
  operationMs: number;
  /** How long after acceptance a new VM is first listed. */
  listingDelayMs: number;
  /** Sent with each unfinished operation; 0 sends none. */
  retryAfterSeconds: number;
  /** How far reads trail the truth, at most five minutes. */
  readLagMs: number;
  /** Which reads do: the groups' own records, the lists of their machines, or both. */
  laggingReads: 'all' | 'groups' | 'machines';
  /** Whether ARM's and Compute's request limits apply. */
  throttling: boolean;
  /** Whose API versions are served. The public cloud's by default. Azure Stack also sends no ETags. */
  cloud?: 'AzurePublicCloud' | 'AzureUSGovernmentCloud' | 'AzureChinaCloud' | 'AzureStackCloud';
  /** What Azure says the caller may do: by default, anything. A role holds everywhere, or `on` the resource of that name. */
  roles?: readonly { actions: readonly string[]; notActions?: readonly string[]; on?: string }[];

  // Each of these gives the unfavourable answer to a question that Azure's documents leave open.
  /** A scale set's `PATCH` goes through whatever its `If-Match` says. */
  patchIgnoresIfMatch?: boolean;
  /** Deleting or evicting a VM leaves its scale set's ETag as it was. */
  removalsKeepEtag?: boolean;
  /** AKS's `deleteMachines` leaves a VMs pool's count as it was. */
  deleteMachinesKeepsCount?: boolean;
  /** A list of VMs with their instance views has nothing else of their models. */
  expandedListLacksModels?: boolean;
  /** A Flexible set goes on naming the last member whose VM is gone. */
  flexibleListsGoneMembers?: boolean;
  /** A Flexible set honours a VM's protection, but no read shows it. */
  flexibleHidesProtection?: boolean;
  /** A change of a uniform set's tags turns each VM's `latestModelApplied` off. */
  tagsOutdateVms?: boolean;
  /** A VM that could not be allocated at its launch shows as deallocated, as one whose start failed does. */
  failedLaunchesAreDeallocated?: boolean;
  /** A VM's `PUT` goes through whatever its `If-None-Match` says. */
  putIgnoresIfNoneMatch?: boolean;
}

export const DEFAULT_SETTINGS: FakeAzureSettings = {
  subscriptionId: '00000000-0000-4000-8000-000000000000',
  resourceGroup: 'MC_Simulated',
  location: 'eastus',
  pageSize: 100,
  latencyMs: 0,
  operationMs: 15_000,
  listingDelayMs: 0,
  retryAfterSeconds: 10,
  readLagMs: 0,
  laggingReads: 'all',
  throttling: true,
};
