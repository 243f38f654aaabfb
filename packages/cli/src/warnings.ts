import type { ProviderEvent } from '@nodegroups/core';
import type { Terminal } from './output/terminal.js';

/** Prints, once each, the warnings that may concern a group, such as that of a missing right. */
export function warningsAbout(groupId: string, terminal: Terminal): (event: ProviderEvent) => void {
  const told = new Set<string>();
  return (event) => {
    if (event.type !== 'warning' || (event.groupId ?? groupId) !== groupId) return;
    if (!told.has(event.message)) terminal.warn(event.message);
    told.add(event.message);
  };
}
