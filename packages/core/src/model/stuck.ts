// Machines that stay `creating` or `deleting` far longer than any should, or that the cloud cannot bring back.
import type { Member } from './member.js';

const STUCK_AFTER_MINUTES = 30;
const IDS_IN_A_WARNING = 5;

const isStuck = ({ since }: Member, now: number): boolean =>
  since !== undefined && now - since >= STUCK_AFTER_MINUTES * 60_000;

/** Whether a forced delete is sent again. A removal older than this process may be of any age. */
export const mayDeleteAgain = (member: Member, now: number): boolean =>
  member.instance.state === 'deleting' && (member.foundDeleting === true || isStuck(member, now));

function naming(problem: string, members: readonly Member[]): string[] {
  if (members.length === 0) return [];
  const ids = members.slice(0, IDS_IN_A_WARNING).map(({ instance }) => instance.id);
  const more = members.length > ids.length ? ` and ${members.length - ids.length} more` : '';
  return [`${problem}: ${ids.join(', ')}${more}`];
}

export function stuckWarnings(members: ReadonlyMap<string, Member>, now: number): string[] {
  const troubled = [...members.values()].filter((member) => member.fault || isStuck(member, now));
  const stuckIn = (state: string, remedy: string): string[] =>
    naming(
      `a machine has been ${state} for over ${STUCK_AFTER_MINUTES} minutes (${remedy})`,
      troubled.filter(({ instance }) => instance.state === state),
    );
  const broken = troubled.filter(({ fault }) => fault);
  const { cloudCode, code } = broken[0]?.fault ?? {};
  return [
    ...stuckIn('creating', 'delete it'),
    ...stuckIn('deleting', 'a forced delete asks the cloud again'),
    ...naming(
      `the cloud fails to bring back a machine that has run (${cloudCode ?? code})`,
      broken,
    ),
  ];
}
