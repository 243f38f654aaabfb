/** How launches fail after `runOutOfCapacity`. */
export interface AwsStockOut {
  /** Defaults to `InsufficientInstanceCapacity`. */
  readonly code?: string | undefined;
  /** The failed activity's status message. */
  readonly message?: string | undefined;
  /** How many more machines can be had first. Defaults to 0. */
  readonly available?: number | undefined;
  /** Defaults to every zone. */
  readonly zone?: string | undefined;
  /** Defaults to every type. */
  readonly instanceType?: string | undefined;
  /** Defaults to both. */
  readonly market?: 'on-demand' | 'spot' | undefined;
}
