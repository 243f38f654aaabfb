// EKS, the Price List and Service Quotas. Their JSON arrives flattened into dotted parameters.
import { given } from '../simulation/given.js';
import { WINDOWS_FACTOR } from './ec2-actions.js';
import { type Actions, type Document, Refusal } from './protocol.js';
import type { World } from './world.js';

export const eksActions = ({ managedNodeGroups }: World): Actions => ({
  DescribeNodegroup: {
    takes: ['clusterName', 'nodegroupName'],
    run(params) {
      const name = params.text('nodegroupName');
      const nodegroup = managedNodeGroups.find(
        (it) => it.clusterName === params.text('clusterName') && it.nodegroupName === name,
      );
      if (nodegroup)
        return { nodegroup: { capacityType: 'ON_DEMAND', status: 'ACTIVE', ...given(nodegroup) } };
      throw new Refusal('ResourceNotFoundException', `No node group found for name: ${name}.`, 404);
    },
  },
});

export const quotaActions = ({ catalogue }: World): Actions => ({
  GetServiceQuota: {
    takes: ['ServiceCode', 'QuotaCode'],
    run(params) {
      const QuotaCode = params.text('QuotaCode');
      const Value = catalogue.quotas.get(QuotaCode);
      if (params.text('ServiceCode') !== 'ec2' || Value === undefined)
        throw new Refusal('NoSuchResourceException', 'The quota does not exist.');
      return { Quota: { QuotaCode, Value } };
    },
  },
});

const PLAIN_USE = {
  tenancy: 'Shared',
  preInstalledSw: 'NA',
  capacitystatus: 'Used',
  licenseModel: 'No License required',
  marketoption: 'OnDemand',
};

/** As in the real list, a type has many products, and the plain one does not come first. */
const PRODUCTS: readonly (readonly [attributes: Document, factor: number])[] = [
  [{ operatingSystem: 'Linux', tenancy: 'Dedicated' }, 1.1],
  [{ operatingSystem: 'Linux', preInstalledSw: 'SQL Std' }, 5],
  [{ operatingSystem: 'Linux', capacitystatus: 'AllocatedCapacityReservation' }, 0],
  [{ operatingSystem: 'Linux', marketoption: 'CapacityBlock' }, 0],
  [{ operatingSystem: 'Linux' }, 1],
  [{ operatingSystem: 'Windows', licenseModel: 'Bring your own license' }, 1],
  [{ operatingSystem: 'Windows' }, WINDOWS_FACTOR],
];

export const pricingActions = ({ catalogue, settings }: World): Actions => ({
  GetProducts: {
    takes: ['ServiceCode', 'Filters'],
    run(params) {
      if (params.text('ServiceCode') !== 'AmazonEC2')
        throw new Refusal('InvalidParameterException', 'Only AmazonEC2 is simulated');
      const filters = params.structures('Filters', 'Field');
      const offers = [...catalogue.instanceTypes.values()].flatMap((type) =>
        Object.entries({ [settings.region]: type.price, ...type.localZonePrices }).map(
          ([regionCode, price]) => ({ instanceType: type.name, regionCode, price }),
        ),
      );
      const PriceList = offers.flatMap(({ price, ...place }) =>
        PRODUCTS.flatMap(([own, factor]) => {
          const attributes: Document = { ...PLAIN_USE, ...own, ...place };
          const isWanted = filters.every((it) => attributes[it.text('Field')] === it.text('Value'));
          if (price === undefined || !isWanted) return [];
          const rate = { unit: 'Hrs', pricePerUnit: { USD: (price * factor).toFixed(10) } };
          const terms = { OnDemand: { 'SKU.TERM': { priceDimensions: { 'SKU.TERM.1': rate } } } };
          return JSON.stringify({ product: { attributes }, terms });
        }),
      );
      return { FormatVersion: 'aws_v1', PriceList };
    },
  },
});
