import type { CloudProvider, ProviderEvent } from '@nodegroups/core';
import type { Host } from './host.js';
import { Terminal } from './output/terminal.js';
import { chooseCloud } from './providers/choose.js';
import type { Cloud } from './providers/clouds.js';
import type { ProviderFlags } from './providers/flags.js';
import { type OpenOptions, optionsFrom } from './providers/options.js';

/** Every command must say whether it writes, so that one that only looks cannot. */
export type Access = { readOnly: boolean } & Pick<
  OpenOptions,
  | 'onEvent'
  | 'onProgress'
  | 'lock'
  | 'explainDiscovery'
  | 'nodes'
  | 'autoDiscovery'
  | 'checkPermissions'
>;

/** One run of the command: what every subcommand works with. */
export class Invocation {
  readonly host: Host;
  readonly terminal: Terminal;
  readonly #readFlags: () => ProviderFlags;

  constructor(host: Host, readFlags: () => ProviderFlags) {
    this.host = host;
    this.terminal = new Terminal(host);
    this.#readFlags = readFlags;
  }

  get flags(): ProviderFlags {
    return this.#readFlags();
  }

  get cloud(): Cloud {
    return chooseCloud(this.flags);
  }

  get signal(): AbortSignal {
    return this.host.signal;
  }

  /** Opens the provider that the flags name, and closes it once `use` is over. */
  async withProvider<T>(
    access: Access,
    use: (provider: CloudProvider) => Promise<T> | T,
  ): Promise<T> {
    const onEvent = (event: ProviderEvent): void => {
      if (this.flags.verbose && event.type === 'cloud-call') this.#trace(event);
      access.onEvent?.(event);
    };
    const { clock, signal } = this.host;
    const { flags, cloud } = this;
    const given = await optionsFrom(flags, cloud.checkGroups);
    const provider = await cloud.open({ ...given, ...access, onEvent, clock, signal }, this.host);
    try {
      return await use(provider);
    } finally {
      // The command's own outcome matters more: a write that was made must not look failed.
      await provider.cleanup().catch((error: Error) => this.terminal.warn(error.message));
    }
  }

  #trace({ operation, groupId, durationMs, error }: ProviderEvent & { type: 'cloud-call' }): void {
    const call = groupId === undefined ? operation : `${operation} ${groupId}`;
    this.terminal.note(`${call}: ${error?.code ?? 'ok'} in ${Math.round(durationMs)} ms`);
  }
}
