import { type Bounds, CloudError } from '@nodegroups/core';
import { parseBounds, quote } from '@nodegroups/core/driver';

export interface Selector {
  readonly prefix: string;
  readonly pattern: RegExp;
  readonly bounds: Bounds;
}

const KEYS = ['namePrefix', 'min', 'max'];

/** As in Cluster Autoscaler, the prefix is a regular expression. It is matched here, and never sent. */
export function parseDiscoverySpec(spec: string): Selector {
  const source = `auto-discovery spec ${quote(spec)}`;
  const invalid = (why: string) => new CloudError('invalid-argument', `${source} ${why}`);
  const [, list = ''] = /^\s*mig:(.*)$/s.exec(spec) ?? [];
  const pairs = list.split(',').map((item) => item.split('=').map((part) => part.trim()));
  const values = new Map(pairs.map(([key = '', value]) => [key, value]));
  const [prefix, min = '0', max] = KEYS.map((key) => values.get(key));
  const isKnown = pairs.every(([key = '', ...rest]) => KEYS.includes(key) && rest.length === 1);
  if (!isKnown || values.size < pairs.length || !prefix || max === undefined)
    throw invalid('must have the form mig:namePrefix=workers,min=0,max=10');

  const bounds = parseBounds(source, min, max);
  if (bounds.maxSize < 1) throw invalid('must have a maximum of at least 1');
  try {
    return { prefix, bounds, pattern: new RegExp(`^(?:${prefix}).+$`) };
  } catch {
    throw invalid('has a prefix that is no regular expression');
  }
}
