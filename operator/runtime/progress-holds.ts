const HOLD_MS = 1000;
/** An operator whose statuses change less often than this in a second has time to write each at once. */
const BUSY_CHANGES = 20;

/** Spares a busy API server the statuses of steps that are over within a second. */
export class ProgressHolds {
  /** When each held status is due, by `performance.now()`. A later status of the resource does not move that. */
  private readonly dueAt = new Map<string, number>();
  private readonly recentChanges: number[] = [];
  private readonly hasBacklog: () => boolean;

  constructor(hasBacklog: () => boolean) {
    this.hasBacklog = hasBacklog;
  }

  /** Is told of each change of a status, and returns how long to hold it, or 0 to write it now. */
  delayOf(key: string, isOnlyProgress: boolean, now = performance.now()): number {
    const earliest = this.recentChanges.push(now) > BUSY_CHANGES ? this.recentChanges.shift() : undefined;
    const isBusy = this.hasBacklog() || now - (earliest ?? -Infinity) < HOLD_MS;
    const dueAt = this.dueAt.get(key) ?? (isBusy ? now + HOLD_MS : now);
    if (!isOnlyProgress || dueAt <= now) return 0;
    this.dueAt.set(key, dueAt);
    return dueAt - now;
  }

  forget(key: string): void {
    this.dueAt.delete(key);
  }
}
