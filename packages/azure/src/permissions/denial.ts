import { CloudError } from '@nodegroups/core';
import { reviseError } from '@nodegroups/core/driver';

const isDenial = (error: unknown): error is CloudError =>
  error instanceof CloudError && error.code === 'permission-denied';

/** For the call that a feature is: its refusal names the right. */
export const needing =
  (right: string) =>
  (error: unknown): never => {
    throw isDenial(error)
      ? reviseError(error, { message: `${error.message} (it takes ${right})` })
      : error;
  };

/** For a call that only adds to a feature: its refusal is a warning, and the rest goes on. */
export const doingWithout =
  (warn: (message: string) => void, loss: string, right: string) =>
  (error: unknown): undefined => {
    // A failed sign-in has no code of Azure's, and is about no one right.
    if (!isDenial(error) || error.cloudCode === undefined) throw error;
    warn(`${loss}, which takes ${right}`);
    return undefined;
  };
