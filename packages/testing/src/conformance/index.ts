export { type ConformanceCheck, conformanceChecks, type ConformanceResult } from './checks.js';
export type { ConformanceHarness } from './harness.js';
export { conformanceSummary } from './summary.js';
