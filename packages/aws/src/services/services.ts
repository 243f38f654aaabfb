import type { Clock } from '@nodegroups/core';
import type { AwsApi } from '../calls/aws-api.js';
import { InstanceTypeCatalogue } from '../instance-types/catalogue.js';
import type { AwsTemplateOptions } from '../options.js';
import { Candidates } from '../template/candidates.js';
import { Templates } from '../template/templates.js';
import { Prices } from './prices.js';
import { Quotas } from './quotas.js';

/** What is known of instances before they are launched, for any kind of group. */
export interface Services {
  readonly types: InstanceTypeCatalogue;
  readonly templates: Templates;
  readonly quotas: Quotas;
  readonly prices: Prices;
}

export function servicesOf(api: AwsApi, clock: Clock, options?: AwsTemplateOptions): Services {
  const types = new InstanceTypeCatalogue(api, clock);
  const candidates = new Candidates(api, clock, types);
  return {
    types,
    templates: new Templates(api, clock, candidates, options),
    quotas: new Quotas(api, clock, types, candidates),
    prices: new Prices(api, clock),
  };
}
