/** Which calls a fault strikes. With none of these, the next call of any kind. */
export interface FakeCallFilter {
  readonly operation?: string | RegExp | undefined;
  readonly kind?: 'read' | 'write' | undefined;
  /** Defaults to 1; `Infinity` lasts until it is disarmed. */
  readonly times?: number | undefined;
}

interface Call {
  readonly operation: string;
  readonly write: boolean;
}

function strikes({ operation = /(?:)/, kind }: FakeCallFilter, call: Call): boolean {
  if (kind !== undefined && call.write !== (kind === 'write')) return false;
  // Not `test`, with which a global pattern would match only every other call.
  return typeof operation === 'string'
    ? operation === call.operation
    : call.operation.search(operation) >= 0;
}

/** The faults that a test has armed. Of several that fit a call, the first armed strikes. */
export class Faults<Filter extends FakeCallFilter, Fault> {
  readonly #armed = new Set<{ filter: Filter; fault: Fault; left: number }>();

  /** Returns the way to disarm it. */
  arm(filter: Filter, fault: Fault): () => void {
    const entry = { filter, fault, left: filter.times ?? 1 };
    if (entry.left > 0) this.#armed.add(entry);
    return () => void this.#armed.delete(entry);
  }

  clear(): void {
    this.#armed.clear();
  }

  /** `fits` judges the part of a filter that is particular to the cloud. */
  take(call: Call, fits: (filter: Filter) => boolean): Fault | undefined {
    const entry = [...this.#armed].find(({ filter }) => strikes(filter, call) && fits(filter));
    if (entry && --entry.left <= 0) this.#armed.delete(entry);
    return entry?.fault;
  }
}
