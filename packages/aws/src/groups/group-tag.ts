// The tags in which a group holds what a later process must know. Instances never get them.
import { toCloudError } from '@nodegroups/core/driver';
import type { SendOptions } from '../calls/aws-api.js';
import type { AutoScaling } from './auto-scaling.js';
import { tagOf, type Tags } from './tags.js';

/** Stands in for no tag, where IAM does not let the tag be deleted. */
const LIFTED = 'lifted';

export function readGroupTag(tags: Tags, key: string): string | undefined {
  const value = tagOf(tags, key);
  return value === LIFTED ? undefined : value;
}

/** With no value, it removes the tag. */
export async function writeGroupTag(
  autoScaling: AutoScaling,
  { name, key, value }: { name: string; key: string; value: string | undefined },
  options: SendOptions,
): Promise<void> {
  const tag = { ResourceId: name, ResourceType: 'auto-scaling-group', Key: key };
  if (value === undefined) {
    try {
      await autoScaling.send('DeleteTags', { Tags: [tag] }, options);
      return;
    } catch (thrown) {
      if (toCloudError(thrown).code !== 'permission-denied') throw thrown;
    }
  }
  const Tags = [{ ...tag, Value: value ?? LIFTED, PropagateAtLaunch: false }];
  await autoScaling.send('CreateOrUpdateTags', { Tags }, options);
}
