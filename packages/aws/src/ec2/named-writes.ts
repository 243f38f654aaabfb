// The writes that name instances. Each is safe to repeat, and moves no target.
import type { ErrorCode, Machine } from '@nodegroups/core';
import { reviseError, toCloudError, WriteTally } from '@nodegroups/core/driver';
import type { SendOptions } from '../calls/aws-api.js';
import { chunksOf } from '../chunks.js';
import { instanceIdsOf, isHopeless } from '../groups/batches.js';
import type { Ec2Context } from './context.js';

const LARGEST_BATCH = 500;
/** Failures that a smaller batch would meet as well. */
const NOT_ABOUT_ONE = new Set<ErrorCode>([
  'throttled',
  'unavailable',
  'timeout',
  'aborted',
  'permission-denied',
]);

type Send = (ids: string[], options: SendOptions) => Promise<unknown>;

/** One instance can spoil a batch, or the part of it in its zone, so a refused batch is halved. */
async function sendToAll(
  { clock, readLagMs }: Ec2Context,
  machines: readonly Machine[],
  options: SendOptions,
  send: Send,
): Promise<void> {
  const tally = new WriteTally();
  const knownAt = clock.now() + readLagMs;
  const sendTo = async (batch: readonly Machine[], mayBeReached = false): Promise<void> => {
    const sentAt = clock.now();
    try {
      await send(instanceIdsOf(batch), { ...options, kind: 'repeatable-write', hasOwnRate: true });
      return tally.reach(batch);
    } catch (thrown) {
      const error = toCloudError(thrown, 'unknown');
      const isInDoubt = mayBeReached || error.effect !== 'none';
      if (NOT_ABOUT_ONE.has(error.code))
        return tally.fail(isInDoubt ? reviseError(error, { effect: 'unknown' }) : error);
      // An id that a read has shown may still be too new for a write.
      if (error.code === 'not-found' && sentAt < knownAt) {
        await clock.sleep(Math.max(0, knownAt - clock.now()), options.signal).catch(() => {});
        return sendTo(batch, isInDoubt);
      }
      if (batch.length === 1)
        return error.code === 'not-found' ? tally.reach(batch) : tally.fail(error);
      for (const half of chunksOf(batch, Math.ceil(batch.length / 2))) await sendTo(half, true);
    }
  };
  for (const batch of chunksOf(machines, LARGEST_BATCH))
    if (!isHopeless(tally)) await sendTo(batch);
  tally.conclude();
}

export const changeState = (
  context: Ec2Context,
  action: 'TerminateInstances' | 'StopInstances' | 'StartInstances',
  machines: readonly Machine[],
  options: SendOptions,
): Promise<void> =>
  sendToAll(context, machines, options, (InstanceIds, sending) =>
    context.api.send('ec2', action, { InstanceIds }, sending),
  );

/** With no value, it removes the tag. */
export const writeTag = (
  context: Ec2Context,
  Key: string,
  Value: string | undefined,
  machines: readonly Machine[],
  options: SendOptions,
): Promise<void> =>
  sendToAll(context, machines, options, (Resources, sending) => {
    const action = Value === undefined ? 'DeleteTags' : 'CreateTags';
    return context.api.send('ec2', action, { Resources, Tags: [{ Key, Value }] }, sending);
  });
