// What is kept of a machine's metadata. `kube-env` also holds keys and tokens, so only the settings
// named here are kept, and no other part of it goes into a message.
import { isRecord } from '@nodegroups/core/driver';
import { textOf } from '../calls/shapes.js';

/** Those of `AUTOSCALER_ENV_VARS`. */
const VARIABLES = [
  'node_labels',
  'node_taints',
  'kube_reserved',
  'evictionHard',
  'extended_resources',
  'autoscaling_options',
  'os',
  'os_distribution',
  'arch',
  'ephemeral_storage_local_ssd_count',
  'BLOCK_EPH_STORAGE_BOOT_DISK',
] as const;
export type Variable = (typeof VARIABLES)[number];

/** One member for each item that the metadata has: `kube-env`, `kubelet-config` and `kube-labels`. */
export interface NodeMetadata {
  readonly env?: {
    readonly variables: Readonly<Partial<Record<Variable, string>>>;
    readonly maxPods: string | undefined;
    readonly warning: string | undefined;
  };
  readonly kubelet?: {
    readonly kubeReserved: unknown;
    readonly evictionHard: unknown;
    readonly maxPods: unknown;
    readonly warning: string | undefined;
  };
  readonly labels?: string;
}

export type Pairs = readonly (readonly [string, string])[];

export function pairsOf(list: string | undefined, separator = ','): Pairs {
  const items = (list ?? '').split(separator).filter((item) => item.trim() !== '');
  return items.map((item) => {
    const [key = '', ...value] = item.split('=');
    return [key.trim(), value.join('=').replace(/^[\s"']+|[\s"']+$/g, '')];
  });
}

async function readYaml(
  key: string,
  text: string,
): Promise<{ data: Record<string, unknown>; warning?: string }> {
  if (!text.trim()) return { data: {} };
  const { parse } = await import('yaml');
  try {
    const data: unknown = parse(text, { schema: 'failsafe', uniqueKeys: false, logLevel: 'error' });
    if (isRecord(data)) return { data };
  } catch {
    // The parser's message quotes the text.
  }
  return { data: {}, warning: `its ${key} is ignored: it is not a YAML map` };
}

async function readEnv(text: string): Promise<NodeMetadata['env']> {
  const { data, warning } = await readYaml('kube-env', text);
  const args = [data.KUBELET_TEST_ARGS, data.KUBELET_ARGS].map(textOf).join(' ');
  const flag = (name: string) =>
    new RegExp(`--${name}(?:=| +(?!-))["']?([^\\s"']+)`).exec(args)?.[1];
  const own = pairsOf(textOf(data.AUTOSCALER_ENV_VARS), ';');
  const variables = {
    node_labels: textOf(data.NODE_LABELS),
    node_taints: textOf(data.NODE_TAINTS),
    kube_reserved: flag('kube-reserved'),
    evictionHard: flag('eviction-hard'),
    ...Object.fromEntries(own.filter(([name]) => VARIABLES.some((known) => known === name))),
  };
  return { variables, maxPods: flag('max-pods'), warning };
}

async function readKubeletConfig(text: string): Promise<NodeMetadata['kubelet']> {
  const { data, warning } = await readYaml('kubelet-config', text);
  const { kubeReserved, evictionHard, maxPods } = data;
  return { kubeReserved, evictionHard, maxPods, warning };
}

export async function readNodeMetadata({
  'kube-env': env,
  'kubelet-config': kubelet,
  'kube-labels': labels,
}: Readonly<Record<string, string | undefined>> = {}): Promise<NodeMetadata> {
  return {
    ...(env !== undefined && { env: await readEnv(env) }),
    ...(kubelet !== undefined && { kubelet: await readKubeletConfig(kubelet) }),
    ...(labels !== undefined && { labels }),
  };
}
