import type { AwsInstanceType, InstanceTypeRow } from './instance-type.js';
import { ROWS } from './rows.generated.js';

function fromRow(row: InstanceTypeRow): AwsInstanceType {
  const [name, arch, vcpus, memoryMiB, networkInterfaces, ipv4PerInterface, ...rest] = row;
  const [maxEbsAttachments, ebsAttachmentsShared, devices] = rest;
  return {
    name,
    arch,
    vcpus,
    memoryMiB,
    networkInterfaces,
    ipv4PerInterface,
    maxEbsAttachments,
    ebsAttachmentsShared,
    ...devices,
  };
}

/**
 * EC2's instance types by name, as of this release. A provider asks EC2 about any other. The
 * figures are EC2's answers to `DescribeInstanceTypes`, as recorded by the moto project
 * (Apache-2.0). After a build, `node packages/aws/scripts/instance-types.mjs` rewrites them from
 * moto, or with `--account` from your own account.
 */
export const instanceTypes: ReadonlyMap<string, AwsInstanceType> = new Map(
  ROWS.map((row) => [row[0], fromRow(row)]),
);
