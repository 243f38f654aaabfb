// A roll's drains. The roll deletes each machine itself, so the drain's last step waits for that.
import { CloudError, type Instance, type NodeGroup } from '@nodegroups/core';
import { toCloudError } from '@nodegroups/core/driver';
import type { Cluster } from '@nodegroups/kube';
import { drainAndDelete, type DrainFlags, reportDrain } from '../drain.js';
import { nodeName } from '../node-names.js';
import { staying } from '../node-status.js';
import type { Terminal } from '../output/terminal.js';

export class Drains {
  readonly #cluster: Cluster;
  readonly #group: NodeGroup;
  readonly #terminal: Terminal;
  readonly #running: Promise<void>[] = [];
  #changed = Promise.withResolvers<void>();
  #hasEnded = false;

  constructor(cluster: Cluster, group: NodeGroup, terminal: Terminal) {
    this.#cluster = cluster;
    this.#group = group;
    this.#terminal = terminal;
  }

  /** Resolves once the Node is empty and `assertMayGo` has passed. It is removed when its machine goes. */
  drain(
    machine: Instance,
    options: DrainFlags & { signal: AbortSignal | undefined },
    assertMayGo: () => Promise<void>,
  ): Promise<void> {
    const [group, terminal] = [this.#group, this.#terminal];
    const drained = Promise.withResolvers<void>();
    const deleteNodes: NodeGroup['deleteNodes'] = async (nodes, given) => {
      if (nodes.length > 0 && !given?.dryRun) {
        await assertMayGo();
        drained.resolve();
        await this.#untilDeleted(machine);
      }
      return group.deleteNodes([]);
    };
    const running = drainAndDelete(this.#cluster, group, deleteNodes, [machine.id], options).then(
      (result) => reportDrain(terminal, result),
      (thrown: unknown) => {
        terminal.warn(`${nodeName(group.id, machine)}: ${toCloudError(thrown).message}`);
        drained.reject(thrown);
      },
    );
    this.#running.push(running);
    return drained.promise;
  }

  /** To be called whenever a machine may have begun to go. */
  look(): void {
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }

  /** Resolves when the Nodes of deleted machines are removed, and those of the others uncordoned. */
  async end(): Promise<void> {
    this.#hasEnded = true;
    this.look();
    await Promise.all(this.#running);
  }

  async #untilDeleted(machine: Instance): Promise<void> {
    while (staying(this.#group, [machine]).length > 0) {
      if (this.#hasEnded) {
        // If the group cannot be read, the machine may be going, and its cordon then stays.
        const effect = this.#group.health.error ? 'unknown' : 'none';
        throw new CloudError('conflict', 'it was drained, and not seen to go', { effect });
      }
      await this.#changed.promise;
    }
  }
}
