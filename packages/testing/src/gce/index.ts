export type { FakeGceMachineType } from './catalogue.js';
export type { FakeGceConnection } from './connection.js';
export { FakeGce, type FakeGceMachine, type GceRefusal } from './fake-gce.js';
export type { GceCall, GceCallFilter } from './gateway.js';
export type { FakeGceTemplate, FakeManagedInstanceGroup, GceStockOut } from './records.js';
export type { FakeGceSettings } from './settings.js';
export type { GceResize } from './world.js';
