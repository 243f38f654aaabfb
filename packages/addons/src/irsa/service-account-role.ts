import { CloudError } from '@nodegroups/core';
import { isRecord, quote } from '@nodegroups/core/driver';

/**
 * A service account, and all the rights that its role should have. Any other policy is revoked,
 * after the new ones are granted. An unknown member is refused, since a misspelt one would revoke
 * them all.
 */
export interface ServiceAccountRole {
  namespace: string;
  name: string;
  /** Defaults to `<cluster>-<namespace>-<name>-<hash>`. */
  roleName?: string | undefined;
  policyArns?: readonly string[] | undefined;
  /** Policy documents by name. */
  inlinePolicies?: Readonly<Record<string, object>> | undefined;
}

export function assertValid(account: ServiceAccountRole): void {
  const {
    namespace,
    name,
    roleName,
    policyArns = [],
    inlinePolicies = {},
    ...rest
  } = { ...account };
  const check = (value: unknown, isValid: RegExp | boolean, what: string): void => {
    if (typeof isValid === 'boolean' ? isValid : typeof value === 'string' && isValid.test(value))
      return;
    throw new CloudError('invalid-argument', `${quote(value)} is not ${what}`);
  };
  // Policies that went unread, under a misspelt name or in a Map, would all be revoked.
  for (const key of Object.keys(rest)) check(key, false, "a setting of a service account's role");
  check(inlinePolicies, isRecord(inlinePolicies), 'an object of policy documents by name');
  // These go into the trust policy, where `${…}` would be a variable.
  check(namespace, /^[a-z\d-]{1,63}$/, 'a namespace');
  check(name, /^[a-z\d.-]{1,253}$/, 'the name of a service account');
  if (roleName !== undefined) check(roleName, /^[\w+=,.@-]{1,64}$/, 'the name of a role');
  check(policyArns, Array.isArray(policyArns), 'a list of policy ARNs');
  for (const arn of policyArns) check(arn, /^arn:[\w-]+:iam::\w+:policy\/./, "a policy's ARN");
  for (const [policy, document] of Object.entries(inlinePolicies)) {
    check(policy, /^[\w+=,.@-]{1,128}$/, 'the name of a policy');
    check(document, isRecord(document), 'a policy document, as an object');
  }
}
