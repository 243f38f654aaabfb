import { randomUUID } from 'node:crypto';
import { CloudError } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import * as z from 'zod';
import { required } from '../../calls/errors.js';
import type { Call } from '../call.js';
import { tagFault, toTagList } from '../cluster-tags.js';
import type { Context } from '../context.js';
import { volumeName, waitForVolume } from './records.js';

/** An EBS volume to make, which is tagged as the cluster's own. An unknown field is refused. */
export interface VolumeRequest {
  sizeGiB: number;
  /** Defaults to ours. */
  zone?: string | undefined;
  /** Defaults to `gp3`. */
  type?: 'gp2' | 'gp3' | 'io1' | 'io2' | 'sc1' | 'st1' | 'standard' | undefined;
  iops?: number | undefined;
  throughputMiBps?: number | undefined;
  encrypted?: boolean | undefined;
  /** Implies `encrypted`. */
  kmsKeyId?: string | undefined;
  tags?: Readonly<Record<string, string>> | undefined;
  /** Give the same one again, and a repeated request returns the volume that the first one made. */
  clientToken?: string | undefined;
}

const requestSchema = z.strictObject({
  sizeGiB: z.int().min(1).max(65_536),
  zone: z.string().min(1).optional(),
  type: z.enum(['gp2', 'gp3', 'io1', 'io2', 'sc1', 'st1', 'standard']).optional(),
  iops: z.int().positive().optional(),
  throughputMiBps: z.int().positive().optional(),
  encrypted: z.boolean().optional(),
  kmsKeyId: z.string().min(1).optional(),
  tags: z.record(z.string(), z.string()).optional(),
  clientToken: z.string().min(1).max(64).optional(),
});

function faultIn(request: VolumeRequest): string | undefined {
  const [issue] = requestSchema.safeParse(request).error?.issues ?? [];
  if (issue) return [...issue.path, issue.message].join(': ');
  if (request.kmsKeyId && request.encrypted === false) return 'kmsKeyId needs encryption';
  return Object.entries(request.tags ?? {})
    .map(([key, value]) => tagFault(key, value))
    .find(Boolean);
}

export async function createVolume(
  call: Call,
  { cluster, here }: Context,
  request: VolumeRequest,
): Promise<string> {
  const fault = faultIn(request);
  if (fault) throw new CloudError('invalid-argument', `cannot create the volume: ${fault}`);

  const tags = new Map([...Object.entries(request.tags ?? {}), ...cluster.tags]);
  const { VolumeId } = await call.write('ec2', 'CreateVolume', {
    AvailabilityZone: request.zone ?? (await here.zone(call)),
    Size: request.sizeGiB,
    VolumeType: request.type ?? 'gp3',
    Iops: request.iops,
    Throughput: request.throughputMiBps,
    Encrypted: request.kmsKeyId ? true : request.encrypted,
    KmsKeyId: request.kmsKeyId,
    TagSpecifications: [{ ResourceType: 'volume', Tags: toTagList(tags) }],
    // The SDK would make a new token for each of our retries, and so a new volume.
    ClientToken: request.clientToken ?? randomUUID(),
  });

  const id = required(VolumeId, "the new volume's id");
  const volume = await waitForVolume(call, id, 'available', ({ state }) => {
    if (state === 'available' || state === 'in-use') return true;
    if (state === 'creating') return false;
    throw new CloudError('unknown', `its state is ${quote(state)}`);
  });
  return volumeName(volume);
}
