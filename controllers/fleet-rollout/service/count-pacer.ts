import { isDeepStrictEqual } from 'node:util';
import type { RolloutStatus } from '../../../crds/fleet-rollout/status.ts';
import { omit } from '../../../engines/json/paths.ts';
import type { RolloutResult } from '../../../engines/upgrade/index.ts';

const PACE_MS = 3000;
/** No decision reads these back, and none calls for a person. */
const COUNTS: (keyof RolloutStatus)[] = ['due', 'current', 'upgrading', 'waiting', 'held', 'examples'];

/**
 * Each step of each member changes a rollout's counts. While it rolls out, they are written at most every three seconds,
 * so that one write covers many members. Any other change, such as a failure or a hold, is written at once, with them.
 */
export class CountPacer {
  private last: { shown: RolloutResult; at: number } | undefined;

  /** Gives what status is to show, and when to be asked again at the latest. */
  show(next: RolloutResult, now: number): RolloutResult {
    const { shown, at = -Infinity } = this.last ?? {};
    if (shown && isDeepStrictEqual([shown.result, shown.status], [next.result, next.status])) return next;
    if (shown && at <= now && now < at + PACE_MS && differOnlyInCounts(shown, next))
      return { ...shown, recheckAt: Math.min(at + PACE_MS, next.recheckAt ?? Infinity) };
    this.last = { shown: next, at: now };
    return next;
  }
}

function differOnlyInCounts(...results: [RolloutResult, RolloutResult]): boolean {
  const [before, after] = results.map(({ status }) => ({
    ...omit(status, COUNTS),
    waves: status.waves?.map((wave) => omit(wave, COUNTS)),
  }));
  return results.every(({ result }) => result.reason === 'RollingOut') && isDeepStrictEqual(before, after);
}
