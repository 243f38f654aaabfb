import type { Clock } from '@nodegroups/core';
import type { AwsApi } from '../calls/aws-api.js';

/** What the parts of the driver share. */
export interface Ec2Context {
  readonly api: AwsApi;
  readonly clock: Clock;
  readonly readLagMs: number;
  readonly owner: string;
}
