/**
 * One phase on one machine. Later releases may add phases.
 *
 * Every machine starts with these, eight machines at a time:
 *
 * - `Clean` checks whose the machine is, on every run.
 * - `CopyFiles`, `PreInstallHook` and `RegistryHosts` apply `files`, `hooks.preInstall` and
 *   `registry`.
 * - `NvidiaDriver` runs the installer, and `NvidiaContainerRuntime` installs the container toolkit.
 * - `System` installs prerequisites, turns swap off, loads modules and turns forwarding on, with
 *   drop-in files of its own. If the CentOS family lacks a module, it installs the running kernel's
 *   `kernel-modules-extra`.
 * - `Eth` makes the bridge for `raw-cni`.
 * - `CRI` installs and configures containerd. An earlier `config.toml` is kept as
 *   `config.toml.before-nodegroups`.
 * - `K8sComponent` installs and pins kubeadm, kubelet and kubectl.
 * - `Preflight` checks the kernel, cgroups, tools, containerd's version, the endpoint's name,
 *   ports, old data and the cluster's version.
 *
 * A busy package manager is waited for, apt for up to 10 minutes. An interrupted dpkg is told to
 * finish.
 *
 * The control plane goes on with:
 *
 * - `ClusterComplete` records the endpoint, ranges and certificate key, and `ImagesPull` pulls
 *   missing images.
 * - `Certs` and `KubeMiscPhase` make the certificates and kubeconfigs on the first machine.
 * - `KubeadmInitControlPlanePhase`, `KubeadmInitEtcdPhase`, `KubeadmInitKubeletStartPhase` and
 *   `KubeadmInitWaitControlPlanePhase` start it there, with an audit log at level Metadata.
 * - `KubeadmInitUploadConfigPhase`, `KubeadmInitUploadCertsPhase` and
 *   `KubeadmInitBootstrapTokenPhase` prepare for joins. `KubeadmInitAddonPhase` adds CoreDNS and
 *   kube-proxy.
 * - `JoinControlPlane` joins the others, one at a time.
 * - `BuildLocalKubeconfig` gives root a kubeconfig, and `MarkControlPlane` sets labels and taints.
 * - `RebuildEtcd`, `DeployCni`, `RebuildControlPlane`, `MetricsServer`, `ExtKubeconfig` and
 *   `PostInstallHook`, as in `updateCluster`.
 *
 * A worker goes on with `JoinNode`, `MarkNode`, `Cni`, `NodeReady` (up to 5 minutes) and
 * `PostInstallHook`. It leaves by `Drain`, `Reset` and `DeleteNode`.
 */
export interface PhaseProgress {
  readonly phase: string;
  /** Its address. */
  readonly machine: string;
  /** `working` comes before each change. One of the others ends the phase. */
  readonly status: 'working' | 'done' | 'unchanged' | 'skipped' | 'failed';
  /** The change about to be made, the error, or why a phase skipped itself. */
  readonly detail?: string;
}

/** A phase that has work to do on a machine. */
export interface PlannedPhase {
  readonly phase: string;
  readonly machine: string;
  /** `later`: it cannot tell all its steps until earlier phases have run. `blocked`: it would fail. */
  readonly outcome: 'run' | 'later' | 'blocked';
  readonly steps: readonly string[];
  /** What stopped it from looking further. */
  readonly reason?: string;
}
