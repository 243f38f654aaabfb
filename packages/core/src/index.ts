export type { ProviderEvent } from './api/events.js';
export type {
  Container,
  Node,
  NodeRef,
  ObjectMeta,
  Pod,
  ResourceRequirements,
  Taint,
} from './api/kubernetes.js';
export type {
  AutoscalingOptions,
  CallOptions,
  GroupHealth,
  Instance,
  InstanceDetails,
  MachineData,
  NodeGroup,
  NodeTemplate,
  Operation,
  Quota,
  WriteOptions,
} from './api/node-group.js';
export type {
  CloudProvider,
  Found,
  GpuConfig,
  GroupLock,
  NewNodeGroupRequest,
  PriceTable,
  PricingModel,
  ProviderOptions,
  SkippedGroup,
} from './api/provider.js';
export { type Clock, systemClock } from './clock.js';
export { CloudError, type CloudErrorDetails, type ErrorCode, type Failure } from './errors.js';
export { findInstance } from './procedures/find-instance.js';
export { growAcross } from './procedures/grow-across.js';
export { type FallbackResult, growWithFallback } from './procedures/grow-with-fallback.js';
export {
  replaceNodes,
  type RollOptions,
  type RollResult,
} from './procedures/roll/replace-nodes.js';
export { settle } from './procedures/settle.js';
export { waitFor, type WaitResult } from './procedures/wait-for.js';
export { parseDuration } from './parse/duration.js';
export { type Bounds, type NodeGroupSpec, parseNodeGroupSpec } from './parse/node-group-spec.js';
export { parseQuantity } from './parse/quantity.js';
export { createProvider } from './provider/create-provider.js';
export { type LimitedResource, ResourceLimiter, type ResourceLimits } from './resource-limiter.js';
export type { Driver, FoundGroup, ListCall, ListedGroup, PriceQuery } from './spi/driver.js';
export type {
  DriverCall,
  GroupBinding,
  GroupCall,
  GroupDriver,
  GroupDriverBase,
  LaunchDriver,
  PeekCall,
  RemoveCall,
  ResizeDriver,
} from './spi/group-driver.js';
export type { Accepted, PollResult } from './spi/replies.js';
export type {
  GroupSnapshot,
  Machine,
  MachineDetails,
  MachineNews,
  PeekQuestion,
} from './spi/snapshot.js';
export type { MachineTemplate } from './template/machine-template.js';
