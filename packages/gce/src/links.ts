// Google's names and links. Whatever passes these patterns is safe in a URL's path and in a filter.
const PROJECT = '[a-z0-9][a-z0-9.:-]{0,127}';
const REGION = '[a-z][a-z-]{0,40}\\d{1,3}';
const ZONE = `${REGION}-[a-z][a-z0-9]{0,9}`;
const NAME = '[a-z][a-z0-9-]{0,62}';

const whole = (pattern: string): RegExp => new RegExp(`^${pattern}$`);
const GROUP_LINK = whole(
  `(?:https://[^/]+/(?:[\\w.-]+/)*?|/)?projects/(${PROJECT})/(?:zones/(${ZONE})|regions/(${REGION}))/instanceGroup(?:Manager)?s/(${NAME})/?`,
);
const VM_LINK = new RegExp(`projects/(${PROJECT})/zones/(${ZONE})/instances/(${NAME})$`);
const PROVIDER_ID = whole(`gce://(${PROJECT})/(${ZONE})/(${NAME})`);

function matching(pattern: string): (value: unknown) => boolean {
  const expression = whole(pattern);
  return (value) => typeof value === 'string' && expression.test(value);
}
export const isProject = matching(PROJECT);
export const isRegion = matching(REGION);
export const isZone = matching(ZONE);
export const isName = matching(NAME);

/** A zone or a region of one project. */
export interface Place {
  readonly project: string;
  readonly location: string;
}

/** A group, or a VM. */
export interface Address extends Place {
  readonly name: string;
}

export const regionOf = (location: string): string =>
  isRegion(location) ? location : location.slice(0, location.lastIndexOf('-'));

export const placePath = ({ project, location }: Place): string =>
  `projects/${project}/${isRegion(location) ? 'regions' : 'zones'}/${location}`;

export const managerPath = (group: Address): string =>
  `${placePath(group)}/instanceGroupManagers/${group.name}`;

export const vmPath = (vm: Address): string => `${placePath(vm)}/instances/${vm.name}`;

/** Cluster Autoscaler's id for a group. */
export const groupUrl = (group: Address): string =>
  `https://www.googleapis.com/compute/v1/${placePath(group)}/instanceGroups/${group.name}`;

/** Links to one thing differ in their host and API version. */
export const pathOf = (link: string): string => link.slice(Math.max(0, link.indexOf('projects/')));

export const lastPart = (link: string): string => link.slice(link.lastIndexOf('/') + 1);

function addressIn(match: RegExpExecArray | null): Address | undefined {
  const [project, location, name] = match?.slice(1).filter(Boolean) ?? [];
  return project && location && name ? { project, location, name } : undefined;
}

export const parseGroupLink = (link: string) => addressIn(GROUP_LINK.exec(link));
export const parseVmLink = (link: string) => addressIn(VM_LINK.exec(link));
export const parseProviderId = (id: string) => addressIn(PROVIDER_ID.exec(id));

export const providerIdOf = ({ project, location, name }: Address): string =>
  ['gce:/', project, location, name].join('/');
