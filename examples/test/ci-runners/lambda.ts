import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { createHandler } from '../../ci-runners/handler.js';

const never = () => new Promise(() => {});

/**
 * One invocation, from a cold start. Once `diesWhen` holds after a request, the process gets no reply,
 * sends nothing and runs no timer. Resolves with whether it was killed.
 */
export function invokeCold({ clock, ci, dynamoDb, connect, warn }, event, diesWhen = () => false) {
  const { promise: killed, resolve: kill } = Promise.withResolvers();
  let isDead = false;
  const mortal =
    (send) =>
    async (...request) => {
      if (isDead) return never();
      const reply = send(...request);
      await reply.catch(() => {});
      ci.update();
      isDead ||= diesWhen();
      if (!isDead) return reply;
      kill(true);
      return never();
    };
  const { clientConfig, table } = dynamoDb;
  const handler = createHandler({
    ci: Object.fromEntries(Object.entries(ci.service).map(([name, it]) => [name, mortal(it)])),
    groupId: 'runners',
    connect: (options) => connect(options, mortal),
    locks: {
      client: new DynamoDBClient(awsThrough(mortal, clientConfig)),
      table,
      durationMs: 9000,
    },
    clock: {
      now: () => clock.now(),
      sleep: (ms, signal) => clock.sleep(ms, signal).then(() => isDead && never()),
      deadline: (ms, onExpiry) => clock.deadline(ms, () => isDead || onExpiry()),
    },
    warn,
  });
  return Promise.race([handler(event).then(() => false), killed]);
}

export const awsThrough = (wrap, config) => ({
  ...config,
  requestHandler: { handle: wrap(config.requestHandler.handle) },
});

export const azureThrough = (wrap, options) => ({
  ...options,
  httpClient: { sendRequest: wrap((request) => options.httpClient.sendRequest(request)) },
});
