export type {
  FakeAwsCatalogue,
  FakeAwsInstanceRequirements,
  FakeAwsInstanceType,
  FakeAwsLaunchData,
} from './catalogue.js';
export type { FakeAwsConnection } from './connection.js';
export { type AwsRefusal, FakeAws } from './fake-aws.js';
export type { AwsBootFailure, FakeEc2Group } from './ec2/plain-group.js';
export type { AwsCall, AwsCallFilter, AwsHandler } from './gateway.js';
export type {
  FakeAutoScalingGroup,
  FakeAwsGroupSettings,
  FakeManagedNodeGroup,
  FakeAwsOverride,
} from './group-record.js';
export type { AwsStockOut } from './stock-out.js';
export type { FakeAwsMachine } from './machine.js';
export type { FakeAwsEvent } from './notices.js';
export type { FakeAwsSettings } from './settings.js';
export type { AwsResize } from './world.js';
