import type { MachineNews } from '../spi/snapshot.js';
import {
  type Change,
  type Env,
  type GroupModel,
  withMembers,
  withNodes,
  withReads,
} from './group.js';
import { shownNotice, withNews } from './notices.js';

/** Takes in one of the cloud's events. Reads stay the truth, so it changes no state or size. */
export function hear(before: GroupModel, news: MachineNews, now: number, env: Env): Change {
  const due = withReads(before, { due: true });
  const key = env.machineKey(news.providerId) ?? '';
  const member = before.members.get(key);
  if (!member || !news.notice) return { model: due };

  const { notice: known, ...rest } = member.instance;
  const notices = withNews(member.notices ?? {}, news, rest.createdAt);
  const notice = before.reading.machines.get(key)?.notice ?? shownNotice(notices, now);
  const instance = notice ? { ...rest, notice } : rest;
  const model = withNodes(withMembers(due, [key], (it) => ({ ...it, instance, notices })));
  const isNews = notice && (notice.kind !== known?.kind || notice.at !== known.at);
  return {
    model,
    events: isNews ? [{ type: 'instance-notice', groupId: env.groupId, instance }] : [],
  };
}
