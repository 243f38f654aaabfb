import type { CloudProvider, NodeGroup } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import { misuse } from './mistake.js';

/** A GCE group that was discovered, or named by its URL, has that long URL as its id. */
const nameIn = (id: string): string | undefined =>
  /\/instanceGroup(?:Manager)?s\/([^/]+)\/?$/.exec(id)?.[1];

/** The group with this id, or else the only one whose URL has this name. */
export function findGroup(provider: CloudProvider, name: string): NodeGroup {
  // A group that cannot be read just now may be the one that is meant.
  const ids = [...provider.nodeGroups(), ...provider.skipped].map(({ id }) => id);
  const matches = ids.includes(name) ? [] : ids.filter((id) => nameIn(id) === name);
  if (matches.length < 2) return provider.nodeGroup(matches[0] ?? name);
  throw misuse(`${quote(name)} could be any of ${matches.join(', ')}: give the URL`);
}
