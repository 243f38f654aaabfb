// AWS's Query protocol: form parameters in, XML out.

/** An error reply. */
export class Refusal extends Error {
  readonly code: string;
  readonly status: number;

  constructor(code: string, message: string, status = 400) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

export const invalid = (message: string): Refusal => new Refusal('ValidationError', message);

/** A request's parameters, by their dotted names. */
export class Params {
  readonly #values: ReadonlyMap<string, string>;
  readonly #prefix: string;

  constructor(values: ReadonlyMap<string, string>, prefix = '') {
    this.#values = values;
    this.#prefix = prefix;
  }

  optional(name: string): string | undefined {
    return this.#values.get(this.#prefix + name);
  }

  text(name: string): string {
    const value = this.optional(name);
    if (value === undefined) throw invalid(`Value null at '${name}' must not be null`);
    return value;
  }

  count(name: string, fallback?: number): number {
    if (fallback !== undefined && this.optional(name) === undefined) return fallback;
    if (!/^\d+$/.test(this.text(name))) throw invalid(`Value at '${name}' is not a whole number`);
    return Number(this.text(name));
  }

  flag(name: string): boolean {
    return this.text(name) === 'true';
  }

  texts(name: string): string[] {
    const items: string[] = [];
    for (let item; (item = this.optional(`${name}.${items.length + 1}`)) !== undefined;)
      items.push(item);
    return items;
  }

  /** A list of structures, each of which has the member `key`, or else any. */
  structures(name: string, key?: string): Params[] {
    const items: Params[] = [];
    for (;;) {
      const item = new Params(this.#values, `${this.#prefix}${name}.${items.length + 1}.`);
      if (key === undefined ? item.fingerprint() === '[]' : item.optional(key) === undefined)
        return items;
      items.push(item);
    }
  }

  /** Equal for equal parameters. */
  fingerprint(): string {
    return JSON.stringify([...this.#values].filter(([name]) => name.startsWith(this.#prefix)));
  }
}

export type Document = Readonly<Record<string, unknown>>;

/** One API action. A parameter that it does not list is refused. */
export interface Action {
  readonly takes: readonly string[];
  run(params: Params): Document | void;
}

export type Actions = Readonly<Record<string, Action>>;

const escape = (text: string): string =>
  text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** `item` names the elements of a list, on which Auto Scaling and EC2 differ. */
export function toXml(value: unknown, item: 'member' | 'item'): string {
  const element = (name: string, content: unknown): string =>
    content === undefined ? '' : `<${name}>${toXml(content, item)}</${name}>`;
  if (Array.isArray(value)) return value.map((content) => element(item, content)).join('');
  if (value instanceof Date) return value.toISOString();
  if (typeof value !== 'object' || value === null) return escape(String(value));
  return Object.entries(value)
    .map(([name, content]) => element(name, content))
    .join('');
}

/** One page of a list, and the token for the next. */
export function pageOf<T>(all: readonly T[], size: number, token = '0'): [T[], string | undefined] {
  if (!/^\d+$/.test(token)) throw new Refusal('InvalidNextToken', 'The token is not valid');
  const end = Number(token) + size;
  return [all.slice(Number(token), end), end < all.length ? String(end) : undefined];
}
