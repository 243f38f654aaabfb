// The names that new machines get, and what a name says about which machine it is.
import { hash } from 'node:crypto';
import { isRegion, parseProviderId, providerIdOf, regionOf } from '../links.js';
import type { Manager } from './manager.js';

/** Twice Google's own four, so that no name is ever drawn twice. */
const SUFFIX_LENGTH = 8;
const LONGEST_NAME = 63;
const ANY_ZONE = '-anyzone-';
const MOVABLE = new RegExp(`${ANY_ZONE}[a-z0-9]{${SUFFIX_LENGTH}}$`);

const separatorOf = ({ address }: Manager): string => (isRegion(address.location) ? ANY_ZONE : '-');

/** What each of the group's machines begins with, whether Google named it or we did. */
export const namePrefixOf = (manager: Manager): string =>
  manager.baseName.slice(0, LONGEST_NAME - SUFFIX_LENGTH - separatorOf(manager).length);

/**
 * A repeat of a write has the same names, which Google refuses even if it has forgotten the request id.
 * They are consecutive, so that racing writers agree on whose sort first.
 */
export function namesFor(manager: Manager, writeId: string, count: number): string[] {
  const first = BigInt(`0x${hash('sha256', writeId)}`);
  return Array.from({ length: count }, (_, at) => {
    const digits = (first + BigInt(at)).toString(36);
    return namePrefixOf(manager) + separatorOf(manager) + digits.slice(-SUFFIX_LENGTH);
  });
}

/**
 * A regional group may move a failed launch to another zone, which changes its id. So a machine that
 * we named there is known by its name and region. Any other name may belong to another VM in each zone.
 */
export function machineKey(id: string): string | undefined {
  const vm = parseProviderId(id);
  if (!vm) return undefined;
  return MOVABLE.test(vm.name)
    ? providerIdOf({ ...vm, location: `${regionOf(vm.location)}-any` })
    : id;
}
