const MINUTE = 60_000;
const BOOT_MS = 30_000;
const REGISTER_MS = 10 * MINUTE;

/** A CI service, and the runners on a simulated group's machines. As on GitHub, a busy runner cannot be removed. */
export class FakeCi {
  /** Machines that the autoscaler removed while their runner had a job, or could have been dealt one. */
  harmed = [];
  submitted = 0;
  finished = [];
  queue = [];
  /** By name. */
  registered = new Map();
  /** Tokens that a runner has used. */
  spent = [];
  isDown = false;
  /** How long a machine takes to register once it runs. */
  bootMs = (_machine) => BOOT_MS;
  nameOf = (machine) => machine.hostname.split('.')[0].toUpperCase();
  /** The minutes of a job that an idle runner gets just as it is to be removed, or 0 for none. */
  lastMomentJob = () => 0;

  #clock;
  #cloud;
  #needsToken;
  #boots = new Map();
  #tokens = new Map();
  #lastToken = 0;
  #removalsSeen = 0;

  constructor(clock, cloud, { needsToken }) {
    this.#clock = clock;
    this.#cloud = cloud;
    this.#needsToken = needsToken;
    const tick = () => {
      this.update();
      clock.deadline(10_000, tick);
    };
    clock.deadline(0, tick);
  }

  /** What the autoscaler sees. */
  service = {
    runners: async () => {
      this.#answer();
      return [...this.registered.values()].map(({ name, online, job, idleSince }) => ({
        name,
        online,
        busy: job !== undefined,
        idleSince,
      }));
    },
    queuedJobs: async () => {
      this.#answer();
      return this.queue.map(({ id, queuedAt }) => ({ id, queuedAt }));
    },
    removeRunner: async (name) => {
      this.#answer();
      const runner = this.registered.get(name);
      const minutes = runner?.online && !runner.job && this.lastMomentJob();
      if (minutes) this.#deal(runner, this.#newJob(minutes));
      if (runner?.job) return false;
      this.registered.delete(name);
      return true;
    },
    bootScript: async () => {
      this.#answer();
      const script = `register --token secret-${++this.#lastToken}`;
      this.#tokens.set(script, this.#clock.now() + REGISTER_MS);
      return script;
    },
  };

  get online() {
    return [...this.registered.values()].filter((it) => it.online);
  }

  get busy() {
    return this.online.filter(({ job }) => job).map(({ machineId }) => machineId);
  }

  submit(minutes, count = 1) {
    for (let at = 0; at < count; at++) this.queue.push(this.#newJob(minutes));
    this.update();
  }

  /** Catches up with the cloud and the clock, and deals jobs to idle runners. */
  update() {
    const now = this.#clock.now();
    const machines = this.#cloud.machines('runners');
    for (const { id, cause } of this.#cloud.removals.slice(this.#removalsSeen)) {
      this.#removalsSeen++;
      const runner = [...this.registered.values()].find(({ machineId }) => machineId === id);
      if (!runner) continue;
      if (cause !== 'eviction') this.harmed.push(id);
      if (runner.job) this.queue.push({ ...runner.job, id: `${runner.job.id}+`, queuedAt: now });
      Object.assign(runner, { online: false, job: undefined });
    }
    for (const machine of machines) this.#boot(machine, now);
    for (const runner of this.online) {
      if (runner.job?.endsAt <= now) {
        this.finished.push(runner.job.id);
        Object.assign(runner, { job: undefined, idleSince: now });
      }
      if (!runner.job && this.queue.length > 0) this.#deal(runner, this.queue.shift());
    }
  }

  #newJob(minutes) {
    return { id: `job-${++this.submitted}`, queuedAt: this.#clock.now(), minutes };
  }

  #deal(runner, job) {
    runner.job = { ...job, endsAt: this.#clock.now() + job.minutes * MINUTE };
  }

  #boot(machine, now) {
    const boot = this.#boots.get(machine.id) ?? { launchedAt: now };
    this.#boots.set(machine.id, boot);
    if (machine.state !== 'running' || boot.isOver) return;
    boot.endsAt ??= now + this.bootMs(machine);
    if (now < boot.endsAt) return;
    boot.isOver = true;
    if (now > boot.launchedAt + REGISTER_MS) return;
    if (this.#needsToken) {
      if (!(now <= this.#tokens.get(machine.userData))) return;
      this.#tokens.delete(machine.userData);
      this.spent.push(machine.userData);
    }
    const name = this.nameOf(machine);
    this.registered.set(name, { name, machineId: machine.id, online: true, idleSince: now });
  }

  #answer() {
    if (this.isDown) throw new Error('the CI service is down');
    this.update();
  }
}
