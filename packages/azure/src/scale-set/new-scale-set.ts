import { randomBytes } from 'node:crypto';
import type { VirtualMachineScaleSet } from '@azure/arm-compute';
import { CloudError, type NewNodeGroupRequest } from '@nodegroups/core';
import { quote, writeTemplateTags } from '@nodegroups/core/driver';
import { AZURE_TAG_SCHEME } from '../template/tags.js';
import { OWNER_TAG } from './discovery.js';

/**
 * What `newNodeGroup` builds on. Call `create` on the group that it gives, which never overwrites a
 * set. Only a set with your owner tag has `delete`. Azure takes no precondition there, so it
 * refuses unless the set has been empty for `readLagMs`.
 */
export interface AzureAutoprovisioning {
  /**
   * New sets get it as the tag `nodegroups-owner`, and are found again by it. Use one for each
   * cluster.
   */
  readonly owner: string;
  /**
   * A whole scale set but for its name, size and capacity. Azure returns neither secrets nor custom
   * data, so an existing set cannot be copied. A function can put the request's labels and taints into
   * the kubelet's flags; the tags only predict them.
   */
  readonly model:
    | VirtualMachineScaleSet
    | ((request: NewNodeGroupRequest & { name: string }) => VirtualMachineScaleSet);
}

const NAME = /^[a-z0-9]([a-z0-9-]{0,56}[a-z0-9])?$/i;
/** Windows allows a computer name 15 characters, of which Azure appends six. */
const LONGEST_WINDOWS_PREFIX = 9;

export function checkAutoprovisioning({ owner, model }: AzureAutoprovisioning): void {
  if (typeof owner !== 'string' || owner === '' || !model) {
    throw new CloudError(
      'invalid-argument',
      'autoprovisioning needs an owner and a scale-set model',
    );
  }
}

/** The model of a new, empty set, tagged so that a later process finds it and its bounds. */
export function planScaleSet(
  { owner, model }: AzureAutoprovisioning,
  request: NewNodeGroupRequest,
): VirtualMachineScaleSet & { name: string } {
  const unique = randomBytes(4).toString('hex');
  const { name = `ng-${unique}`, machineType, minSize = 0, maxSize, spot } = request;
  if (typeof name !== 'string' || !NAME.test(name)) {
    throw new CloudError(
      'invalid-argument',
      `a scale set's name is up to 58 letters, digits and inner dashes, not ${quote(name)}`,
    );
  }
  const base = typeof model === 'function' ? model({ ...request, name }) : model;
  const profile = base?.virtualMachineProfile;
  if (!profile)
    throw new CloudError(
      'invalid-config',
      'the autoprovisioning model has no virtualMachineProfile',
    );

  // Sets that shared a prefix would give their nodes the same names.
  const needsShortPrefix =
    profile.osProfile?.windowsConfiguration && name.length > LONGEST_WINDOWS_PREFIX;
  const priority = spot
    ? {
        priority: 'Spot',
        evictionPolicy: 'Delete',
        billingProfile: profile.billingProfile ?? { maxPrice: -1 },
      }
    : spot === false && {
        priority: 'Regular',
        evictionPolicy: undefined,
        billingProfile: undefined,
      };
  return {
    ...base,
    name,
    sku: { name: machineType, tier: 'Standard', capacity: 0 },
    skuProfile: undefined,
    ...(base.orchestrationMode !== 'Flexible' && { overprovision: false }),
    tags: {
      ...base.tags,
      ...writeTemplateTags(request, AZURE_TAG_SCHEME),
      [OWNER_TAG]: owner,
      min: String(minSize),
      max: String(maxSize),
    },
    virtualMachineProfile: {
      ...profile,
      ...priority,
      osProfile: {
        ...profile.osProfile,
        computerNamePrefix: needsShortPrefix ? `w${unique}` : name,
      },
    },
  };
}
