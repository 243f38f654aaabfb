import { given } from '../simulation/given.js';
import { DEFAULT_GROUP_SETTINGS, type FakeAutoScalingGroup } from './group-record.js';
import { SimulatedGroup } from './simulated-group.js';
import type { World } from './world.js';

/** Makes a group that a test has described, with its launch template and its record in EKS. */
export function seedGroup(world: World, description: FakeAutoScalingGroup): SimulatedGroup {
  const { catalogue, settings } = world;
  const { name, managedBy, requirements, desiredCapacity = 0 } = description;
  const data = { instanceType: requirements ? undefined : 'm5.large', ...given(description) };

  let { launchTemplate } = description;
  if (description.launchConfiguration) catalogue.launchConfigurations.set(name, data);
  else if (!launchTemplate) {
    catalogue.addLaunchTemplate(name, data);
    launchTemplate = { name, version: '$Latest' };
  }
  if (managedBy) world.managedNodeGroups.push(managedBy);
  const eksTags = managedBy && {
    'eks:cluster-name': managedBy.clusterName,
    'eks:nodegroup-name': managedBy.nodegroupName,
  };

  const group = new SimulatedGroup(world, {
    ...DEFAULT_GROUP_SETTINGS,
    maxSize: Math.max(DEFAULT_GROUP_SETTINGS.maxSize, desiredCapacity),
    zones: [`${settings.region}a`],
    ...given(description),
    desiredCapacity,
    launchTemplate,
    tags: { ...description.tags, ...eksTags },
    instances: [],
    activities: [],
  });
  group.seed();
  return group;
}
