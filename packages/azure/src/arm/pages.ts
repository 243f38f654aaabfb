import { CloudError } from '@nodegroups/core';
import { collectPages } from '@nodegroups/core/driver';
import type { Arm, ArmRequest } from './arm.js';

/** A paged list that no SDK client of ours has. */
export function listAt<T, R>(
  arm: Arm,
  request: ArmRequest,
  first: string,
  reduce: (item: T) => R | undefined,
): Promise<R[]> {
  return collectPages(request.operation, async (url = first) => {
    const { body } = await arm.send({ ...request, kind: 'read' }, { url: String(url) });
    // The marketplace gives a bare list.
    const page = Array.isArray(body) ? { value: body } : (body ?? {});
    const { value, nextLink } = page as { value?: T[]; nextLink?: string | null };
    if (!Array.isArray(value))
      throw new CloudError('unknown', `Azure's reply to ${request.operation} is not a list`);
    return {
      items: value.map(reduce).filter((it) => it !== undefined),
      next: nextLink ?? undefined,
    };
  });
}
