// Five optional inputs that refuse `undefined`, which scripts/check-types.mjs must find, and no more.
interface Result {
  returned?: string;
  again(options: { viaMethod?: boolean }): void;
}

interface StartOptions extends Partial<{ mapped: string }> {
  plain?: number;
  sound?: number | undefined;
  list?: readonly { nested?: string }[] | undefined;
  callback?(): void;
  earlier?: Result | undefined;
}

export declare function start(options?: StartOptions): Promise<Result>;
