import type { Driver } from '@nodegroups/core';
import type { AwsApi } from './calls/aws-api.js';
import { readEvent } from './instances/events.js';
import { instanceIdOf } from './provider-id.js';
import type { Services } from './services/services.js';
import { CAPACITY_TYPE_LABEL } from './template/managed-node-group.js';

const GPU = {
  labels: ['k8s.amazonaws.com/accelerator'],
  types: [
    ...['k80', 'p100', 'v100', 't4', 'a100'].map((model) => `nvidia-tesla-${model}`),
    ...['a10g', 'l4', 'l40s'].map((model) => `nvidia-${model}`),
  ],
};

const SPOT_LABELS = { [CAPACITY_TYPE_LABEL]: 'SPOT', 'karpenter.sh/capacity-type': 'spot' };

/** The part of a driver that is the same for Auto Scaling groups and for plain instances. */
export const commonDriver = (
  api: AwsApi,
  { prices, types }: Services,
  account: () => string | undefined,
): Omit<Driver, 'name' | 'list' | 'newGroup'> => ({
  ownsCalls: true,
  judgesEffects: true,
  gpu: GPU,
  machineKey: instanceIdOf,
  readEvent: async (event) => readEvent(event, { region: await api.region(), account: account() }),
  pricing: {
    hourlyPrice: (query, call) => prices.hourlyPrice(query, call),
    spotLabels: SPOT_LABELS,
  },
  machineTypes: (call) => types.offered(call),
  close: () => api.close(),
});
