import { type CallOptions, CloudError, type NodeRef } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import { Call, ignoring } from '../call.js';
import type { Context } from '../context.js';
import { instanceOrOurs } from '../instances/lookup.js';
import { attachmentLimitOf, DEFAULT_MAX_EBS_VOLUMES } from './attachment-limit.js';
import { Attachments } from './attachments.js';
import { createVolume, type VolumeRequest } from './create-volume.js';
import { findVolume, requireVolume, volumeIdOf } from './records.js';

/**
 * EBS volumes, named `aws://<zone>/vol-…` or `vol-…`. A node that is empty or absent means ours. A
 * volume in another region is refused.
 *
 * To wait for a change, a call reads the volume up to 13 times: first a second apart, and over 24
 * minutes in all. Use `signal` to wait less.
 */
export interface Volumes {
  /** Resolves with the volume's name once it is available. */
  create(request: VolumeRequest, options?: CallOptions): Promise<string>;
  /**
   * `false` if there is no such volume.
   *
   * @throws CloudError `not-a-member` unless the cluster owns it, `conflict` if it is attached.
   */
  delete(name: string, options?: CallOptions): Promise<boolean>;
  /**
   * Resolves with the device once the volume is attached. Safe to repeat, and to run at once. It
   * refuses `readOnly`, another zone, a volume that is attached elsewhere, and a full instance.
   *
   * Devices are `/dev/xvdaa` to `/dev/xvddx`, starting at `/dev/xvdba`. The least recently used
   * comes first, by an order kept in memory, because a name that is reused soon can leave a volume
   * attaching for good. When all 102 are taken, `/dev/xvdz` down to `/dev/xvdb` follow. With the
   * root, that makes EC2's highest limit of 128. Nitro guests see NVMe names instead.
   */
  attach(
    name: string,
    node?: NodeRef,
    options?: CallOptions & { readOnly?: boolean | undefined },
  ): Promise<string>;
  /**
   * Resolves with the device that the volume had, or `undefined` if it was not on this node. Safe
   * to repeat. It refuses a root volume.
   */
  detach(name: string, node?: NodeRef, options?: CallOptions): Promise<string | undefined>;
  /** `topology.kubernetes.io/zone` and `…/region`, for a PersistentVolume. */
  labels(name: string, options?: CallOptions): Promise<Record<string, string>>;
  /** How many volumes the node can hold, its root volume included. */
  attachmentLimit(node?: NodeRef, options?: CallOptions): Promise<number>;
}

async function deleteVolume(call: Call, { cluster }: Context, id: string): Promise<boolean> {
  const volume = await findVolume(call, id);
  if (!volume) return false;
  if (!cluster.owns(volume.tags)) {
    const why = `it is not tagged as owned by cluster ${quote(cluster.id)}`;
    throw new CloudError('not-a-member', `will not delete ${id}: ${why}`);
  }
  if (volume.state === 'deleting' || volume.state === 'deleted') return false;
  await call
    .write('ec2', 'DeleteVolume', { VolumeId: id })
    .catch(ignoring('InvalidVolume.NotFound'));
  return true;
}

export function createVolumes(context: Context): Volumes {
  const attachments = new Attachments(context);
  const idOf = (name: string) => volumeIdOf(name, context.region);
  const named = (node: NodeRef | undefined) => (node === '' ? undefined : node);

  return {
    create: (request, options) =>
      Call.run(context, options, (call) => createVolume(call, context, request)),
    delete: (name, options) =>
      Call.run(context, options, (call) => deleteVolume(call, context, idOf(name))),
    attach: (name, node, options) =>
      Call.run(context, options, (call) => {
        if (options?.readOnly)
          throw new CloudError('unsupported', 'EBS cannot attach read-only: mount it so instead');
        return attachments.attach(call, idOf(name), named(node));
      }),
    detach: (name, node, options) =>
      Call.run(context, options, (call) => attachments.detach(call, idOf(name), named(node))),
    labels: (name, options) =>
      Call.run(context, options, async (call) => ({
        'topology.kubernetes.io/zone': (await requireVolume(call, idOf(name))).zone,
        'topology.kubernetes.io/region': context.region,
      })),
    attachmentLimit: (node, options) =>
      Call.run(context, options, async (call) => {
        const instance = await instanceOrOurs(call, context, named(node));
        return attachmentLimitOf(instance) ?? DEFAULT_MAX_EBS_VOLUMES;
      }),
  };
}
