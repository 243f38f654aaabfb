import { createAzureProvider } from '@nodegroups/azure';
import { FakeAzure, ManualClock } from '@nodegroups/testing';

/** A simulated Azure, and a way to start providers on it that allow for lagging reads, as in production. */
export function simulate(settings = {}) {
  const clock = new ManualClock();
  const azure = new FakeAzure({ clock, ...settings });
  const events: { type: string }[] = [];
  const start = (options = {}) =>
    clock.run(
      createAzureProvider({
        ...azure.connection,
        readLagMs: undefined,
        clock,
        onEvent: (event) => events.push(event),
        ...options,
      }),
    );
  const startWith = (config, options = {}) =>
    start({ config: { ...azure.connection.config, ...config }, ...options });
  const writes = () => azure.calls.filter(({ write }) => write);
  const callsTo = (operation) => azure.calls.filter((call) => call.operation === operation);
  /** Lets operations end, and shows the result. */
  const settle = async (provider) => {
    await clock.advance(30_000);
    await clock.run(provider.refresh());
  };
  return { clock, azure, events, start, startWith, writes, callsTo, settle };
}

/** One scale set, `pool`, under a running provider. */
export async function oneScaleSet({
  bounds = '0:10',
  settings = {},
  config = {},
  options = {},
  ...scaleSet
} = {}) {
  const world = simulate(settings);
  world.azure.addScaleSet({ name: 'pool', ...scaleSet });
  const restart = () => world.startWith(config, { nodes: [`${bounds}:pool`], ...options });
  const provider = await restart();
  return { ...world, provider, group: provider.nodeGroup('pool'), restart };
}

export const idsOf = (instances) => instances.map(({ id }) => id);

/** One group of that kind, `apps`, with running machines, under a provider. */
export async function oneGroup({ add }, { size = 2, bounds = '0:9', settings = {} } = {}) {
  const world = simulate(settings);
  const id = add(world.azure, 'apps', 'Standard_D2s_v5');
  world.azure.resize(id, size);
  await world.clock.advance(60_000);
  const restart = (options = {}) => world.start({ nodes: [`${bounds}:${id}`], ...options });
  const provider = await restart();
  const group = provider.nodeGroup(id);
  return { ...world, id, provider, group, ids: idsOf(group.nodes()), restart };
}

export const warningsIn = (events) =>
  events.flatMap((it) => (it.type === 'warning' ? it.message : []));

/** Client options for a process that is cut off from Azure once `isLast` picks a request, which still arrives. */
export function dyingAt(azure, isLast) {
  const { clientOptions } = azure.connection;
  const { promise: death, resolve: die } = Promise.withResolvers<void>();
  let isDead = false;
  const sendRequest = async (request) => {
    if (isDead) return new Promise(() => {});
    if (!isLast(request)) return clientOptions.httpClient.sendRequest(request);
    isDead = true;
    await clientOptions.httpClient.sendRequest(request);
    die();
    return new Promise(() => {});
  };
  return { death, clientOptions: { ...clientOptions, httpClient: { sendRequest } } };
}
