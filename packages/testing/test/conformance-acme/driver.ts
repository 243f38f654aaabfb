// Acme's drivers, as an outside author would write them: against the public interface alone.
import { CloudError, type Driver, type ErrorCode, type Machine } from '@nodegroups/core';
import { CloudCalls, collectPages, ROLL_TAG, WriteTally } from '@nodegroups/core/driver';

export const idOf = (name: string) => `acme://${name}`;
export const nameOf = ({ id }: { id: string }) => id.slice('acme://'.length);

const CODES: Record<string, ErrorCode> = {
  rateLimitExceeded: 'throttled',
  forbidden: 'permission-denied',
  notFound: 'not-found',
  stale: 'conflict',
  backendError: 'unavailable',
  POOL_EXHAUSTED: 'out-of-capacity',
};

const STATES = {
  PENDING: 'creating',
  RUNNING: 'running',
  STOPPED: 'running',
  REPAIRING: 'unchanged',
  DELETING: 'deleting',
};

export const failureOf = (cloudCode: string) => ({
  code: CODES[cloudCode] ?? 'unknown',
  cloudCode,
  message: `Acme says ${cloudCode}`,
});

export class Api {
  readonly calls: CloudCalls;
  readonly ownsCalls = true;

  constructor(
    readonly cloud,
    readonly options,
  ) {
    const classify = (thrown, { kind }) =>
      new CloudError('unavailable', thrown.message, {
        effect: kind === 'read' ? 'none' : 'unknown',
      });
    this.calls = new CloudCalls({ ...options, classify });
  }

  errorOf({ status, body }, method: string) {
    const { code, message, cloudCode } = failureOf(body.reason);
    const effect = status >= 500 && method !== 'GET' ? 'unknown' : 'none';
    return new CloudError(code, message, { cloudCode, effect });
  }

  send(request, kind, signal) {
    return this.calls.run({ operation: request.path, kind, signal }, async () => {
      const reply = await this.cloud.send(request);
      if (reply.status !== 200) throw this.errorOf(reply, request.method);
      return reply.body;
    });
  }

  get(path: string, { signal }, page?: string) {
    return this.send({ method: 'GET', path, query: { page } }, 'read', signal);
  }

  list(path: string, call) {
    return collectPages(path, (page) => this.get(path, call, page));
  }

  /** With a `requestId` it is safe to send again. */
  async write({ method = 'POST', path, body = {}, requestId }, call) {
    const kind = requestId ? 'repeatable-write' : 'write';
    const reply = await this.send({ method, path, body, query: { requestId } }, kind, call.signal);
    await this.awaitOperation(reply.operation, call);
    return reply;
  }

  async awaitOperation(operation: string, call) {
    for (;;) {
      const { done, error } = await this.get(`/operations/${operation}`, call);
      if (error) {
        const { code, message, cloudCode } = failureOf(error);
        throw new CloudError(code, message, { cloudCode, effect: 'none' });
      }
      if (done) return;
      await this.options.clock.sleep(2000, call.signal);
    }
  }
}

abstract class Group {
  constructor(
    readonly api: Api,
    readonly name: string,
  ) {}

  get path() {
    return `/groups/${this.name}`;
  }

  abstract vms(call): Promise<object[]>;

  toMachine({ name, status, error, tags }): Machine {
    return {
      id: idOf(name),
      state: STATES[status],
      power: status === 'STOPPED' ? 'off' : 'on',
      failure: error && failureOf(error),
      writeId: tags.launch,
      rollMark: tags[ROLL_TAG],
    };
  }

  async machines(call) {
    return (await this.vms(call)).map((vm) => this.toMachine(vm));
  }

  async describe(_machines, call) {
    return (await this.vms(call)).map(({ name, address, tags }) => ({
      id: idOf(name),
      hostname: name,
      privateAddresses: [address],
      tags,
    }));
  }

  async template(call) {
    const { type } = await this.api.get(this.path, call);
    const { cpus, memoryMb, diskGb } = await this.api.get(`/types/${type}`, call);
    return { cores: cpus, memoryBytes: memoryMb * 2 ** 20, diskBytes: diskGb * 2 ** 30 };
  }
}

/** Acme keeps its target. */
export class ManagedGroup extends Group {
  vms(call) {
    return this.api.list(`${this.path}/vms`, call);
  }

  async read(call) {
    const { targetSize, stoppedSize, tags, etag } = await this.api.get(this.path, call);
    return {
      targetSize: targetSize + stoppedSize,
      machines: await this.machines(call),
      rollMark: tags[ROLL_TAG],
      version: etag,
    };
  }

  post(action: string, body, call) {
    return this.api.write({ path: `${this.path}/${action}`, body, requestId: call.writeId }, call);
  }

  async add(count, call) {
    return { machineIds: (await this.post('add', { count }, call)).names.map(idOf) };
  }

  async resize(size, call) {
    await this.post('resize', { size }, call);
  }

  async remove(machines, call) {
    await this.post('delete', { names: machines.map(nameOf) }, call);
  }

  async setPower(machines, on, call) {
    await this.post(on ? 'start' : 'stop', { names: machines.map(nameOf) }, call);
  }

  async markGroup(mark, call) {
    await this.post('tags', { [ROLL_TAG]: mark }, call);
  }
}

/** It leaves the end of each operation to `poll`. */
export class PolledGroup extends ManagedGroup {
  #start(action: string, body, { writeId, signal }) {
    const request = { method: 'POST', path: `${this.path}/${action}`, body };
    return this.api.send({ ...request, query: { requestId: writeId } }, 'repeatable-write', signal);
  }

  async add(count, call) {
    const { names, operation } = await this.#start('add', { count }, call);
    return { machineIds: names.map(idOf), token: operation };
  }

  async remove(machines, call) {
    return {
      token: (await this.#start('delete', { names: machines.map(nameOf) }, call)).operation,
    };
  }

  async poll(token, call) {
    const { done, error } = await this.api.get(`/operations/${token}`, call);
    if (error) return { status: 'failed', failure: failureOf(error) };
    return { status: done ? 'done' : 'running' };
  }
}

/** Plain VMs, which a tag makes members. */
export class TaggedGroup extends Group {
  async vms(call) {
    return (await this.api.list('/vms', call)).filter(({ tags }) => tags.group === this.name);
  }

  async read(call) {
    return { machines: await this.machines(call) };
  }

  checkMachineData({ tags = {} }) {
    if ('group' in tags) throw new CloudError('invalid-argument', 'the tag "group" is taken');
  }

  vmOf({ machineData, writeId }) {
    return {
      tags: { ...machineData?.tags, group: this.name, launch: writeId },
      userData: Buffer.from(machineData?.userData ?? '').toString('base64'),
    };
  }

  async launch(count, call) {
    const body = { prefix: this.name, count, ...this.vmOf(call) };
    const { names } = await this.api.write({ path: '/vms', body, requestId: call.writeId }, call);
    return { machineIds: names.map(idOf) };
  }

  async remove(machines, call) {
    const tally = new WriteTally();
    for (const machine of machines) {
      await this.api.write({ method: 'DELETE', path: `/vms/${nameOf(machine)}` }, call).then(
        () => tally.reach([machine]),
        (thrown) => tally.fail(thrown),
      );
    }
    tally.conclude();
  }

  async markMachines(machines, mark, call) {
    for (const machine of machines) {
      const request = { path: `/vms/${nameOf(machine)}/tags`, body: { [ROLL_TAG]: mark } };
      await this.api.write(request, call).catch((error) => {
        if (error.code !== 'not-found') throw error;
      });
    }
  }
}

export const acmeDriver = (api: Api, Kind): Driver => ({
  name: 'acme',
  ownsCalls: api.ownsCalls,
  list: async (call) =>
    (await api.list('/groups', call)).map(({ name }) => ({
      id: name,
      driver: new Kind(api, name),
    })),
  close: () => api.calls.close(),
});
