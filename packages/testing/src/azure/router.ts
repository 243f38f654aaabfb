import { CloudError } from '@nodegroups/core';
import type { ArmReply, ArmRequest } from './arm.js';

export interface Route {
  /** As the SDK names it, such as `virtualMachineScaleSets.update`. */
  readonly operation: string;
  /** A method and a path with `{named}` parts; `{name*}` takes the rest. Case is ignored. */
  readonly pattern: string;
  /** Not a part of ARM: it needs no bearer token and no `api-version`, and is not throttled. */
  readonly external?: boolean;
  readonly handle: (request: ArmRequest) => ArmReply;
}

/** Answers a request in the simulation's place. The status defaults to 200, and `body` is sent as JSON. */
export type AzureHandler = (request: {
  readonly method: string;
  readonly url: URL;
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** Parsed. */
  readonly body: unknown;
  /** A `{named}` part of the path. */
  param(name: string): string;
}) => {
  readonly status?: number | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  readonly body?: unknown;
};

function compile(route: Route): { route: Route; matcher: RegExp } {
  const source = route.pattern
    .replaceAll(/[.()]/g, '\\$&')
    .replace(/\{(\w+)\*\}/g, '(?<$1>.+)')
    .replace(/\{(\w+)\}/g, '(?<$1>[^/]+)');
  return { route, matcher: new RegExp(`^${source}/?$`, 'i') };
}

export class Router {
  #routes: { route: Route; matcher: RegExp }[] = [];

  add(...routes: Route[]): void {
    this.#routes.push(...routes.map(compile));
  }

  /** Puts a test's handler before every route. Returns the way to take it out. */
  override(operationOrPattern: string, handler: AzureHandler): () => void {
    const known = this.#routes.find(({ route }) => route.operation === operationOrPattern)?.route;
    if (!known && !/^[A-Z]+ \//.test(operationOrPattern)) {
      throw new CloudError(
        'invalid-argument',
        `the simulation has no operation "${operationOrPattern}": give a method and a path, such as "GET /{scope*}/disks/{name}"`,
      );
    }
    const entry = compile({
      operation: operationOrPattern,
      pattern: operationOrPattern,
      ...known,
      handle({ text, ...request }) {
        const reply = handler({ ...request, body: text ? JSON.parse(text) : undefined });
        return { ...reply, status: reply.status ?? 200 };
      },
    });
    this.#routes.unshift(entry);
    return () => void (this.#routes = this.#routes.filter((it) => it !== entry));
  }

  match(
    method: string,
    path: string,
  ): { route: Route; params: Readonly<Record<string, string>> } | undefined {
    for (const { route, matcher } of this.#routes) {
      const match = matcher.exec(`${method} ${path}`);
      if (match) return { route, params: match.groups ?? {} };
    }
    return undefined;
  }
}
