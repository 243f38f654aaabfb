import { createProvider } from '@nodegroups/core';
import { MemoryCloud, type MemoryCloudOptions } from '../../../core/test/memory/cloud.js';
import { memoryDriver } from '../../../core/test/memory/driver.js';
import { nodegroups, start } from './command.js';
import { offer } from './provider-module.js';

/** A cloud with web_1 to web_3 and an empty gpu group, and the command pointed at it. */
export function onMemoryCloud(
  options: MemoryCloudOptions & { extend?: (groupId: string) => object } = {},
) {
  const cloud = new MemoryCloud(options);
  const { clock } = cloud;
  const web = cloud.addGroup('web', 3);
  const gpu = cloud.addGroup('gpu');
  const flags = () => [
    ...offer((given) => createProvider(memoryDriver(cloud, options.extend), given)),
    ...'--nodes 2:10:web --nodes 0:4:gpu'.split(' '),
  ];
  return {
    cloud,
    web,
    gpu,
    flags,
    run: (...args: string[]) => nodegroups([...flags(), ...args], { clock }),
    start: (...args: string[]) => start([...flags(), ...args], { clock }),
  };
}

/** The same, where web_1 is also host-1.lan and 10.0.0.1, and a group can hold a roll's mark. */
export function onDescribedCloud(more: object = {}) {
  const describe = async (machines) =>
    machines.map(({ id }) => {
      const serial = id.split('/').at(-1);
      return {
        id,
        hostname: `host-${serial}.lan`,
        privateAddresses: [`10.0.0.${serial}`],
        tags: {},
      };
    });
  const setting = onMemoryCloud({
    extend: (groupId) => ({
      describe,
      markGroup: async (rollMark) => void (setting.cloud.group(groupId).extras = { rollMark }),
      ...more,
    }),
  });
  return setting;
}
