import type { Taint } from '../api/kubernetes.js';
import type { AutoscalingOptions } from '../api/node-group.js';
import { assertNumber } from '../arguments.js';
import { CloudError, quote, toCloudError } from '../errors.js';
import { parseQuantity } from '../parse/quantity.js';
import { parseAutoscalingOption } from './autoscaling-options.js';
import { isValidLabel, isValidTaint } from './labels.js';

/** How a cloud spells Cluster Autoscaler's node-template tags. */
export interface TagScheme {
  /** Up to and with the separator before `label`, `taint`, `resources` or `autoscaling-options`. */
  readonly prefix: string;
  readonly separator: string;
  readonly ignoreCase?: boolean | undefined;
  /** For a cloud whose tag names cannot hold every character of a Kubernetes key. */
  readonly decodeKey?: ((encoded: string) => string) | undefined;
  readonly encodeKey?: ((key: string) => string) | undefined;
}

export interface TemplateTags {
  readonly labels: Readonly<Record<string, string>>;
  readonly taints: readonly Taint[];
  readonly resources: Readonly<Record<string, string>>;
  readonly options: AutoscalingOptions;
  /** One for each tag that was skipped. */
  readonly warnings: readonly string[];
}

const invalid = (message: string): CloudError => new CloudError('invalid-argument', message);

/** `value:Effect`, or several with commas, since one tag name cannot be used twice. */
function parseTaints(key: string, text: string): Taint[] {
  return text.split(',').map((item) => {
    const colon = item.lastIndexOf(':');
    const value = item.slice(0, Math.max(0, colon)).trim();
    const taint = { key, ...(value === '' ? {} : { value }), effect: item.slice(colon + 1).trim() };
    if (colon >= 0 && isValidTaint(taint)) return taint;
    throw invalid(
      `${quote(item)} is not value:NoSchedule, value:PreferNoSchedule or value:NoExecute`,
    );
  });
}

/** Reads the node-template tags. A bad one is skipped with a warning, and never stops the others. */
export function readTemplateTags(
  tags: Readonly<Record<string, string>>,
  scheme: TagScheme,
): TemplateTags {
  const fold = (text: string): string => (scheme.ignoreCase ? text.toLowerCase() : text);
  const labels = new Map<string, string>();
  const resources = new Map<string, string>();
  const taints: Taint[] = [];
  const options: AutoscalingOptions = {};
  const warnings: string[] = [];

  const read = (kind: string, key: string, value: string): void => {
    if (kind === 'autoscaling-options')
      return void Object.assign(options, parseAutoscalingOption(key, value));
    if (!['label', 'taint', 'resources'].includes(kind)) {
      throw invalid(`${quote(kind)} is not label, taint, resources or autoscaling-options`);
    }
    if (!isValidLabel(key, '')) throw invalid(`${quote(key)} is not a valid Kubernetes key`);
    if (kind === 'taint') return void taints.push(...parseTaints(key, value));
    if (kind === 'resources') {
      assertNumber('the quantity', parseQuantity(value), 'a number of 0 or more');
      return void resources.set(key, value);
    }
    if (!isValidLabel(key, value)) throw invalid(`${quote(value)} is not a valid label value`);
    labels.set(key, value);
  };

  for (const [name, value] of Object.entries(tags)) {
    if (!fold(name).startsWith(fold(scheme.prefix))) continue;
    const [kind = '', ...rest] = name.slice(scheme.prefix.length).split(scheme.separator);
    const encoded = rest.join(scheme.separator);
    try {
      read(fold(kind), scheme.decodeKey?.(encoded) ?? encoded, value.trim());
    } catch (error) {
      warnings.push(`tag ${quote(name)} is ignored: ${toCloudError(error).message}`);
    }
  }
  return {
    labels: Object.fromEntries(labels),
    resources: Object.fromEntries(resources),
    taints,
    options,
    warnings,
  };
}

/** The tags that `readTemplateTags` reads back as these labels and taints. */
export function writeTemplateTags(
  {
    labels = {},
    taints = [],
  }: { readonly [K in 'labels' | 'taints']?: TemplateTags[K] | undefined },
  scheme: TagScheme,
): Record<string, string> {
  const name = (kind: string, key: string): string =>
    `${scheme.prefix}${kind}${scheme.separator}${scheme.encodeKey?.(key) ?? key}`;
  const tags = new Map(Object.entries(labels).map(([key, value]) => [name('label', key), value]));
  for (const { key, value = '', effect } of taints) {
    const earlier = tags.get(name('taint', key));
    tags.set(name('taint', key), `${earlier === undefined ? '' : `${earlier},`}${value}:${effect}`);
  }
  return Object.fromEntries(tags);
}
