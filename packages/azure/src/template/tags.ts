import {
  readTemplateTags,
  ROLL_TAG,
  type TagScheme,
  type TemplateTags,
} from '@nodegroups/core/driver';

type Tags = Readonly<Record<string, string>>;

/** A tag's name cannot hold a slash, so `_` stands for it, and `~2` for a real `_`. */
export const AZURE_TAG_SCHEME: TagScheme = {
  prefix: 'k8s.io_cluster-autoscaler_node-template_',
  separator: '_',
  ignoreCase: true,
  decodeKey: (encoded) => encoded.replaceAll('_', '/').replaceAll('~2', '_'),
  encodeKey: (key) => key.replaceAll('_', '~2').replaceAll('/', '_'),
};

export const readAzureTags = (tags: Tags): TemplateTags => readTemplateTags(tags, AZURE_TAG_SCHEME);

/** Azure ignores the case of a tag's name. */
export function tagValue(tags: Tags, name: string): string | undefined {
  return Object.entries(tags).find(([own]) => own.toLowerCase() === name.toLowerCase())?.[1];
}

export const rollMarkOf = (tags: Tags | undefined): string | undefined =>
  tagValue(tags ?? {}, ROLL_TAG);

/** Without a roll's mark, which says nothing of a group or its next node. */
export function lastingTags(tags: Tags | undefined): Tags {
  const lasting = Object.entries(tags ?? {}).filter(([name]) => name.toLowerCase() !== ROLL_TAG);
  return Object.fromEntries(lasting.map(([name, value]) => [name, String(value ?? '')]));
}

export const aksPoolNameOf = (tags: Tags): string | undefined =>
  tagValue(tags, 'aks-managed-poolName');

/** AKS's tag, else aks-engine's. */
export const poolNameOf = (tags: Tags): string | undefined =>
  aksPoolNameOf(tags) ?? tagValue(tags, 'poolName');
