import { createProvider } from '@nodegroups/core';
import type { ConformanceHarness } from '@nodegroups/testing';
import { AcmeCloud, Refusal, SETTLE_MS, TYPES } from './cloud.js';
import { acmeDriver, Api, idOf, ManagedGroup, nameOf } from './driver.js';

function refuse(status: number, reason: string): never {
  throw new Refusal(status, reason);
}

function during(set, member) {
  set.add(member);
  return () => void set.delete(member);
}

/** Has every hook that Acme allows. The parts of the driver can be swapped for faulty ones. */
export function acmeHarness({ Group = ManagedGroup, Client = Api } = {}): ConformanceHarness {
  const cloud = new AcmeCloud();
  const { clock, troubles, gates, nextWrites } = cloud;
  const vm = (id: string) => cloud.vms.get(nameOf({ id }))!;
  const failing = (path: string, status: number, reason: string) =>
    during(gates, (request) => request.path === path && refuse(status, reason));
  const afterNextWrite = (act: () => void) =>
    void nextWrites.push((carryOut) => {
      const reply = carryOut();
      act();
      return reply;
    });
  const isManaged = 'resize' in Group.prototype;

  return {
    groups: ['web', 'batch'],
    clock,
    start: (options) => createProvider(acmeDriver(new Client(cloud, options), Group), options),
    settle: () => clock.sleep(SETTLE_MS),
    machines: (group) => cloud.live(group).map(({ name }) => idOf(name)),
    calls: () => cloud.calls,
    resize: (group, size) => cloud.resize(group, size),
    removeGroup: (group) => void cloud.groups.delete(group),
    useUnknownType: (group) => void (cloud.groups.get(group)!.type = 'novel'),
    failLaunches: (group) => during(troubles.stockOut, group),
    holdLaunches: (group) => during(troubles.heldLaunch, group),
    holdRemovals: (group) => during(troubles.heldRemoval, group),
    failListing: () => failing('/groups', 503, 'backendError'),
    ...(isManaged
      ? { failReads: (group) => failing(`/groups/${group}/vms`, 503, 'backendError') }
      : { refuseRemoval: (id) => void failing(`/vms/${nameOf({ id })}`, 403, 'forbidden') }),
    interceptReads: (intercept) =>
      during(cloud.afterReads, async ({ path, query }) => {
        const fault = await intercept(`${path}?page=${query.page ?? 0}`);
        if (fault === 'throttled') refuse(403, 'rateLimitExceeded');
        if (fault) refuse(503, 'backendError');
      }),
    refuseNextWrite: () => void nextWrites.push(() => refuse(403, 'forbidden')),
    throttleNextWrite: () => void nextWrites.push(() => refuse(403, 'rateLimitExceeded')),
    failNextReply: () => afterNextWrite(() => refuse(503, 'backendError')),
    loseNextReply: () =>
      afterNextWrite(() => {
        throw new Error('socket hang up');
      }),
    throttleAfterNextWrite() {
      const gate = () => refuse(403, 'rateLimitExceeded');
      afterNextWrite(() => gates.add(gate));
      return () => void gates.delete(gate);
    },
    failNextOperation() {
      nextWrites.push(() => cloud.startOperation({ names: [] }, 'CONDITION_NOT_MET'));
      return 'CONDITION_NOT_MET';
    },
    raceNextWrite: (group, size) =>
      void nextWrites.push((carryOut) => {
        cloud.resize(group, size);
        return carryOut();
      }),
    failRecreation: (id) =>
      void Object.assign(vm(id), { status: 'REPAIRING', error: 'POOL_EXHAUSTED' }),
    setPageSize: (size) => void (cloud.pageSize = size),
    stopMachine: (id) => void (vm(id).status = 'STOPPED'),
    detachMachine: (id) => void (vm(id).tags.group = undefined),
    addStranger(group) {
      const [name] = cloud.create(group, 1, {});
      return { id: idOf(name), isRunning: () => cloud.vms.get(name)?.status === 'RUNNING' };
    },
    exists: (id) => cloud.vms.has(nameOf({ id })),
    machineSize: () => ({
      cores: TYPES.medium.cpus,
      memoryBytes: TYPES.medium.memoryMb * 2 ** 20,
      diskBytes: TYPES.medium.diskGb * 2 ** 30,
    }),
    inspect(id) {
      const { name, address, tags, userData = '', status } = vm(id);
      return {
        hostname: name,
        privateAddresses: [address],
        tags,
        userData: Buffer.from(userData, 'base64').toString(),
        isStopped: status === 'STOPPED',
      };
    },
  };
}
