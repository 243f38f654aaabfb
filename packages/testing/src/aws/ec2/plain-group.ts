import type { FakeAwsLaunchData } from '../catalogue.js';
import type { AwsStockOut } from '../stock-out.js';

/** A launch template of this name, made from the launch data. */
export interface FakeEc2Group extends FakeAwsLaunchData {
  readonly name: string;
}

/** Why EC2 terminates an instance that it has accepted. */
export interface AwsBootFailure {
  readonly code: string;
  readonly message: string;
}

/** EC2 knows no such group. A test means by it the instances outside Auto Scaling that have its name as a tag. */
export interface PlainGroup {
  readonly stockOuts: AwsStockOut[];
  bootFailure?: AwsBootFailure | undefined;
}

export const PLAIN_GROUP_TAG = 'nodegroups-group';
