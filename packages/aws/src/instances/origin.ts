// What an instance was launched from, and whether its group would still launch it so.
import type { Machine } from '@nodegroups/core';
import type { LaunchSource } from '../template/launch-plan.js';

export interface Origin {
  readonly templateId?: string;
  /** A number, even if the group says `$Latest`. */
  readonly version?: string;
  readonly configurationName?: string;
  /** Only where an override named it. */
  readonly imageId?: string;
}

export interface AwsMachine extends Machine {
  /** Absent for an instance that was attached, or whose launch configuration has been deleted. */
  readonly origin?: Origin | undefined;
}

/** Gives instances that were launched alike one object. */
export function originSharer(): (origin: Origin) => Origin | undefined {
  const shared = new Map<string, Origin>();
  return (origin) => {
    const { templateId, version, configurationName, imageId } = origin;
    if (!templateId && !configurationName) return undefined;
    const key = `${templateId} ${version} ${imageId} ${configurationName}`;
    if (!shared.has(key)) shared.set(key, origin);
    return shared.get(key);
  };
}

const isNumber = (version = ''): boolean => /^\d+$/.test(version);
const differ = (a: string | undefined, b: string | undefined): boolean => !!a && !!b && a !== b;

export const hasFixedVersion = ({ template }: LaunchSource): boolean => isNumber(template?.Version);

/** False only if it surely did not launch this instance. */
export function mayHaveLaunched(source: LaunchSource, origin: Origin, type?: string): boolean {
  const { template, configurationName, imageId } = source;
  if (differ(source.instanceType, type)) return false;
  // A group whose template has been deleted names nothing, which says nothing of its instances.
  if (!template) return !configurationName || configurationName === origin.configurationName;
  if (!origin.templateId || differ(template.LaunchTemplateId, origin.templateId)) return false;
  if (imageId?.startsWith('ami-') && differ(imageId, origin.imageId)) return false;
  const areNumbers = hasFixedVersion(source) && isNumber(origin.version);
  return !areNumbers || template.Version === origin.version;
}

/**
 * What a list of instances proves. It never proves that one from a template is current: the version may be
 * an alias, and the image a parameter.
 */
export function isOutdated(
  sources: readonly LaunchSource[],
  origin: Origin | undefined,
  type: string | undefined,
): boolean | undefined {
  if (!origin) return undefined;
  const source = sources.find((it) => mayHaveLaunched(it, origin, type));
  if (!source) return true;
  return source.configurationName ? false : undefined;
}
