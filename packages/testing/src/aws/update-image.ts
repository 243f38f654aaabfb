// What an operator does to roll out a new image.
import type { Catalogue, FakeAwsLaunchData } from './catalogue.js';
import type { SimulatedGroup } from './simulated-group.js';

/** Makes `version` stand for a new image, if it can. Gives the version that does. */
export function updateTemplate(catalogue: Catalogue, name: string, version = '$Default'): string {
  const { data } = catalogue.launchTemplate(name, version);
  const imageId = catalogue.newImage(data);
  if (data.imageId?.startsWith('resolve:')) {
    catalogue.parameters.set(data.imageId, imageId);
    return version;
  }
  catalogue.addLaunchTemplate(name, { ...data, imageId });
  const { number } = catalogue.launchTemplate(name, '$Latest');
  if (version === '$Default') catalogue.setDefaultVersion(name, number);
  return version.startsWith('$') ? version : String(number);
}

export function updateGroupImage(catalogue: Catalogue, group: SimulatedGroup): void {
  const { name, launchTemplate: template, configurationName = name } = group.record;
  if (template) {
    const version = updateTemplate(catalogue, template.name, template.version);
    return group.change({ launchTemplate: { ...template, version } });
  }
  const data: FakeAwsLaunchData = catalogue.launchConfigurations.get(configurationName) ?? {};
  const imageId = catalogue.newImage(data);
  catalogue.launchConfigurations.set(`${name}-${imageId}`, { ...data, imageId });
  group.change({ configurationName: `${name}-${imageId}` });
}
