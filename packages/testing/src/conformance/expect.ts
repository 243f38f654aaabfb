// Assertions that say what was looked at, since the reader knows the law but not the check.
import { CloudError, type ErrorCode } from '@nodegroups/core';

class Unmet extends Error {}

export function expectTrue(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Unmet(otherwise);
}

/** Adds what to mend to an expectation that `steps` leave unmet. The innermost advice counts. */
export async function advising<T>(mend: string, steps: () => Promise<T>): Promise<T> {
  try {
    return await steps();
  } catch (cause) {
    throw cause instanceof Unmet
      ? new Error(`${cause.message}. To mend: ${mend}`, { cause })
      : cause;
  }
}

/** Compares as JSON, which ignores the realm that a runner's sandbox gives to a value. */
export function expectSame(what: string, actual: unknown, expected: unknown): void {
  const [found, wanted] = [JSON.stringify(actual), JSON.stringify(expected)];
  expectTrue(found === wanted, `${what}: expected ${wanted}, found ${found}`);
}

export function expectSameIds(
  what: string,
  actual: readonly string[],
  expected: readonly string[],
): void {
  expectSame(what, actual.toSorted(), expected.toSorted());
}

/** The error that `call` rejects with, or `undefined` if it resolves. */
export async function errorOf(
  what: string,
  call: Promise<unknown>,
): Promise<CloudError | undefined> {
  try {
    await call;
    return undefined;
  } catch (thrown) {
    expectTrue(thrown instanceof CloudError, `${what} threw ${String(thrown)}, not a CloudError`);
    return thrown;
  }
}

export async function expectRejection(
  what: string,
  call: Promise<unknown>,
  code?: ErrorCode,
): Promise<CloudError> {
  const error = await errorOf(what, call);
  expectTrue(error, `${what} succeeded, and must be refused`);
  if (code)
    expectSame(`the code with which ${what} is refused (${error.message})`, error.code, code);
  return error;
}
