import { backoff, startTimer } from '../base/timing.ts';

export interface WorkResult {
  /** A failure lengthens this key's back-off, and the key runs again when that has passed. */
  failed?: boolean;
  /** The key runs again after this long, instead of after the back-off. */
  againAfterMs?: number | undefined;
  /** The key's next turn finishes this one, so it goes ahead of the keys that wait. */
  isUnfinished?: boolean;
}

export interface WorkQueueOptions {
  workers: number;
  /** This function must not reject: it returns `failed` instead. */
  work: (key: string) => Promise<WorkResult>;
  initialBackoffMs?: number;
  maxBackoffMs?: number;
}

const BACKGROUND_EVERY = 10;

/**
 * A first-in, first-out queue, with a line ahead for unfinished work and a line behind for work that can wait. A key
 * waits in it at most once, and only one worker has it at a time.
 */
export class WorkQueue {
  private readonly options: Required<WorkQueueOptions>;
  private readonly unfinished = new Set<string>();
  private readonly ahead = new Set<string>();
  private readonly waiting = new Set<string>();
  private readonly background = new Set<string>();
  private readonly active = new Map<string, Promise<void>>();
  private readonly addedWhileActive = new Set<string>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly failures = new Map<string, number>();
  private turns = 0;
  private isDispatchScheduled = false;
  private isStopped = false;

  constructor(options: WorkQueueOptions) {
    this.options = { initialBackoffMs: 250, maxBackoffMs: 30_000, ...options };
  }

  get depth(): number {
    return this.ahead.size + this.waiting.size + this.background.size;
  }

  add(key: string): void {
    if (this.isStopped) return;
    this.background.delete(key);
    if (this.active.has(key)) this.addedWhileActive.add(key);
    else (this.unfinished.has(key) ? this.ahead : this.waiting).add(key);
    this.scheduleDispatch();
  }

  /** Adds a key that probably needs nothing, so that it goes after those that do. */
  addToBackground(key: string): void {
    if (this.isStopped || this.active.has(key) || this.waiting.has(key) || this.unfinished.has(key)) {
      this.add(key);
      return;
    }
    this.background.add(key);
    this.scheduleDispatch();
  }

  /** Takes no more work, and resolves when the running work is done. */
  async stop(): Promise<void> {
    this.isStopped = true;
    this.ahead.clear();
    this.waiting.clear();
    this.background.clear();
    for (const timer of this.timers.values()) clearTimeout(timer);
    await Promise.all(this.active.values());
  }

  // Work starts from the event loop, or thousands of reconciles in a row would starve Lease renewal and the probes.
  private scheduleDispatch(): void {
    if (this.isDispatchScheduled) return;
    this.isDispatchScheduled = true;
    setImmediate(() => {
      this.isDispatchScheduled = false;
      while (this.active.size < this.options.workers) {
        const key = this.takeNext();
        if (key === undefined) return;
        clearTimeout(this.timers.get(key));
        this.timers.delete(key);
        // The work starts a microtask later, so that the key is marked active before its work can add it again.
        this.active.set(
          key,
          Promise.resolve(key)
            .then(this.options.work)
            .then((result) => this.finish(key, result)),
        );
      }
    });
  }

  /** Background keys get a share of the workers' turns, or in a fleet that is always busy they would never run. */
  private takeNext(): string | undefined {
    const isBackgroundDue =
      this.background.size > 0 && (this.waiting.size === 0 || ++this.turns % BACKGROUND_EVERY === 0);
    const line = this.ahead.size > 0 ? this.ahead : isBackgroundDue ? this.background : this.waiting;
    const [key] = line;
    if (key !== undefined) line.delete(key);
    return key;
  }

  private finish(key: string, { failed, againAfterMs, isUnfinished }: WorkResult): void {
    this.active.delete(key);
    if (this.isStopped) return;
    if (isUnfinished) this.unfinished.add(key);
    else this.unfinished.delete(key);
    const earlierFailures = this.failures.get(key) ?? 0;
    if (failed) this.failures.set(key, earlierFailures + 1);
    else this.failures.delete(key);

    const { initialBackoffMs, maxBackoffMs } = this.options;
    const delay = againAfterMs ?? (failed ? backoff(earlierFailures, initialBackoffMs, maxBackoffMs) : undefined);
    if (this.addedWhileActive.delete(key)) this.add(key);
    else if (delay !== undefined) {
      this.timers.set(
        key,
        startTimer(() => this.add(key), delay),
      );
    }
    this.scheduleDispatch();
  }
}
