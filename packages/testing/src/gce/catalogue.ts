export interface FakeGceMachineType {
  readonly name: string;
  readonly guestCpus: number;
  readonly memoryMb: number;
  /** Defaults to `X86_64`. */
  readonly architecture?: string | undefined;
  /** Counts by type, of those that come with it. */
  readonly accelerators?: Readonly<Record<string, number>> | undefined;
}

const standard = (family: string, mbPerCpu: number, architecture?: string) =>
  [2, 4, 8, 16].map((guestCpus) => ({
    name: `${family}-standard-${guestCpus}`,
    guestCpus,
    memoryMb: guestCpus * mbPerCpu,
    architecture,
  }));

export const MACHINE_TYPES: readonly FakeGceMachineType[] = [
  { name: 'e2-medium', guestCpus: 2, memoryMb: 4096 },
  ...standard('e2', 4096),
  ...standard('n1', 3840),
  ...standard('n2', 4096),
  ...standard('n4', 4096),
  ...standard('t2a', 4096, 'ARM64'),
  { name: 'g2-standard-4', guestCpus: 4, memoryMb: 16_384, accelerators: { 'nvidia-l4': 1 } },
  {
    name: 'a2-highgpu-1g',
    guestCpus: 12,
    memoryMb: 87_040,
    accelerators: { 'nvidia-tesla-a100': 1 },
  },
];

/** As in a real region, the newer families have none here, and preemptible cores have not been granted. */
export const QUOTAS: Readonly<Record<string, number>> = {
  CPUS: 2400,
  N2_CPUS: 2400,
  T2A_CPUS: 96,
  A2_CPUS: 192,
  PREEMPTIBLE_CPUS: 0,
  NVIDIA_T4_GPUS: 16,
  NVIDIA_L4_GPUS: 16,
  NVIDIA_A100_GPUS: 16,
  INSTANCES: 24_000,
  DISKS_TOTAL_GB: 409_600,
  CPUS_ALL_REGIONS: 10_000,
  GPUS_ALL_REGIONS: 64,
};
