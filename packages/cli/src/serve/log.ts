import type { CloudError, ProviderEvent } from '@nodegroups/core';
import type { ServerEvent } from '@nodegroups/grpc';
import { type Level, type Logger, pino } from 'pino';
import type { Host } from '../host.js';

type Event = ProviderEvent | ServerEvent;

export function createLogger({ stdout, clock }: Host, level: Level): Logger {
  return pino(
    {
      level,
      base: undefined,
      timestamp: () => `,"time":"${new Date(clock.now()).toISOString()}"`,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { error: plainError },
    },
    { write: (line) => void stdout.write(line) },
  );
}

/** Never the cause: an SDK's error can hold the request, and with it a token. */
function plainError({ code, message, cloudCode, requestId, effect }: CloudError): object {
  return { code, message, cloudCode, requestId, effect };
}

function levelOf(event: Event): Level {
  switch (event.type) {
    case 'cloud-call':
    case 'rpc':
      // Cluster Autoscaler asks for optional calls in every loop.
      return event.error && event.error.code !== 'unsupported' ? 'warn' : 'debug';
    case 'group-ignored':
      return 'debug';
    case 'launch-failed':
    case 'delete-failed':
    case 'start-failed':
    case 'stop-failed':
    case 'refresh-failed':
      return 'error';
    case 'group-skipped':
    case 'instance-notice':
    case 'warning':
      return 'warn';
    default:
      return 'info';
  }
}

export function logEvent(logger: Logger, event: Event): void {
  const { type, ...fields } = event;
  logger[levelOf(event)](fields, type);
}
