// The state file. Every later release must open this, and earlier ones drop a field that they do not
// know. So add only fields that may be lost, or else add a version.
import type { ErrorCode } from '@nodegroups/core';
import { z } from 'zod';

export const STATE_VERSION = 1;

/**
 * A phase with no condition is waiting. `blocked` failed before it changed anything, and `failed`
 * after; one that stays `started` was interrupted.
 */
const condition = z.enum(['started', 'done', 'skipped', 'blocked', 'failed']);

const failure = z.object({
  // Later releases may add codes.
  code: z.custom<ErrorCode>((code) => typeof code === 'string'),
  message: z.string(),
});

/** A group's hold on a machine, from the increase that asked for it until it is reset. */
const claim = z.object({
  group: z.string(),
  providerId: z.string(),
  nodeName: z.string(),
  status: z.enum(['joining', 'running', 'failed', 'leaving']),
  /** In ms since 1970. */
  createdAt: z.number().optional(),
});

const machine = z.object({
  conditions: z.record(z.string(), condition),
  /** Why a phase last failed here, and when, in ms since 1970. It outlives a claim. */
  failure: failure.extend({ phase: z.string(), at: z.number() }).optional(),
  claim: claim.optional(),
  /** The replacement of a leaving claim, for which no other machine was free. */
  successor: claim.optional(),
});

/** What is decided once, before the first certificate is made. */
const foundation = z.object({
  id: z.string(),
  /** The address of the machine that runs `kubeadm init`. */
  founder: z.string(),
  /** The exception: it follows the control plane through an upgrade. */
  kubernetesVersion: z.string(),
  endpoint: z.string(),
  clusterCIDR: z.string(),
  serviceCIDR: z.string(),
  certificateKey: z.string(),
});

export const stateSchema = z.object({
  version: z.literal(STATE_VERSION),
  cluster: z.string(),
  status: z.enum(['initializing', 'running']),
  foundation: foundation.optional(),
  /** Identifies the cluster: the SHA-256 of its certificate authority's public key. */
  caHash: z.string().optional(),
  kubeconfig: z.string().optional(),
  /** By address. */
  machines: z.record(z.ipv4(), machine),
  /** What `replaceNodes` has left on groups. */
  rolls: z.array(z.object({ group: z.string(), mark: z.string() })).optional(),
});

export type State = z.output<typeof stateSchema>;
type MachineRecord = z.output<typeof machine>;
export type Claim = z.output<typeof claim>;
export type Condition = z.output<typeof condition>;

export const isHalfDone = (phase: Condition | undefined): boolean =>
  phase === 'started' || phase === 'failed';

export const recordOf = (state: State, address: string): MachineRecord =>
  (state.machines[address] ??= { conditions: {} });
