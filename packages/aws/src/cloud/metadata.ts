import { type CallOptions, type Clock, CloudError } from '@nodegroups/core';
import { quote, throwIfAborted, toCloudError, withTimeout } from '@nodegroups/core/driver';

/**
 * Facts about the instance that this process runs on. The default is IMDSv2, which is given a
 * second to answer. It honours `AWS_EC2_METADATA_DISABLED`, `AWS_EC2_METADATA_SERVICE_ENDPOINT` and
 * `AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE`.
 */
export interface MetadataClient {
  /** The value at a path under `/latest/meta-data/`, such as `instance-id`. */
  get(path: string, options?: CallOptions): Promise<string>;
}

const DEFAULT_ENDPOINT = 'http://169.254.169.254';
const IPV6_ENDPOINT = 'http://[fd00:ec2::254]';
const TOKEN_TTL_SECONDS = 21_600;
// Short, because with a hop limit of 1 a pod's request is never answered.
const TIMEOUT_MS = 1000;
/** Tokens, ids and names are all one printable word. */
const ANSWER = /^[!-~]{1,1024}$/;

type Environment = Readonly<Record<string, string | undefined>>;

/** IMDSv2. The SDK's own client has no abort signal, and no way to take our clock. */
export class InstanceMetadata implements MetadataClient {
  readonly #env: Environment;
  readonly #clock: Clock;
  #token: string | undefined;

  constructor(env: Environment, clock: Clock) {
    this.#env = env;
    this.#clock = clock;
  }

  async get(path: string, { signal }: CallOptions = {}): Promise<string> {
    if (this.#env['AWS_EC2_METADATA_DISABLED']?.toLowerCase() === 'true')
      throw new CloudError('invalid-config', 'AWS_EC2_METADATA_DISABLED is true');

    const read = async (): Promise<string> => {
      this.#token ??= await this.#request('api/token', signal, {
        method: 'PUT',
        headers: { 'X-aws-ec2-metadata-token-ttl-seconds': String(TOKEN_TTL_SECONDS) },
      });
      return this.#request(`meta-data/${path}`, signal, {
        headers: { 'X-aws-ec2-metadata-token': this.#token },
      });
    };
    return read().catch((error: CloudError) => {
      if (error.cloudCode !== '401') throw error;
      this.#token = undefined;
      return read();
    });
  }

  get #endpoint(): string {
    const isIpv6 = this.#env['AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE']?.toLowerCase() === 'ipv6';
    return (
      this.#env['AWS_EC2_METADATA_SERVICE_ENDPOINT'] || (isIpv6 ? IPV6_ENDPOINT : DEFAULT_ENDPOINT)
    );
  }

  #request(path: string, caller: AbortSignal | undefined, init: RequestInit): Promise<string> {
    const what = `the metadata service's ${quote(path)}`;
    const limit = { clock: this.#clock, ms: TIMEOUT_MS, what, signals: [caller] };
    return withTimeout(limit, async (signal) => {
      let status: number, text: string;
      try {
        // A redirect would carry the token to another host.
        const url = new URL(`/latest/${path}`, this.#endpoint);
        const response = await fetch(url, { ...init, redirect: 'manual', signal });
        [status, text] = [response.status, (await response.text()).trim()];
      } catch (cause) {
        throwIfAborted(signal);
        const why = toCloudError(cause).message;
        throw new CloudError('unavailable', `cannot reach ${what}: ${why}`, { cause });
      }
      if (status !== 200) {
        const code = status === 401 || status === 403 ? 'permission-denied' : 'unavailable';
        throw new CloudError(code, `${what} answered ${status}`, { cloudCode: String(status) });
      }
      if (!ANSWER.test(text)) throw new CloudError('unknown', `${what} is empty or garbled`);
      return text;
    });
  }
}
