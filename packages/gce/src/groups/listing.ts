import { type Bounds, CloudError, type ListCall, type ListedGroup } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';
import { ManagerCalls } from '../calls/manager-calls.js';
import type { ManagerJson } from '../calls/shapes.js';
import { type Address, groupUrl, isName, parseGroupLink, type Place, placePath } from '../links.js';
import { parseDiscoverySpec, type Selector } from './discovery.js';
import { groupDriver } from './group-driver.js';
import type { ManagedInstanceGroup } from './managed-instance-group.js';
import { readGroup, revisionOf } from './reader.js';
import type { SearchArea } from './search-area.js';
import type { Services } from './services.js';

type Entry = ListedGroup<ManagedInstanceGroup>;

interface Listed {
  /** With the project's id, even if its number was asked for. */
  readonly address: Address;
  /** Absent if its place could not be listed this time. */
  readonly manager?: ManagerJson;
}

/** Finds the named and the discovered groups, with one list for each zone or region. */
export class Listing {
  readonly #services: Services;
  readonly #area: SearchArea;
  readonly #selectors: readonly Selector[];
  /** A group keeps its first id. Under two it would have two queues, and count twice. */
  readonly #ids = new Map<string, string>();
  readonly #urls = new Map<string, string>();
  /** The groups that each place had when it last answered. */
  readonly #lastSeen = new Map<string, Listed[]>();

  constructor(services: Services, area: SearchArea, specs: readonly string[] = []) {
    this.#services = services;
    this.#area = area;
    this.#selectors = specs.map(parseDiscoverySpec);
    if (specs.length > 0) area.assertKnown('auto-discovery');
  }

  checkName(name: string): void {
    if (isName(name)) return this.#area.assertKnown(`the group ${quote(name)}, which has no URL,`);
    if (parseGroupLink(name)) return;
    throw new CloudError(
      'invalid-argument',
      `${quote(name)} is neither a group's name nor its URL, which ends in projects/PROJECT/zones/ZONE/instanceGroups/NAME`,
    );
  }

  async list({ names, signal }: ListCall): Promise<Entry[]> {
    const lists = new Map<string, Promise<Listed[]>>();
    const outages: CloudError[] = [];
    const listOnce = (place: Place): Promise<Listed[]> => {
      const path = placePath(place);
      // A zone's outage is just when the other zones must grow. Its own groups stay, and their reads fail.
      const orLastSeen = (error: CloudError): Listed[] => {
        const lastSeen = this.#lastSeen.get(path);
        if (!lastSeen || (error.code !== 'unavailable' && error.code !== 'timeout')) throw error;
        outages.push(error);
        return lastSeen;
      };
      const list = lists.get(path) ?? this.#listPlace(place, signal).catch(orLastSeen);
      lists.set(path, list);
      return list;
    };
    const mustSearch = this.#selectors.length > 0 || names.some(isName);
    const places = mustSearch ? await this.#area.places({ signal }).catch(blameConfig) : [];
    const linked = names.map(async (name) => {
      const address = parseGroupLink(name);
      return address && listOnce(address).then(named(address.name), unlessMisspelt);
    });
    const [inArea, byLink] = await Promise.all([
      Promise.all(places.map(listOnce)).then((all) => all.flat(), blameConfig),
      Promise.all(linked),
    ]);
    if (outages[0] && outages.length === lists.size) throw outages[0];

    const byName = Map.groupBy(inArea, ({ address }) => address.name);
    const entries = new Map<string, Entry>();
    for (const [at, id] of names.entries()) {
      const entry = this.#named(id, byLink[at] ?? byName.get(id) ?? []);
      if (entry) entries.set(id, entry);
      // One that was found before is left out, which tells core that it has vanished.
      else if (isName(id) && !this.#urls.has(id)) entries.set(id, notIn(places, id));
    }
    for (const listed of this.#selectors.length > 0 ? inArea : []) {
      const url = groupUrl(listed.address);
      const id = this.#ids.get(url) ?? url;
      const selector = this.#selectors.findLast(({ pattern }) => pattern.test(listed.address.name));
      if (selector) entries.set(id, this.#found(id, listed, selector.bounds));
      else if (!entries.has(id)) entries.set(id, { id, ignored: this.#whyIgnored });
    }
    return [...entries.values()];
  }

  get #whyIgnored(): string {
    const prefixes = this.#selectors.map(({ prefix }) => quote(prefix)).join(' or ');
    return `its name is not ${prefixes} followed by more`;
  }

  #named(id: string, matches: readonly Listed[] | CloudError): Entry | undefined {
    if (matches instanceof CloudError) return { id, skipped: matches };
    const skip = (message: string): Entry => ({ id, skipped: { code: 'invalid-config', message } });
    const urls = matches.map(({ address }) => groupUrl(address));
    // A name stays with its group, and never passes to a namesake in another zone.
    const own = this.#urls.get(id) ?? (urls.length === 1 ? urls[0] : undefined);
    if (own === undefined && urls.length > 1)
      return skip(`it could be any of ${urls.join(', ')}: name it by its URL`);
    const listed = matches[urls.indexOf(own ?? '')];
    if (!listed) return undefined;
    const known = this.#ids.get(groupUrl(listed.address)) ?? id;
    return known === id
      ? this.#found(id, listed)
      : skip(`it is known as ${quote(known)} already: name it so`);
  }

  #found(id: string, { address, manager }: Listed, bounds?: Bounds): Entry {
    const services = this.#services;
    const group = new ManagerCalls(services.compute, id, address);
    this.#ids.set(groupUrl(address), id);
    this.#urls.set(id, groupUrl(address));
    return {
      id,
      bounds,
      driver: groupDriver(group, services),
      revision: manager && revisionOf(manager),
      read: ({ signal }) => readGroup(group, services.templates, signal, manager),
    };
  }

  async #listPlace(place: Place, signal: AbortSignal): Promise<Listed[]> {
    const operation = 'instanceGroupManagers.list';
    const path = `${placePath(place)}/instanceGroupManagers`;
    const managers = await this.#services.compute.list<ManagerJson>({ operation, path, signal });
    const listed = managers.map((manager) => {
      const address = parseGroupLink(manager.selfLink);
      if (address) return { address, manager };
      throw new CloudError('unknown', `${operation} gave a group at ${quote(manager.selfLink)}`);
    });
    this.#lastSeen.set(
      placePath(place),
      listed.map(({ address }) => ({ address })),
    );
    return listed;
  }
}

const named = (name: string) => (all: readonly Listed[]) =>
  all.filter(({ address }) => address.name === name);

/** It may well exist, in a zone or region that is not searched. */
function notIn(places: readonly Place[], id: string): Entry {
  const searched = places.map(({ location }) => location).join(', ');
  const message = `${places[0]?.project} has no group ${quote(id)} in ${searched}: if it is elsewhere, name it by its URL`;
  return { id, skipped: { code: 'not-found', message } };
}

/** Google calls a zone or region that it does not have a bad argument, but the caller gave none. */
function blameConfig(error: CloudError): never {
  const { code, message, cloudCode } = error;
  if (code !== 'invalid-argument') throw error;
  throw new CloudError('invalid-config', message, { cloudCode, cause: error });
}

/** A URL with a project or a zone that does not exist costs only its own group. */
function unlessMisspelt(error: CloudError): CloudError {
  if (error.code === 'not-found' || error.code === 'invalid-argument') return error;
  throw error;
}
