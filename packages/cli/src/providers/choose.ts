import { quote } from '@nodegroups/core/driver';
import { misuse } from '../mistake.js';
import { type Cloud, CLOUDS } from './clouds.js';
import type { ProviderFlags } from './flags.js';
import { looksLikePath, openModule } from './module.js';

const CHOICES = `${[...CLOUDS.keys()].join(', ')}, or the path of a module, such as ./provider.js`;

const namesWith = (ability: keyof Cloud): string =>
  [...CLOUDS].flatMap(([name, cloud]) => (cloud[ability] ? name : [])).join(', ');

function cloudNamed(name: string | undefined): Cloud {
  if (name === undefined) throw misuse(`give --cloud-provider (${CHOICES}), or try --simulate`);
  if (looksLikePath(name)) return { open: (options) => openModule(name, options) };
  const cloud = CLOUDS.get(name);
  if (cloud) return cloud;
  throw misuse(`there is no cloud provider ${quote(name)}: use ${CHOICES}`);
}

/** The cloud that the flags name. With `--simulate`, nothing in it can reach the real one. */
export function chooseCloud(flags: ProviderFlags): Cloud {
  const { simulate, cloudProvider = simulate ? 'azure' : undefined, cloudConfig } = flags;
  const cloud = cloudNamed(cloudProvider);
  if (flags.groups !== undefined && !cloud.checkGroups && CLOUDS.has(cloudProvider ?? ''))
    throw misuse(`--groups is for ${namesWith('checkGroups')}, not ${cloudProvider}`);
  const refused = cloud.refuses?.find((name) => flags[name] !== undefined);
  if (refused) {
    const flag = refused.replaceAll(/[A-Z]/g, '-$&').toLowerCase();
    throw misuse(`--${flag} has no effect on ${cloudProvider}: drop it`);
  }
  if (!simulate) return cloud;
  if (!cloud.simulate)
    throw misuse(`only ${namesWith('simulate')} can be simulated, not ${quote(cloudProvider)}`);
  if (cloudConfig !== undefined)
    throw misuse('--simulate reads no --cloud-config: drop one of them');
  return { ...cloud, open: cloud.simulate };
}
