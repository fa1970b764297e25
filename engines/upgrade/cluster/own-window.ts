import { Calendar, openingOf, timeText } from '../../calendar/index.ts';
import { describeAllowance, estimateOf, samplesOf } from './durations.ts';
import type { HandshakeInput } from './handshake.ts';
import type { Situation } from './route.ts';

/**
 * When the cluster's own windows let an upgrade start. In a rollout, `finishWithinWindow` is the rollout's to apply,
 * because only it knows the other windows, the freezes and the rest of the fleet's past upgrades.
 */
export function ownWindow({ cluster, route, rollout, observed: { now } }: Situation): HandshakeInput['window'] {
  const { windows, finishWithinWindow } = cluster.upgrade ?? {};
  if (!finishWithinWindow || !windows?.length || rollout) return openingOf(windows, now);
  const { attempt, recent } = cluster.resource.status?.upgrade ?? {};
  const estimate = estimateOf('cluster', samplesOf(recent), route.hops.length);
  const lengthMs = attempt ? estimate.movingAllowanceMs : estimate.allowanceMs;
  const opening = new Calendar().openingFor(lengthMs, [windows], [], now);
  if (opening.isOpen) return opening;
  const need = `With spec.upgrade.finishWithinWindow, the upgrade needs ${describeAllowance(estimate)}.`;
  if (opening.changesAt !== undefined) {
    const message = `${need} The next window of spec.upgrade.windows with that much time opens at ${timeText(opening.changesAt)}.`;
    return { ...opening, cause: { reason: 'WindowClosed', message } };
  }
  const fewerHops = route.hops.length > 1 ? ' raise spec.version one hop at a time,' : '';
  const message = `${need} No window of spec.upgrade.windows is longer than that. Lengthen one,${fewerHops} or set finishWithinWindow to false for this upgrade.`;
  return { ...opening, cause: { reason: 'WindowTooShort', message } };
}

export function windowWarnings({ upgrade }: Situation['cluster'], isInRollout: boolean): string[] {
  return upgrade?.finishWithinWindow && !upgrade.windows?.length && !isInRollout
    ? [
        'spec.upgrade.finishWithinWindow has no effect, because the cluster has neither spec.upgrade.windows nor a rollout.',
      ]
    : [];
}
