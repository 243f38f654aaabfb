// Acme, a small REST cloud with the habits that trip drivers up. A 200 only starts an operation, the
// rate limit is a 403, a wanted VM is listed before it exists, and stopped VMs are counted apart.
import { ManualClock } from '@nodegroups/testing';

const OPERATION_MS = 2000;
const BOOT_MS = 20_000;
const DELETE_MS = 15_000;
export const SETTLE_MS = 30_000;
export const TYPES = { medium: { cpus: 4, memoryMb: 16_384, diskGb: 100 } };

export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly reason: string,
  ) {
    super(reason);
  }
}

interface Vm {
  name: string;
  status: 'PENDING' | 'RUNNING' | 'STOPPED' | 'REPAIRING' | 'DELETING';
  address: string;
  /** `group` makes it a member. */
  tags: Record<string, string | undefined>;
  /** In base64. */
  userData?: string;
  error?: string;
}

interface Request {
  method: string;
  path: string;
  query?: { page?: string; requestId?: string };
  body?;
}

export class AcmeCloud {
  readonly clock = new ManualClock();
  readonly groups = new Map(['web', 'batch'].map((name) => [name, { type: 'medium', tags: {} }]));
  readonly vms = new Map<string, Vm>();
  readonly calls: { write: boolean }[] = [];
  /** The groups that each trouble has struck. */
  readonly troubles = { stockOut: new Set(), heldLaunch: new Set(), heldRemoval: new Set() };
  /** Each sees every request first, and may throw. */
  readonly gates = new Set<(request: Request) => void>();
  /** Each gets one write, and the way to carry it out. */
  readonly nextWrites: ((carryOut: () => object) => object)[] = [];
  /** Each sees the reply to every read, and may hold it back or throw. */
  readonly afterReads = new Set<(request: Request) => Promise<void>>();
  pageSize = 50;
  readonly #operations = new Map<string, { endsAt: number; error?: string }>();
  readonly #replies = new Map<string, object>();
  #serial = 0;

  members(group: string) {
    return [...this.vms.values()].filter(({ tags }) => tags.group === group);
  }

  live(group: string) {
    return this.members(group).filter(({ status }) => status !== 'DELETING');
  }

  create(prefix: string, count: number, tags: Vm['tags'], userData?: string) {
    return Array.from({ length: count }, () => {
      const [name, address] = [`${prefix}-${++this.#serial}`, `10.0.0.${this.#serial}`];
      const vm: Vm = { name, status: 'PENDING', address, tags: { ...tags }, userData };
      this.vms.set(name, vm);
      this.#finish(vm, BOOT_MS, this.troubles.heldLaunch, () => {
        if (vm.status !== 'PENDING') return;
        if (this.troubles.stockOut.has(tags.group)) vm.error = 'POOL_EXHAUSTED';
        else vm.status = 'RUNNING';
      });
      return name;
    });
  }

  /** Going down, it takes the oldest. */
  resize(group: string, size: number) {
    const live = this.live(group);
    for (const { name } of live.slice(0, Math.max(0, live.length - size))) this.#delete(name);
    this.create(group, Math.max(0, size - live.length), { group });
  }

  startOperation(result: object, error?: string) {
    const operation = `operation-${this.#operations.size}`;
    this.#operations.set(operation, { endsAt: this.clock.now() + OPERATION_MS, error });
    return { operation, ...result };
  }

  async send(request: Request): Promise<{ status: number; body }> {
    this.calls.push({ write: request.method !== 'GET' });
    try {
      for (const gate of this.gates) gate(request);
      const isRead = request.method === 'GET';
      const body = structuredClone(isRead ? this.#read(request) : this.#writeOnce(request));
      if (isRead) for (const after of this.afterReads) await after(request);
      return { status: 200, body };
    } catch (thrown) {
      if (thrown instanceof Refusal) return { status: thrown.status, body: thrown };
      throw thrown;
    }
  }

  #read({ path, query }: Request) {
    const [, kind, name, part] = path.split('/');
    const paged = (items: object[]) => {
      const [from, to] = [0, this.pageSize].map((at) => at + Number(query?.page ?? 0));
      return { items: items.slice(from, to), next: to < items.length ? String(to) : undefined };
    };
    if (kind === 'types') return found(TYPES[name]);
    if (kind === 'vms') return paged([...this.vms.values()]);
    if (kind === 'operations') {
      const { endsAt, error } = found(this.#operations.get(name));
      return this.clock.now() < endsAt ? { done: false } : { done: true, error };
    }
    if (!name) return paged(Array.from(this.groups.keys(), (each) => ({ name: each })));
    const group = found(this.groups.get(name));
    if (part === 'vms') return paged(this.members(name));
    const stoppedSize = this.live(name).filter(({ status }) => status === 'STOPPED').length;
    const targetSize = this.live(name).length - stoppedSize;
    return { ...group, targetSize, stoppedSize, etag: this.#etagOf(name) };
  }

  #etagOf(group: string) {
    return this.live(group)
      .map(({ name }) => name)
      .join();
  }

  #writeOnce(request: Request) {
    const { requestId } = request.query ?? {};
    const carryOut = () => {
      const reply =
        this.#replies.get(requestId!) ?? this.startOperation(this.#write(request) ?? {});
      if (requestId) this.#replies.set(requestId, reply);
      return reply;
    };
    const interfere = request.path.endsWith('/tags') ? undefined : this.nextWrites.shift();
    return interfere ? interfere(carryOut) : carryOut();
  }

  #write({ method, path, body }: Request): object | void {
    const [, kind, name, action] = path.split('/');
    if (kind === 'vms' && !name)
      return { names: this.create(body.prefix, body.count, body.tags, body.userData) };
    if (method === 'DELETE') return this.#delete(name);
    const target = found(kind === 'vms' ? this.vms.get(name) : this.groups.get(name));
    switch (action) {
      case 'tags':
        return void Object.assign(target.tags, body);
      case 'add':
        return { names: this.create(name, body.count, { group: name }) };
      case 'resize':
        if (body.etag !== undefined && body.etag !== this.#etagOf(name))
          throw new Refusal(412, 'stale');
        return this.resize(name, body.size);
      case 'delete':
        return body.names.forEach((vm) => this.#delete(vm));
      case 'stop':
      case 'start':
        for (const vm of body.names)
          found(this.vms.get(vm)).status = action === 'stop' ? 'STOPPED' : 'RUNNING';
        return;
      default:
        throw new Refusal(400, 'invalid');
    }
  }

  #delete(name: string) {
    const vm = found(this.vms.get(name));
    vm.status = 'DELETING';
    this.#finish(vm, DELETE_MS, this.troubles.heldRemoval, () => this.vms.delete(name));
  }

  #finish(vm: Vm, ms: number, held: Set<unknown>, end: () => void) {
    this.clock.deadline(ms, () =>
      held.has(vm.tags.group) ? this.#finish(vm, ms, held, end) : end(),
    );
  }
}

function found<T>(thing: T | undefined): T {
  if (thing === undefined) throw new Refusal(404, 'notFound');
  return thing;
}
