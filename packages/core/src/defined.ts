/** Without its `undefined` members, which would hide defaults when it is spread over them. */
export const defined = <T extends object>(value: T): T =>
  Object.fromEntries(Object.entries(value).filter(([, it]) => it !== undefined)) as T;
