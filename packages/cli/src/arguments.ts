// Checks for commander. What a parser throws follows its own "argument '…' is invalid."
import { parseDuration } from '@nodegroups/core';
import { type Command, InvalidArgumentError } from 'commander';
import { misuse } from './mistake.js';

export function wholeNumber(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, such as 3.');
}

export function positiveNumber(text: string): number {
  if (wholeNumber(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give 1 or more.');
}

export function share(text: string): number {
  if (/^(0|0?\.\d+)$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a share from 0 to below 1, such as 0.05.');
}

export function durationMs(text: string): number {
  try {
    const ms = parseDuration(text);
    if (ms > 0) return ms;
  } catch {
    // One message serves both faults.
  }
  throw new InvalidArgumentError('Give a duration above zero, such as 90s, 10m or 1h30m.');
}

export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** With an empty variable, `--cloud-config $FILE --dry-run` would lose its `--dry-run`. */
export function refuseSwallowedFlags(command: Command | null): void {
  if (!command) return;
  for (const option of command.options) {
    const values: unknown[] = [command.getOptionValue(option.attributeName())].flat();
    if (values.some((value) => typeof value === 'string' && value.startsWith('--')))
      throw misuse(`${option.long} needs a value, and is followed by another flag`);
  }
  refuseSwallowedFlags(command.parent);
}

export interface Address {
  readonly host: string;
  readonly port: number;
}

/** As in Go, `:8086` means every interface. */
export function address(text: string): Address {
  const [, ipv6, name, port] = /^(?:\[([\da-f:.]+)\]|([\w.-]*)):(\d{1,5})$/i.exec(text) ?? [];
  if (port === undefined || Number(port) > 65_535)
    throw new InvalidArgumentError('Give HOST:PORT, such as 127.0.0.1:8086.');
  return { host: ipv6 ?? (name || '0.0.0.0'), port: Number(port) };
}

export function formatAddress({ host, port }: Address): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}
