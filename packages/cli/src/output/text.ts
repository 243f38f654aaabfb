import type { Clock, Failure } from '@nodegroups/core';
import type { PhaseProgress } from '@nodegroups/metal';

/** Names, tags and messages come from others, and must neither break a line nor steer the terminal. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();
}

/** For a message that lists faults, one to a line: those after the first are indented. */
export function hanging(text: string, indent: number): string {
  return text
    .split('\n')
    .map(oneLine)
    .filter(Boolean)
    .join(`\n${' '.repeat(indent)}`);
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function describeFailure({ message, cloudCode }: Failure): string {
  return cloudCode === undefined || message.includes(cloudCode)
    ? message
    : `${cloudCode}: ${message}`;
}

export function describePhase({ machine, phase, status, detail }: PhaseProgress): string {
  if (status === 'working') return `${machine} ${phase}: ${detail ?? status}`;
  return `${machine} ${phase} ${status}${detail === undefined ? '' : `: ${detail}`}`;
}

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
] as const;

/** In the largest unit that it fills twice, as `90m` or `3d`. Clocks differ, so it is never negative. */
export function roughDuration(ms: number): string {
  const [unit, size] = UNITS.find(([, length]) => ms >= 2 * length) ?? ['s', 1000];
  return `${Math.max(0, Math.floor(ms / size))}${unit}`;
}

/** Returns the way to read the time since now, as `1:05`. */
export function stopwatch(clock: Clock): () => string {
  const startedAt = clock.now();
  return () => {
    const seconds = Math.floor((clock.now() - startedAt) / 1000);
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
  };
}
