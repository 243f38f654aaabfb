import type { IpPermission } from '@aws-sdk/client-ec2';
import { canonicalCidr, containsCidr } from './cidr.js';

const PROTOCOL_NAMES = new Map([
  ['1', 'icmp'],
  ['6', 'tcp'],
  ['17', 'udp'],
  ['58', 'icmpv6'],
  ['all', '-1'],
]);
/** EC2 ignores the ports of any other protocol. */
const PROTOCOLS_WITH_PORTS = new Set(['tcp', 'udp', 'icmp', 'icmpv6']);

/** One permission for each source. */
function split(permission: IpPermission): IpPermission[] {
  const { IpRanges, Ipv6Ranges, UserIdGroupPairs, PrefixListIds, ...traffic } = permission;
  const sources: IpPermission[] = [
    ...(IpRanges ?? []).map((range) => ({ IpRanges: [{ ...range }] })),
    ...(Ipv6Ranges ?? []).map((range) => ({ Ipv6Ranges: [{ ...range }] })),
    ...(UserIdGroupPairs ?? []).map((pair) => ({ UserIdGroupPairs: [{ ...pair }] })),
    ...(PrefixListIds ?? []).map((list) => ({ PrefixListIds: [{ ...list }] })),
  ];
  return sources.map((source) => ({ ...traffic, ...source }));
}

/** The CIDR, group or prefix list that a permission with one source admits. */
export function sourceOf(rule: IpPermission): string {
  const cidr = rule.IpRanges?.[0]?.CidrIp ?? rule.Ipv6Ranges?.[0]?.CidrIpv6;
  if (cidr !== undefined) return canonicalCidr(cidr) ?? cidr;
  const pair = rule.UserIdGroupPairs?.[0];
  return pair?.GroupId ?? pair?.GroupName ?? rule.PrefixListIds?.[0]?.PrefixListId ?? '';
}

export function descriptionOf(rule: IpPermission): string {
  const sources = rule.IpRanges ?? rule.Ipv6Ranges ?? rule.UserIdGroupPairs ?? rule.PrefixListIds;
  return sources?.[0]?.Description ?? '';
}

function protocolOf(rule: IpPermission): string {
  const written = (rule.IpProtocol ?? '-1').toLowerCase();
  return PROTOCOL_NAMES.get(written) ?? written;
}

/** Whether `wider` admits all that `rule` does. Each has one source. */
export function covers(wider: IpPermission, rule: IpPermission): boolean {
  const { FromPort = -1, ToPort = -1 } = rule;
  const hasPorts = (wider.FromPort ?? -1) <= FromPort && ToPort <= (wider.ToPort ?? -1);
  const hasTraffic =
    protocolOf(wider) === '-1' || (protocolOf(wider) === protocolOf(rule) && hasPorts);
  const [outer, inner] = [sourceOf(wider), sourceOf(rule)];
  return hasTraffic && (outer === inner || containsCidr(outer, inner));
}

function keyOf(rule: IpPermission): string {
  const protocol = protocolOf(rule);
  const ports = PROTOCOLS_WITH_PORTS.has(protocol) ? [rule.FromPort ?? -1, rule.ToPort ?? -1] : [];
  return JSON.stringify([protocol, ...ports, sourceOf(rule)]);
}

/**
 * Security-group rules, compared as EC2 compares them: one rule for each protocol, port range and
 * source, however they are grouped, ordered, spelled or described. So `6` is `tcp`, and
 * `wanted.difference(actual).list()` gives the rules to authorize.
 */
export class IpPermissionSet implements Iterable<IpPermission> {
  readonly #rules = new Map<string, IpPermission>();

  constructor(permissions: Iterable<IpPermission> = []) {
    for (const permission of permissions) this.insert(permission);
  }

  /** Each permission split into permissions of exactly one source. */
  static ungroup(permissions: Iterable<IpPermission>): IpPermission[] {
    return [...permissions].flatMap(split);
  }

  /** The number of rules, which is what EC2's quota counts. */
  get size(): number {
    return this.#rules.size;
  }

  /** A rule that is already there keeps its description. */
  insert(...permissions: IpPermission[]): this {
    for (const rule of permissions.flatMap(split)) {
      const key = keyOf(rule);
      if (!this.#rules.has(key)) this.#rules.set(key, rule);
    }
    return this;
  }

  delete(...permissions: IpPermission[]): this {
    for (const rule of permissions.flatMap(split)) this.#rules.delete(keyOf(rule));
    return this;
  }

  /** Whether every source of the permission is in the set. */
  has(permission: IpPermission): boolean {
    return split(permission).every((rule) => this.#rules.has(keyOf(rule)));
  }

  /** The rules, each with one source, ready to authorize or revoke. */
  list(): IpPermission[] {
    return IpPermissionSet.ungroup(this.#rules.values());
  }

  isSupersetOf(other: IpPermissionSet): boolean {
    return other.list().every((rule) => this.has(rule));
  }

  equals(other: IpPermissionSet): boolean {
    return this.size === other.size && this.isSupersetOf(other);
  }

  /** The rules of this set that `other` lacks. */
  difference(other: IpPermissionSet): IpPermissionSet {
    return new IpPermissionSet(this.list().filter((rule) => !other.has(rule)));
  }

  [Symbol.iterator](): Iterator<IpPermission> {
    return this.list().values();
  }
}
