import { parseQuantity } from '@nodegroups/core';
import { expectSame, expectTrue } from '../expect.js';
import type { Case } from '../trial.js';

const MIB = 2 ** 20;
/** Wider than any cloud's range, and narrow enough that a factor of 1,000 leaves it. */
const LEAST_BYTES_A_CORE = 32 * MIB;
const MOST_BYTES_A_CORE = 512 * 1024 * MIB;
const LEAST_DISK_BYTES = 1024 * MIB;
/** No kubelet keeps so little, unless it keeps nothing. */
const LEAST_RESERVED_BYTES = MIB;

/** What is left of a size in MiB or GiB that was taken for MB or GB. */
const DECIMAL_SHARES = [1e6 / 2 ** 20, 1e9 / 2 ** 30];

/** A template may leave out what the hypervisor, the kernel and the system's partitions keep. */
function expectFit(what: string, bytes: number, real: number, least: number): void {
  const isDecimal = DECIMAL_SHARES.some((share) => Math.abs(bytes - share * real) <= MIB);
  expectTrue(
    !isDecimal && bytes <= real && bytes >= least,
    `the template has ${bytes} bytes of ${what}, and the machine ${real}`,
  );
}

export const TEMPLATE_UNITS: Case = {
  mend: 'give `cores` in vCPUs, and `memoryBytes` and `diskBytes` in bytes, in `reserved` too: a MiB is 2 ** 20 of them',
  async check(trial) {
    const { capacity = {}, allocatable = {} } =
      (await trial.group.templateNodeInfo()).node.status ?? {};
    const cores = parseQuantity(capacity.cpu ?? '0');
    const memory = parseQuantity(capacity.memory ?? '0');
    const disk = parseQuantity(capacity['ephemeral-storage'] ?? '0');
    expectTrue(
      memory / cores >= LEAST_BYTES_A_CORE && memory / cores <= MOST_BYTES_A_CORE,
      `the template has ${cores} cores and ${memory} bytes of memory, as no machine does`,
    );
    expectTrue(disk === 0 || disk >= LEAST_DISK_BYTES, `the template has a disk of ${disk} bytes`);
    for (const [name, bytes] of Object.entries({ memory, 'ephemeral-storage': disk })) {
      const reserved = bytes - parseQuantity(allocatable[name] ?? '0');
      expectTrue(
        reserved === 0 || reserved >= LEAST_RESERVED_BYTES,
        `the template reserves ${reserved} bytes of ${name}`,
      );
    }

    const real = await trial.need('machineSize').machineSize(trial.group.id);
    expectSame("the template's cores", cores, real.cores);
    expectFit('memory', memory, real.memoryBytes, 0.9 * real.memoryBytes - 256 * MIB);
    if (disk === 0) return;
    if (real.diskBytes === undefined) trial.lacks.add('diskBytes');
    else expectFit('disk', disk, real.diskBytes, real.diskBytes / 4);
  },
};
