// `@nodegroups/core/driver`: the parts that providers share. An autoscaler needs none of them.
export { abortable, onAbort, throwIfAborted, withSignals } from './abort.js';
export {
  assertList,
  assertNumber,
  assertProvider,
  isRecord,
  providerIdsOf,
  refuseDryRun,
} from './arguments.js';
export { Catalogue, type CatalogueOptions } from './calls/catalogue.js';
export { CloudCalls, type CloudCallsOptions, type CloudRequest } from './calls/cloud-calls.js';
export { collectPages, type Page } from './calls/pages.js';
export type { RetryPolicy } from './calls/retry.js';
export { type Offer, StockOuts } from './calls/stock-outs.js';
export { WriteTally } from './calls/write-tally.js';
export { withTimeout } from './clock.js';
export { safeEmitter } from './emitter.js';
export { quote, reviseError, toCloudError } from './errors.js';
export { type Lease, type LeaseTerms, lockOnLeases } from './leases.js';
export { type CleanUp, refreshUntilFinished } from './procedures/settle.js';
export { ROLL_TAG } from './model/roll-mark.js';
export { NodeGroupHandle } from './provider/handle.js';
export { parseBoolean } from './parse/boolean.js';
export { readDataFile, readTextFile } from './parse/config-file.js';
export { faultAt, type IniEntry, type IniSection, parseIni, readIniFile } from './parse/ini.js';
export { parseBounds } from './parse/node-group-spec.js';
export { checkPlainGroups, PLAIN_TAGS, type PlainGroup } from './parse/plain-groups.js';
export { isValidLabel, isValidTaint } from './template/labels.js';
export {
  readTemplateTags,
  type TagScheme,
  type TemplateTags,
  writeTemplateTags,
} from './template/template-tags.js';
export { UserDataFilter } from './user-data.js';
