/** What the autoscaler needs of a CI service. Write it for yours, and show it one fleet only. */
export interface CiService {
  runners(): Promise<readonly Runner[]>;
  queuedJobs(): Promise<readonly Job[]>;
  /** False if the runner is busy. True once it can get no job, also if it was gone already. */
  removeRunner(name: string): Promise<boolean>;
  /** User data that registers one runner, with a token that lasts ten minutes. Only for `launch`. */
  bootScript(): Promise<string>;
}

export interface Runner {
  /** Its machine's host name. No two runners have the same. */
  readonly name: string;
  readonly online: boolean;
  readonly busy: boolean;
  /** When it registered or last ended a job, in ms since 1970. */
  readonly idleSince: number;
}

export interface Job {
  /** A job that is run again has a new one. */
  readonly id: string;
  /** In ms since 1970. */
  readonly queuedAt: number;
}
