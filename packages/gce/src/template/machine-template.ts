// What is left of a machine for pods. The overheads are the figures that Cluster Autoscaler measured.
import type { MachineTemplate } from '@nodegroups/core';
import { regionOf } from '../links.js';
import type { Threshold } from './node-settings.js';
import { countOf, type Shape } from './shape.js';

const MIB = 2 ** 20;
const GIB = 2 ** 30;
const LOCAL_SSD_BYTES = 375 * GIB;
/** The most that the file system takes, at any number of local SSDs. */
const LOCAL_SSD_OVERHEAD = 0.0186;

/** What the system's own partitions take of a boot disk. */
const BOOT_DISK_OVERHEADS = {
  cos: { share: 0.015635, bytes: 4.148 * GIB + 100 * MIB },
  ubuntu: { share: 0.03083, bytes: 0.171 * GIB + 100 * MIB },
  windows: { bytes: 0.1233 * GIB },
};

const amountOf = ({ bytes = 0, share = 0 }: Threshold, capacity: number): number =>
  Math.ceil(bytes + share * capacity);

function memoryOf({ type, settings }: Shape): number {
  const physical = type.memoryMiB * MIB;
  if (settings.os === 'windows') return physical;
  const fixedMiB = 16 + (physical > 3 * GIB ? 64 : 0) + (physical <= 8 * GIB ? 8 : 0);
  const ofImage = Math.min(0.00175 * physical, 248 * MIB);
  const ofUbuntu = settings.distribution === 'ubuntu' ? 4 * MIB : 0;
  return physical - Math.floor(physical / 64 + fixedMiB * MIB + ofImage + ofUbuntu);
}

function diskOf({ template: { bootDiskGiB }, settings }: Shape): number | undefined {
  const { localSsds, ignoresBootDisk, os, distribution } = settings;
  if (localSsds > 0) return Math.floor(localSsds * LOCAL_SSD_BYTES * (1 - LOCAL_SSD_OVERHEAD));
  if (ignoresBootDisk || bootDiskGiB === undefined) return undefined;
  const name = os === 'windows' ? os : distribution === 'ubuntu' ? distribution : 'cos';
  const size = bootDiskGiB * GIB;
  return Math.max(0, size - amountOf(BOOT_DISK_OVERHEADS[name], size));
}

export function toMachineTemplate(shape: Shape, maxPods: number | undefined): MachineTemplate {
  const { template, type, gpus, settings, zone } = shape;
  const { reserved, eviction } = settings;
  const [memoryBytes, diskBytes] = [memoryOf(shape), diskOf(shape)];
  return {
    cores: type.cores,
    memoryBytes,
    diskBytes,
    maxPods: maxPods ?? settings.maxPods,
    devices: { 'nvidia.com/gpu': countOf(gpus) },
    reserved: {
      cores: reserved.cores,
      memoryBytes: reserved.memoryBytes + amountOf(eviction.memory, memoryBytes),
      diskBytes: reserved.diskBytes + amountOf(eviction.disk, diskBytes ?? 0),
    },
    resourceOverrides: settings.resources,
    instanceType: type.name,
    arch: settings.arch ?? type.arch,
    os: settings.os,
    region: regionOf(zone),
    zone,
    spot: template.spot,
    // The cloud's own labels beat those of kube-env on a real node.
    fallbackLabels: { ...settings.labels, 'topology.gke.io/zone': zone },
    taints: settings.taints,
  };
}
