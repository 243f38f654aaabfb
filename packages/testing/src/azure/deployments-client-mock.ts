/** The part of the SDK's deployment that the mock stores. */
export interface MockDeployment {
  name?: string;
  properties?: {
    mode?: string;
    provisioningState?: string;
    timestamp?: Date;
    template?: object;
    parameters?: object;
  };
}

type MockMethod = 'get' | 'list' | 'exportTemplate' | 'createOrUpdate' | 'delete';

/** As the SDK's writes: it has begun already, and can be awaited. */
export type MockPoller<T> = Promise<T> & {
  submitted(): Promise<void>;
  pollUntilDone(): Promise<T>;
};

export interface MockPages<T> extends AsyncIterable<T> {
  byPage(): AsyncIterableIterator<T[]>;
}

function asPoller<T>(result: Promise<T>): MockPoller<T> {
  // Like the SDK's, it reports a failure only to a caller who asks.
  result.catch(() => {});
  return Object.assign(result, {
    submitted: () => result.then(() => {}),
    pollUntilDone: () => result,
  });
}

/**
 * The SDK's `DeploymentsClient` over a map, for `clients: { deployments }` or your own code. It only
 * stores deployments; `FakeAzure` is the one that makes their VMs.
 */
export class DeploymentsClientMock {
  /** By name. */
  readonly fakeStore: Map<string, MockDeployment>;
  readonly calls: {
    readonly method: MockMethod;
    readonly resourceGroup: string;
    readonly name?: string;
  }[] = [];
  readonly #now: () => number;
  readonly #errors: { method: MockMethod; error: unknown }[] = [];

  constructor(
    deployments: Readonly<Record<string, MockDeployment>> = {},
    options: { clock?: { now(): number } | undefined } = {},
  ) {
    this.fakeStore = new Map(Object.entries(deployments));
    this.#now = () => (options.clock ?? Date).now();
  }

  /** Where the SDK's client keeps these methods. */
  get deployments(): this {
    return this;
  }

  /** The next call of `method` rejects with `error`, and changes nothing. */
  failNext(method: MockMethod, error: unknown): void {
    this.#errors.push({ method, error });
  }

  get(resourceGroup: string, name: string): Promise<MockDeployment> {
    return this.#call('get', resourceGroup, name, () => this.#find(name));
  }

  list(resourceGroup: string): MockPages<MockDeployment> {
    const fetch = (): Promise<MockDeployment[]> =>
      this.#call('list', resourceGroup, undefined, () =>
        Array.from(this.fakeStore.keys(), (name) => this.#find(name)),
      );
    return {
      async *byPage() {
        yield await fetch();
      },
      async *[Symbol.asyncIterator]() {
        yield* await fetch();
      },
    };
  }

  /** The SDK's name for `list`. */
  listByResourceGroup(resourceGroup: string): MockPages<MockDeployment> {
    return this.list(resourceGroup);
  }

  exportTemplate(resourceGroup: string, name: string): Promise<{ template?: object }> {
    return this.#call('exportTemplate', resourceGroup, name, () => ({
      template: this.#find(name).properties?.template,
    }));
  }

  createOrUpdate(
    resourceGroup: string,
    name: string,
    deployment: MockDeployment,
  ): MockPoller<MockDeployment> {
    return asPoller(
      this.#call('createOrUpdate', resourceGroup, name, () => {
        const properties = {
          ...deployment.properties,
          provisioningState: 'Succeeded',
          timestamp: new Date(this.#now()),
        };
        this.fakeStore.set(name, { name, properties });
        return this.#find(name);
      }),
    );
  }

  delete(resourceGroup: string, name: string): MockPoller<void> {
    return asPoller(
      this.#call('delete', resourceGroup, name, () => void this.fakeStore.delete(name)),
    );
  }

  #find(name: string): MockDeployment {
    const deployment = this.fakeStore.get(name);
    if (deployment) return { ...deployment, name };
    throw Object.assign(new Error(`Deployment '${name}' could not be found.`), {
      name: 'RestError',
      code: 'DeploymentNotFound',
      statusCode: 404,
    });
  }

  async #call<T>(
    method: MockMethod,
    resourceGroup: string,
    name: string | undefined,
    act: () => T,
  ): Promise<T> {
    this.calls.push({ method, resourceGroup, ...(name !== undefined && { name }) });
    const at = this.#errors.findIndex((entry) => entry.method === method);
    if (at >= 0) throw this.#errors.splice(at, 1)[0]?.error;
    return act();
  }
}
