import { parseQuantity } from '@nodegroups/core';
import { expectSame, expectTrue } from '../expect.js';
import type { Case } from '../trial.js';

const MIB = 2 ** 20;
/** Wider than any cloud's range, and narrow enough that a factor of 1,000 leaves it. */
const LEAST_BYTES_A_CORE = 32 * MIB;
const MOST_BYTES_A_CORE = 512 * 1024 * MIB;
const LEAST_DISK_BYTES = 16 * MIB;

/** What is left of a size in MiB or GiB that was taken for MB or GB. */
const DECIMAL_SHARES = [1e6 / 2 ** 20, 1e9 / 2 ** 30];

/** A template may leave out what the hypervisor and the kernel keep. */
function fitsMemory(bytes: number, real: number): boolean {
  const isDecimal = DECIMAL_SHARES.some((share) => Math.abs(bytes - share * real) <= MIB);
  return !isDecimal && bytes <= real && bytes >= 0.9 * real - 256 * MIB;
}

export const TEMPLATE_UNITS: Case = {
  mend: 'give `cores` in vCPUs, and `memoryBytes` and `diskBytes` in bytes: a MiB is 2 ** 20 of them',
  async check(trial) {
    const { capacity = {} } = (await trial.group.templateNodeInfo()).node.status ?? {};
    const cores = parseQuantity(capacity.cpu ?? '0');
    const memory = parseQuantity(capacity.memory ?? '0');
    const disk = parseQuantity(capacity['ephemeral-storage'] ?? String(LEAST_DISK_BYTES));
    expectTrue(
      memory / cores >= LEAST_BYTES_A_CORE && memory / cores <= MOST_BYTES_A_CORE,
      `the template has ${cores} cores and ${memory} bytes of memory, as no machine does`,
    );
    expectTrue(disk >= LEAST_DISK_BYTES, `the template has a disk of ${disk} bytes`);

    const real = await trial.need('machineSize').machineSize(trial.group.id);
    expectSame("the template's cores", cores, real.cores);
    expectTrue(
      fitsMemory(memory, real.memoryBytes),
      `the template has ${memory} bytes of memory, and the machine ${real.memoryBytes}`,
    );
  },
};
