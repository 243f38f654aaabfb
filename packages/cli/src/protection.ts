import type { Instance, NodeGroup } from '@nodegroups/core';
import { staying } from './node-status.js';

/**
 * Those of `machines` that are protected now. Where reads do not show that, only a delete asks the cloud,
 * so dry runs tell: a machine that is passed over does not lower the target.
 */
export async function protectedAmong(
  group: NodeGroup,
  machines: readonly Instance[],
  signal: AbortSignal | undefined,
): Promise<Instance[]> {
  const fallOf = async (some: readonly Instance[], unlessProtected: boolean): Promise<number> => {
    const ids = some.map(({ id }) => id);
    const options = { signal, unlessProtected, dryRun: true, force: true };
    const { from, to } = await group.deleteNodes(ids, options);
    return from - to;
  };
  const isShown = (machine: Instance): boolean => staying(group, [machine])[0]?.protected === true;
  const search = async (some: readonly Instance[]): Promise<Instance[]> => {
    const fall = await fallOf(some, true);
    const rest = some.filter((machine) => !isShown(machine));
    const shown = some.filter((machine) => !rest.includes(machine));
    if (fall >= rest.length || fall >= (await fallOf(rest, false))) return shown;
    if (rest.length === 1) return [...some];
    const half = Math.ceil(rest.length / 2);
    return [...shown, ...(await search(rest.slice(0, half))), ...(await search(rest.slice(half)))];
  };
  return search(machines);
}
