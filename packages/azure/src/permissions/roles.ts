// What the identity's roles allow, which Azure tells without a write.
import type { Arm } from '../arm/arm.js';
import { listAt } from '../arm/pages.js';

/** The one version that every cloud serves, Azure Stack included. */
const API_VERSION = '2015-07-01';

export interface Role {
  readonly actions?: readonly string[];
  readonly notActions?: readonly string[];
}

function covers(patterns: readonly string[] | undefined, action: string): boolean {
  return (patterns ?? []).some((pattern) => {
    const source = pattern.replaceAll(/[^\w*]/g, '\\$&').replaceAll(/\*+/g, '.*');
    return new RegExp(`^${source}$`, 'i').test(action);
  });
}

/** A role's `notActions` take nothing away from another role. */
export const allows = (roles: readonly Role[], action: string): boolean =>
  roles.some(({ actions, notActions }) => covers(actions, action) && !covers(notActions, action));

export function rolesAt(arm: Arm, scope: string, signal: AbortSignal): Promise<Role[]> {
  const url = `${scope}/providers/Microsoft.Authorization/permissions?api-version=${API_VERSION}`;
  return listAt(arm, { operation: 'permissions.list', signal }, url, (role: Role) => role);
}
