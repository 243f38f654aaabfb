import type { TagScheme } from '@nodegroups/core/driver';

export type Tags = Readonly<Record<string, string>>;

export const TEMPLATE_TAGS: TagScheme = {
  prefix: 'k8s.io/cluster-autoscaler/node-template/',
  separator: '/',
};

/** Marks a group that `create` made. */
export const OWNER_TAG = 'nodegroups-owner';
/** The minimum of such a group, which AWS's own would launch instances to meet. */
export const MIN_SIZE_TAG = 'nodegroups-min-size';
/** Says which instances the scale-in guard has protected, and since when. */
export const GUARD_TAG = 'nodegroups-scale-in-guard';

/** From a group or an instance, as the SDK gives it. */
export const tagsOf = ({ Tags = [] }: { Tags?: { Key?: string; Value?: string }[] }): Tags =>
  Object.fromEntries(Tags.map(({ Key = '', Value = '' }) => [Key, Value]));

export const tagOf = (tags: Tags, key: string): string | undefined =>
  Object.hasOwn(tags, key) ? tags[key] : undefined;

export interface ManagedNodeGroupName {
  readonly clusterName: string;
  readonly nodegroupName: string;
}

export function managedNodeGroupOf(tags: Tags): ManagedNodeGroupName | undefined {
  const clusterName = tagOf(tags, 'eks:cluster-name');
  const nodegroupName = tagOf(tags, 'eks:nodegroup-name');
  return clusterName && nodegroupName ? { clusterName, nodegroupName } : undefined;
}
