// Mistakes that an author could make in Acme's drivers.
import { randomUUID } from 'node:crypto';
import { CloudError } from '@nodegroups/core';
import { collectPages } from '@nodegroups/core/driver';
import { Api, ManagedGroup, nameOf, PolledGroup, TaggedGroup } from './driver.js';

/** `change` gets the sound members, bound to the instance, and returns those to replace. */
const faulty = (Sound, change) =>
  class extends Sound {
    constructor(...parts) {
      super(...parts);
      const sound = new Proxy({}, { get: (_, name) => Sound.prototype[name].bind(this) });
      Object.assign(this, change(sound, this));
    }
  };
const inApi = (change) => ({ Client: faulty(Api, change) });
const inGroup = (change) => ({ Group: faulty(ManagedGroup, change) });
const inTagged = (change) => ({ Group: faulty(TaggedGroup, change) });
const reading = (status, changes) =>
  inGroup((sound) => ({
    toMachine: (vm) => ({ ...sound.toMachine(vm), ...(vm.status === status && changes) }),
  }));
const sizing = (changes) =>
  inGroup((sound) => ({
    template: async (call) => ({ ...(await sound.template(call)), ...changes }),
  }));
const firstPageOf = (ending) =>
  inApi((sound, api) => ({
    list: async (path, call) =>
      path.endsWith(ending) ? (await api.get(path, call)).items : sound.list(path, call),
  }));
const WITHOUT_KEY = inGroup((sound) => ({
  post: (action, body, call) => sound.post(action, body, { ...call, writeId: undefined }),
}));

function deny({ code, message }): never {
  throw new CloudError(code, message, { effect: 'none' });
}

export const ABSOLUTE_RESIZE = inGroup(() => ({ add: undefined }));

const newestEtag = async (call, { api, path }) => (await api.get(path, call)).etag;
const etagOfRead = ({ snapshot }) => snapshot.version;

/** It grows by setting the size, under the ETag that `etagOf` gives. */
const resizing = (etagOf, more = (_sound, _group) => ({})) =>
  inGroup((sound, group) => ({
    add: undefined,
    async resize(size, call) {
      await group.post('resize', { size, etag: await etagOf(call, group) }, call);
    },
    ...more(sound, group),
  }));
export const GUARDED_RESIZE = resizing(etagOfRead);

const failingAs = (code, isMeant) =>
  inApi((sound) => ({
    send: (request, ...rest) =>
      sound.send(request, ...rest).catch((error) => {
        throw error.code === 'throttled' && isMeant(request)
          ? new CloudError(code, 'HTTP 403')
          : error;
      }),
  }));

/** For `catch`: gives `value` in place of an error with this code. */
const taking = (code, value) => (error) => {
  if (error.code !== code) throw error;
  return value;
};
const endingAtFailedPage = (ending) =>
  inApi((_, api) => ({
    list: (path, call) =>
      collectPages(path, (page) => {
        const reply = api.get(path, call, page);
        return page && path.endsWith(ending)
          ? reply.catch(taking('unavailable', { items: [] }))
          : reply;
      }),
  }));
const polling = (code, status) => ({
  Group: faulty(PolledGroup, (sound) => ({
    poll: (...all) =>
      sound.poll(...all).catch(taking(code, { status, failure: { code, message: code } })),
  })),
});

/** It reports no request to `onEvent`, so core sees each call of the driver as one. */
const WITHOUT_CLOUD_CALLS = inApi((_, api) => ({
  ownsCalls: false,
  async send(request) {
    const reply = await api.cloud.send(request);
    if (reply.status !== 200) throw api.errorOf(reply, request.method);
    return reply.body;
  },
}));
export const LATE_ETAG = resizing(etagOfRead, (sound, group) => ({
  read: async (call) => ({ ...(await sound.read(call)), version: await newestEtag(call, group) }),
}));

/** The law that must catch it, the mistake, a part of what is found, a part of the advice, and the parts. */
export const BUGS: [number, string, string, string, object][] = [
  [
    4,
    'machines that are not paged',
    'the instances, in pages of 1',
    'collectPages',
    firstPageOf('/vms'),
  ],
  [
    4,
    'groups that are not paged',
    'the groups, in pages of 1',
    'collectPages',
    firstPageOf('/groups'),
  ],
  [
    4,
    'a delete that looks its machines up on one page',
    'after a delete, with lists in pages',
    'collectPages',
    inGroup((sound, { api, path }) => ({
      async remove(machines, call) {
        const { items } = await api.get(`${path}/vms`, call);
        await sound.remove(
          machines.filter((it) => items.some(({ name }) => name === nameOf(it))),
          call,
        );
      },
    })),
  ],
  [
    4,
    'bare names as ids',
    'the instance ids',
    'spec.providerID',
    inGroup((sound) => ({ toMachine: (vm) => ({ ...sound.toMachine(vm), id: vm.name }) })),
  ],
  [
    4,
    'details from one page',
    'described with an address',
    'every page',
    inGroup((sound) => ({
      describe: async (...all) => (await sound.describe(...all)).slice(0, 1),
    })),
  ],
  [
    4,
    'details paired with machines by position',
    'the host name of',
    'its own details',
    inGroup((sound) => ({
      describe: async (machines, call) =>
        (await sound.describe(machines, call))
          .toReversed()
          .map((it, at) => ({ ...it, id: machines[at].id })),
    })),
  ],
  [
    3,
    'a failed page taken for the last',
    'after a failed read',
    'partial',
    inApi((sound) => ({ list: (path, call) => sound.list(path, call).catch(() => []) })),
  ],
  [
    3,
    'a throttled list of members taken for empty',
    'the instances after a refresh in which /groups/web/vms?page=0 is throttled',
    'partial',
    inGroup((sound) => ({ vms: (call) => sound.vms(call).catch(taking('throttled', [])) })),
  ],
  [
    3,
    'a failed list of all VMs taken for empty',
    'the instances after a refresh in which /vms?page=0 is unavailable',
    'partial',
    inTagged((sound) => ({ vms: (call) => sound.vms(call).catch(taking('unavailable', [])) })),
  ],
  [
    3,
    'a failed later page of members taken for the end',
    '/groups/web/vms?page=1 is unavailable',
    'partial',
    endingAtFailedPage('/vms'),
  ],
  [
    3,
    'a failed later page of groups taken for the end',
    'the groups after a refresh in which /groups?page=1',
    'partial',
    endingAtFailedPage('/groups'),
  ],
  [
    3,
    'a throttled record of the group taken for a target of 0',
    'the target after a refresh in which /groups/web?',
    'partial',
    inGroup((sound) => ({
      read: (call) =>
        sound.read(call).catch(async (error) => {
          if (error.code !== 'throttled') throw error;
          return { targetSize: 0, machines: await sound.machines(call) };
        }),
    })),
  ],
  [
    6,
    'members told by their name',
    'with a stranger beside them',
    'never by their name',
    inTagged((_, { api, name }) => ({
      vms: async (call) => (await api.list('/vms', call)).filter((vm) => vm.name.startsWith(name)),
    })),
  ],
  [
    6,
    'departures told by their name',
    'never was a member is reported done',
    '`departed`',
    inGroup((_, { name }) => ({
      departed: async (ids) => ids.filter((id) => nameOf({ id }).startsWith(name)),
    })),
  ],
  [
    7,
    'deleting machines read as running',
    'a deleted machine while it goes',
    '`deleting`',
    reading('DELETING', { state: 'running' }),
  ],
  [
    7,
    'deleting machines read as unchanged',
    'a deleted machine while it goes',
    '`deleting`',
    reading('DELETING', { state: 'unchanged' }),
  ],
  [
    7,
    'an untrue unlistedMeansGone',
    'alive is called gone',
    'unlistedMeansGone',
    inGroup(() => ({ unlistedMeansGone: true })),
  ],
  [
    8,
    'stopped machines left out of the list',
    'the instances after',
    'list a stopped machine',
    inGroup((sound) => ({
      vms: async (call) => (await sound.vms(call)).filter((vm) => vm.status !== 'STOPPED'),
    })),
  ],
  [
    8,
    'stopped machines left out of the target',
    'count toward the target',
    'standby',
    inGroup((sound, { api, path }) => ({
      read: async (call) => ({
        ...(await sound.read(call)),
        targetSize: (await api.get(path, call)).targetSize,
      }),
    })),
  ],
  [
    8,
    'stopped machines on standby, yet in the target',
    'the instances after',
    'standby',
    reading('STOPPED', { standby: true }),
  ],
  [
    8,
    'stopped machines read as deleting',
    'after one of 2 was stopped',
    '`running`',
    reading('STOPPED', { state: 'deleting' }),
  ],
  [
    8,
    'a stop that reads never show',
    'the power of both',
    '`power`',
    reading('STOPPED', { power: 'on' }),
  ],
  [
    8,
    'a stop of the whole group',
    'the power of both',
    'just the machines',
    inGroup((sound) => ({
      setPower: (_, on, call) => sound.setPower(call.snapshot.machines, on, call),
    })),
  ],
  [
    9,
    'wanted machines read as running',
    'held launches',
    '`creating`',
    reading('PENDING', { state: 'running' }),
  ],
  [
    10,
    'failed launches without their error',
    'failed instances',
    '`failure`',
    reading('PENDING', { failure: undefined }),
  ],
  [
    11,
    'a failed recreation read as a launch',
    'the failed launches after a restart',
    '`unchanged`',
    reading('REPAIRING', { state: 'creating' }),
  ],
  [
    11,
    'a failed recreation without its error',
    'healthy, of that machine',
    '`failure`',
    reading('REPAIRING', { failure: undefined }),
  ],
  [
    13,
    'an operation that fails after a 200',
    'failed with CONDITION_NOT_MET',
    'await it',
    inApi(() => ({ awaitOperation: () => Promise.resolve() })),
  ],
  [
    13,
    'a throttled poll taken for success',
    'failed with CONDITION_NOT_MET',
    '`poll`',
    polling('throttled', 'done'),
  ],
  [
    13,
    'bare names in machineIds',
    'the ids that an increase names',
    'machineIds',
    inGroup((sound) => ({
      add: async (...all) => ({
        machineIds: (await sound.add(...all)).machineIds.map((id) => nameOf({ id })),
      }),
    })),
  ],
  [15, 'an absolute resize', 'an increase of 1 raced', 'grow with `add`', ABSOLUTE_RESIZE],
  [
    15,
    'an ETag fetched just before the write',
    'an increase undid a growth',
    'never a newer one',
    resizing(newestEtag),
  ],
  [
    15,
    'an ETag read after the size',
    'an increase undid a growth',
    'the same reply as the size',
    LATE_ETAG,
  ],
  [
    15,
    'an ETag read after the size, without CloudCalls',
    'an increase undid a growth',
    'the same reply as the size',
    { ...LATE_ETAG, ...WITHOUT_CLOUD_CALLS },
  ],
  [
    15,
    'a delete that then sets the size',
    'a delete of 1 raced',
    'remove by name',
    inGroup((sound) => ({
      async remove(machines, call) {
        await sound.remove(machines, call);
        await sound.resize(call.snapshot.targetSize - machines.length, {
          ...call,
          writeId: undefined,
        });
      },
    })),
  ],
  [
    16,
    'a retry under a new key',
    'with a lost reply',
    'call.writeId',
    inApi((sound) => ({
      send: (request, kind, signal) =>
        sound
          .send(request, 'write', signal)
          .catch(() =>
            sound.send(
              { ...request, query: { ...request.query, requestId: randomUUID() } },
              kind,
              signal,
            ),
          ),
    })),
  ],
  [
    16,
    'a server error taken for a refusal',
    'behind a server error',
    '`unknown`',
    { ...WITHOUT_KEY, ...inApi((sound) => ({ errorOf: (reply) => sound.errorOf(reply, 'GET') })) },
  ],
  [
    16,
    'throttling taken for a denial',
    'the code of a throttled increase',
    '`throttled`',
    inApi((sound) => ({
      errorOf: (reply, method) =>
        reply.status === 403
          ? new CloudError('permission-denied', 'HTTP 403')
          : sound.errorOf(reply, method),
    })),
  ],
  [
    16,
    'a throttled delete taken for a denial',
    'the code of a throttled delete',
    '`throttled`',
    { ...WITHOUT_KEY, ...failingAs('permission-denied', ({ path }) => path.endsWith('/delete')) },
  ],
  [
    16,
    'a throttled listing taken for a denial',
    'a refresh that is throttled reports permission-denied',
    '`throttled`',
    failingAs('permission-denied', ({ path }) => path === '/groups'),
  ],
  [
    16,
    'a throttled poll taken for a failed operation',
    'before the cloud began to throttle',
    '`poll`',
    polling('throttled', 'failed'),
  ],
  [
    16,
    'a server error on a poll taken for a failed operation',
    '/operations/',
    '`poll`',
    polling('unavailable', 'failed'),
  ],
  [
    16,
    'a throttled look-up taken for a machine that has gone',
    'after a delete in which',
    'not as an answer',
    inGroup((sound, { api }) => ({
      async remove(machines, call) {
        const vms = await api.list('/vms', call).catch(taking('throttled', []));
        await sound.remove(
          machines.filter((it) => vms.some(({ name }) => name === nameOf(it))),
          call,
        );
      },
    })),
  ],
  [
    16,
    'an increase that is sent again when its operation cannot be read',
    'an increase of 2 made 4 machines',
    'not as an answer',
    inGroup((sound) => ({
      add: (count, call) =>
        sound.add(count, call).catch((error) => {
          if (error.code !== 'unavailable') throw error;
          return sound.add(count, { ...call, writeId: randomUUID() });
        }),
    })),
  ],
  [
    16,
    'a throttled read taken for a missing group',
    'a running machine is missing',
    'says nothing of the group',
    failingAs('not-found', ({ path }) => path === '/groups/web'),
  ],
  [
    16,
    'a delete that is denied when its connection breaks',
    'a delete that removed its machine with a lost reply',
    '`unknown`',
    inGroup((sound) => ({
      remove: (machines, call) =>
        sound.remove(machines, { ...call, writeId: undefined }).catch((error) => {
          if (!error.cloudCode) deny(error);
          throw error;
        }),
    })),
  ],
  [
    16,
    'throttling after the write went out',
    'began to throttle reports the effect "none"',
    'call.signal',
    inApi((sound) => ({ write: (request) => sound.write(request, {}) })),
  ],
  [
    16,
    'a launch whose id is lost',
    'a new process repeats',
    '`writeId`',
    inTagged((sound) => ({
      launch: (count, call) => sound.launch(count, { ...call, writeId: undefined }),
    })),
  ],
  [
    16,
    'user data that is encoded twice',
    'the user data of',
    '`machineData`',
    inTagged((sound) => ({
      vmOf: (call) => ({ ...sound.vmOf(call), userData: btoa(sound.vmOf(call).userData) }),
    })),
  ],
  [
    12,
    'one idempotency key for every write',
    'after growing to the maximum',
    'idempotency key',
    inGroup((sound, { name }) => ({
      add: (count, call) => sound.add(count, { ...call, writeId: name }),
    })),
  ],
  [
    18,
    'an increase that is off by one',
    'the machines made by an increase',
    'just the machines asked for',
    inGroup((sound) => ({ add: (count, call) => sound.add(count + 1, call) })),
  ],
  [
    18,
    'a delete of the first machine alone',
    'after deleting 2 of 4',
    'remove machines by name',
    inGroup((sound) => ({ remove: (machines, call) => sound.remove(machines.slice(0, 1), call) })),
  ],
  [
    18,
    'a delete that only takes the machine out of its group',
    'whether a deleted machine exists',
    'destroy the machine',
    inGroup((_, { api }) => ({
      async remove(machines, call) {
        for (const machine of machines)
          await api.write(
            { path: `/vms/${nameOf(machine)}/tags`, body: { group: undefined } },
            call,
          );
      },
    })),
  ],
  [
    16,
    'a delete that is denied once throttling follows it',
    'a delete that removed its machine before the cloud began to throttle',
    '`unknown`',
    inGroup((sound) => ({ remove: (...all) => sound.remove(...all).catch(deny) })),
  ],
  [
    16,
    'a delete that is denied after a server error',
    'a delete that removed its machine behind a server error',
    '`unknown`',
    inGroup((sound) => ({
      remove: (machines, call) =>
        sound.remove(machines, { ...call, writeId: undefined }).catch(deny),
    })),
  ],
  [
    22,
    'a refused removal that is swallowed',
    'succeeded, and must be refused',
    'WriteTally',
    inTagged((sound) => ({ remove: (...all) => sound.remove(...all).catch(() => {}) })),
  ],
  [25, 'memory in MiB', 'as no machine does', 'in bytes', sizing({ memoryBytes: 16_384 })],
  [
    25,
    'memory in millions of bytes',
    'and the machine 17179869184',
    'a MiB is',
    sizing({ memoryBytes: 16_384e6 }),
  ],
  [25, 'millicores', 'as no machine does', 'in vCPUs', sizing({ cores: 4000 })],
  [25, 'a disk in GiB', 'a disk of 100 bytes', 'in bytes', sizing({ diskBytes: 100 })],
  [
    25,
    'a disk in KiB',
    'a disk of 104857600 bytes',
    'in bytes',
    sizing({ diskBytes: 100 * 2 ** 20 }),
  ],
  [
    25,
    'a disk 1,024 times too large',
    'and the machine 107374182400',
    'in bytes',
    sizing({ diskBytes: 100 * 2 ** 40 }),
  ],
  [
    25,
    'a disk in billions of bytes',
    'and the machine 107374182400',
    'a MiB is',
    sizing({ diskBytes: 100e9 }),
  ],
  [
    25,
    'reserved memory in KiB',
    'reserves 524288 bytes of memory',
    'in bytes',
    sizing({ reserved: { memoryBytes: 512 * 1024 } }),
  ],
  [
    25,
    'a reserved disk in MiB',
    'reserves 10240 bytes of ephemeral-storage',
    'in bytes',
    sizing({ reserved: { diskBytes: 10_240 } }),
  ],
  [
    25,
    'a default size when the look-up is throttled',
    'the cores of a template in which',
    'never guess',
    inGroup((sound) => ({
      template: (call) =>
        sound.template(call).catch(taking('throttled', { cores: 2, memoryBytes: 2 ** 33 })),
    })),
  ],
  [
    28,
    'an untrue canKeepTarget',
    'after replacing one of 2',
    'canKeepTarget',
    inGroup(() => ({ canKeepTarget: true })),
  ],
  [
    29,
    'a mark that is never removed',
    'a second roll',
    'remove it for undefined',
    inGroup((sound) => ({ markGroup: async (mark, call) => mark && sound.markGroup(mark, call) })),
  ],
  [
    29,
    'a mark that is never read',
    'has taken over',
    'rollMark',
    inTagged((sound) => ({ toMachine: (vm) => ({ ...sound.toMachine(vm), rollMark: undefined }) })),
  ],
];

/** Those that no optional hook is needed to catch. */
export const CAUGHT_WITHOUT_HOOKS = [
  'bare names as ids',
  'details from one page',
  'deleting machines read as running',
  'deleting machines read as unchanged',
  'stopped machines left out of the list',
  'stopped machines left out of the target',
  'stopped machines on standby, yet in the target',
  'stopped machines read as deleting',
  'a stop that reads never show',
  'a stop of the whole group',
  'bare names in machineIds',
  'a launch whose id is lost',
  'one idempotency key for every write',
  'an increase that is off by one',
  'a delete of the first machine alone',
  'memory in MiB',
  'millicores',
  'a disk in GiB',
  'a disk in KiB',
  'reserved memory in KiB',
  'an untrue canKeepTarget',
  'a mark that is never removed',
  'a mark that is never read',
];
