export { ManualClock } from './manual-clock.js';
export type { FakeCallFilter } from './simulation/faults.js';
export type { FakeRemoval } from './simulation/removal.js';
export * from './azure/index.js';
export * from './aws/index.js';
export { FakeDynamoDb } from './dynamodb/fake-dynamodb.js';
export * from './conformance/index.js';
export { lockConformanceChecks } from './conformance/lock/checks.js';
export type { LockHarness } from './conformance/lock/harness.js';
