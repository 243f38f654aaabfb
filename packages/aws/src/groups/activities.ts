// A group's scaling activities: AWS's history of its launches and terminations, kept for six weeks.
import type { Activity } from '@aws-sdk/client-auto-scaling';
import { collectPages } from '@nodegroups/core/driver';
import type { SendOptions } from '../calls/aws-api.js';
import { required, unlessRefused } from '../calls/errors.js';
import { instanceIdOf } from '../provider-id.js';
import type { AutoScaling } from './auto-scaling.js';
import type { GroupDescription } from './description.js';

/** A full page. AWS may send a shorter one although more follow. */
const ENOUGH_RECENT = 100;
const MOST_SEARCHED = 2000;
/** AWS filters by when an activity began, and a lifecycle hook can hold one for 48 hours. */
const LONGEST_ACTIVITY_MS = 49 * 3_600_000;

export const instanceIdIn = ({ Description = '' }: Activity): string | undefined =>
  /: (i-[0-9a-f]+)/.exec(Description)?.[1];

export const isLaunch = ({ Description = '' }: Activity): boolean =>
  Description.startsWith('Launching') && !/^[^:.]* into warm pool/.test(Description);

/** A launch that follows a resize has that resize in its cause. */
export const isReplacement = (activity: Activity): boolean =>
  isLaunch(activity) && activity.Cause?.includes('changing the desired capacity') === false;

export const isTermination = ({ Description = '' }: Activity): boolean =>
  Description.startsWith('Terminating');

export const hasFailed = ({ StatusCode }: Activity): boolean =>
  StatusCode === 'Failed' || StatusCode === 'Cancelled';

interface Search {
  readonly name: string;
  readonly since?: number;
  readonly isEnough: (found: readonly Activity[]) => boolean;
}

/** Unfinished activities come first, then the newest. */
function search(
  autoScaling: AutoScaling,
  { name, since, isEnough }: Search,
  options: SendOptions,
): Promise<Activity[]> {
  const Filters =
    since === undefined
      ? undefined
      : [{ Name: 'StartTimeLowerBound', Values: [new Date(since).toISOString()] }];
  const found: Activity[] = [];
  return collectPages('the list of activities', async (NextToken) => {
    const page = await autoScaling.send(
      'DescribeScalingActivities',
      { AutoScalingGroupName: name, Filters, NextToken },
      { ...options, groupId: name },
    );
    const items = required(page.Activities, 'the list of activities');
    found.push(...items);
    return { items, next: isEnough(found) ? undefined : page.NextToken };
  });
}

/** All that a description may not show yet, and a page at least. More is not worth a call each refresh. */
export function recentActivities(
  autoScaling: AutoScaling,
  { name, readAt }: Pick<GroupDescription, 'name' | 'readAt'>,
  options: SendOptions,
): Promise<Activity[]> {
  const isOld = ({ StartTime, EndTime }: Activity): boolean =>
    EndTime !== undefined && Number(StartTime) < readAt - autoScaling.readLagMs;
  const isEnough = (found: readonly Activity[]): boolean =>
    found.length >= ENOUGH_RECENT && found.some(isOld);
  return search(autoScaling, { name, since: readAt - LONGEST_ACTIVITY_MS, isEnough }, options);
}

/** The instances that were launched or attached, or began to leave, since then. */
export async function instancesMovedSince(
  autoScaling: AutoScaling,
  { name }: GroupDescription,
  since: number,
  options: SendOptions,
): Promise<Set<string>> {
  const query = { name, since, isEnough: () => false };
  const activities = await search(autoScaling, query, options).catch(unlessRefused);
  return new Set(activities?.flatMap((it) => instanceIdIn(it) ?? []));
}

/** Those of the provider ids that this group terminated. A detached instance may live on in another. */
export async function terminatedAmong(
  autoScaling: AutoScaling,
  name: string,
  ids: readonly string[],
  options: SendOptions,
): Promise<string[]> {
  const terminatedIn = (activities: readonly Activity[]): string[] => {
    const ended = activities.filter((it) => isTermination(it) && !hasFailed(it));
    const instanceIds = new Set(ended.flatMap((it) => instanceIdIn(it) ?? []));
    return ids.filter((id) => instanceIds.has(instanceIdOf(id) ?? ''));
  };
  // A roll that is called again names all that it has replaced, with a launch and a termination each.
  const most = MOST_SEARCHED + 2 * (ids.length - 1);
  const isEnough = (found: readonly Activity[]): boolean =>
    found.length >= most || terminatedIn(found).length === ids.length;
  const activities = await search(autoScaling, { name, isEnough }, options).catch(unlessRefused);
  return terminatedIn(activities ?? []);
}
