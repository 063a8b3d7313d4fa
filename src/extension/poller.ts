/** After a poll that took 20 ms it waits for a second, so polling takes about 2% of one core at most. */
const WAIT_PER_POLL_MS = 50;
/** On a very slow disk, changes still show within this time. */
const MAX_WAIT_MS = 30_000;

export interface PollerOptions {
  /** Returns a value that changes whenever the watched files do. */
  readStamp(): Promise<string>;
  onChange(): Promise<void>;
  minWaitMs(): number;
}

/**
 * Notices changes on disk by asking for a stamp again and again. The editor's file watchers cannot do this job: they
 * do not follow links, and on Linux they never see into a folder that was made together with its parent.
 */
export class Poller {
  private stamp?: string;
  /** The fastest of these counts, because a poll can also wait behind other work or reread changed files. */
  private recentMs = [0, 0, 0];
  private timer?: NodeJS.Timeout;
  private disposed = false;

  constructor(private readonly options: PollerOptions) {}

  /** Polls from the files' present state. Call it before reading them, so that a change made meanwhile is noticed. */
  async markSeen(): Promise<void> {
    this.stamp = await this.read();
    this.pollAfter(0);
  }

  /** Polls at once, and schedules the next poll. */
  async pollNow(): Promise<void> {
    const started = performance.now();
    const stamp = await this.read();
    this.recentMs = [...this.recentMs.slice(1), performance.now() - started];
    const hasChanged = stamp !== this.stamp;
    this.stamp = stamp;
    if (hasChanged) await this.options.onChange();
    this.pollAfter(Math.min(...this.recentMs) * WAIT_PER_POLL_MS);
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.timer);
  }

  private pollAfter(waitMs: number): void {
    clearTimeout(this.timer);
    const delay = Math.max(Math.min(waitMs, MAX_WAIT_MS), this.options.minWaitMs());
    if (!this.disposed) this.timer = setTimeout(() => this.pollNow(), delay);
  }

  /** A failure counts as a stamp, so it causes one refresh, which reports it, and another when it ends. */
  private read(): Promise<string> {
    return this.options.readStamp().catch(String);
  }
}
