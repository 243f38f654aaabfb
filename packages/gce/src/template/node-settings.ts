// What a machine's metadata says of the Node that it will be.
import { parseQuantity } from '@nodegroups/core';
import { isRecord, quote, readTemplateTags, type TemplateTags } from '@nodegroups/core/driver';
import { textOf } from '../calls/shapes.js';
import { type NodeMetadata, type Pairs, pairsOf, type Variable } from './node-metadata.js';

const RESOURCE_LABEL = 'clusterautoscaler-nodetemplate-resources.';

/** A quantity, or a share of the capacity. */
export interface Threshold {
  readonly bytes?: number;
  readonly share?: number;
}

export interface NodeSettings extends TemplateTags {
  readonly os: 'linux' | 'windows';
  readonly distribution: string;
  readonly arch: string | undefined;
  readonly maxPods: number | undefined;
  readonly reserved: { cores: number; memoryBytes: number; diskBytes: number };
  readonly eviction: { memory: Threshold; disk: Threshold };
  /** How many local SSDs hold the pods' ephemeral storage. */
  readonly localSsds: number;
  readonly ignoresBootDisk: boolean;
}

type Range = readonly [fits: (amount: number) => boolean, expected: string];
const AMOUNT: Range = [(it) => it >= 0, 'a quantity of 0 or more'];
const COUNT: Range = [(it) => it >= 0 && Number.isInteger(it), 'an integer of 0 or more'];
const PERCENTAGE: Range = [(it) => it >= 0 && it <= 100, 'a percentage from 0 to 100'];

function amountOf(value: unknown): number {
  try {
    return parseQuantity(textOf(value) ?? '');
  } catch {
    return NaN;
  }
}

/** Core checks labels, taints, resources and options, in the form of tags. */
function readLists(lists: Record<'labels' | 'taints' | 'resources' | 'options', Pairs>) {
  const tags = new Map<string, string>();
  for (const [key, value] of lists.labels) {
    tags.set(`label/${key}`, value);
    if (key.startsWith(RESOURCE_LABEL))
      tags.set(`resources/${key.slice(RESOURCE_LABEL.length)}`, value);
  }
  for (const [name, rest] of lists.taints) {
    // A taint may have no value: `key:NoSchedule`.
    const [key, value] = rest === '' ? name.split(/(?=:)/) : [name, rest];
    tags.set(`taint/${key}`, [tags.get(`taint/${key}`), value].filter(Boolean).join());
  }
  for (const [key, value] of lists.resources) tags.set(`resources/${key}`, value);
  for (const [key, value] of lists.options) tags.set(`autoscaling-options/${key}`, value);
  return readTemplateTags(Object.fromEntries(tags), { prefix: '', separator: '/' });
}

/** A later one's item replaces an earlier one's whole, as a group's own metadata does its template's. */
export function toNodeSettings(...layers: readonly (NodeMetadata | undefined)[]): NodeSettings {
  const { env, kubelet, labels } = layers.reduce<NodeMetadata>(
    (all, it) => ({ ...all, ...it }),
    {},
  );
  const warnings = [env?.warning, kubelet?.warning].flatMap((it) => it ?? []);
  const own = env?.variables ?? {};
  const table = (list: string | undefined, inKubelet: unknown) =>
    new Map(list === undefined && isRecord(inKubelet) ? Object.entries(inKubelet) : pairsOf(list));

  const ignore = (name: string, value: unknown, expected: string): undefined =>
    void warnings.push(`its ${name} is ignored: ${quote(value)} is not ${expected}`);
  function quantity(name: string, value: unknown, [fits, expected] = AMOUNT): number | undefined {
    if (value === undefined) return undefined;
    const amount = amountOf(value);
    return fits(amount) ? amount : ignore(name, value, expected);
  }
  function oneOf<T extends string>(name: Variable, choices: readonly T[]): T | undefined {
    const value = own[name];
    if (!value) return undefined;
    return choices.find((it) => it === value) ?? ignore(name, value, choices.join(' or '));
  }
  const reserved = table(own.kube_reserved, kubelet?.kubeReserved);
  const reserve = (name: string) => quantity(`reserved ${name}`, reserved.get(name)) ?? 0;
  const evictions = table(
    // The kubelet's own flag has `memory.available<1Gi`.
    own.evictionHard?.replaceAll('<', '='),
    kubelet?.evictionHard,
  );
  function threshold(signal: string, otherwise: Threshold): Threshold {
    const text = textOf(evictions.get(signal));
    const isShare = text?.endsWith('%');
    const amount = quantity(signal, text?.replace(/%$/, ''), isShare ? PERCENTAGE : AMOUNT);
    if (amount === undefined) return otherwise;
    return isShare ? { share: amount / 100 } : { bytes: amount };
  }

  const lists = readLists({
    labels: pairsOf(own.node_labels ?? labels),
    taints: pairsOf(own.node_taints),
    resources: pairsOf(own.extended_resources),
    options: pairsOf(own.autoscaling_options),
  });
  warnings.push(...lists.warnings.map((it) => it.replace(/^tag/, "kube-env's")));
  const ssdCount = 'ephemeral_storage_local_ssd_count';
  return {
    ...lists,
    os: oneOf('os', ['linux', 'windows']) ?? 'linux',
    distribution: own.os_distribution?.replace(/_containerd$/, '') || 'cos',
    arch: oneOf('arch', ['amd64', 'arm64']),
    // To the kubelet, 0 means its default.
    maxPods: quantity('maxPods', env?.maxPods ?? kubelet?.maxPods, COUNT) || undefined,
    reserved: {
      cores: reserve('cpu'),
      memoryBytes: reserve('memory'),
      diskBytes: reserve('ephemeral-storage'),
    },
    eviction: {
      memory: threshold('memory.available', { bytes: 100 * 2 ** 20 }),
      disk: threshold('nodefs.available', { share: 0.1 }),
    },
    localSsds: quantity(ssdCount, own[ssdCount], COUNT) ?? 0,
    ignoresBootDisk: own.BLOCK_EPH_STORAGE_BOOT_DISK === 'true',
    warnings,
  };
}
