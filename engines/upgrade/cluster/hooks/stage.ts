import type { HookRun, HooksStatus } from '../../../../crds/cluster-lifecycle/upgrade-hooks.ts';
import type { Assessment, Stage, UpgradeBlocker } from '../method.ts';
import { hookJobsOf } from './job.ts';
import { hookFailed, hookPending, hookRunning } from './messages.ts';
import { nextMove } from './moves.ts';
import { hookRecordOf } from './record.ts';
import { hasHooks, isSkipped, ownerOf, viewOf } from './view.ts';
import type { View } from './view.ts';

/** Holds an upgrade until its `before` hooks have succeeded, and keeps its attempt open until its `after` hooks have. */
export const withHooks: Stage = async (inner, context) => {
  const { hub, cluster, observed, route } = context;
  const record = hookRecordOf(observed.root);
  const isUsed = hasHooks(cluster) || (record !== undefined && !record.isDone);
  if (!observed.root || !isUsed) return inner;
  const view = viewOf(inner, context, observed.root, record);
  const { attempt, active, failed, notRunnable, isGated, isSettled } = view;
  const warnings = [...(inner.warnings ?? []), ...(notRunnable ? [notRunnable.message] : [])];
  if (observed.isForecast) return { ...inner, warnings };

  const owesAfter = view.hasEnded && view.next.after !== undefined;
  const jobs = (active ?? (isGated || owesAfter)) ? await hookJobsOf(hub, cluster) : [];
  // Only an attempt that has begun keeps a rollout from taking the cluster for done. There is none when status has been
  // lost, and a change of settings may end before the cluster was ever seen to move.
  const needsAttempt = owesAfter && (attempt ? !attempt.startedAt && isSettled : route.isEnabled);
  const failedBefore = failed?.when === 'before' ? hookFailed(cluster, failed) : undefined;
  const facts: Assessment['facts'] = {
    ...inner.facts,
    isMoving: inner.facts.isMoving || needsAttempt,
    needsCleanup: inner.facts.needsCleanup || owesAfter || active !== undefined,
    // These two need a person, so they come before whatever the inner stages wait for.
    blocker: failedBefore ?? (attempt?.startedAt ? undefined : notRunnable) ?? inner.facts.blocker,
    failure: inner.facts.failure ?? afterFailure(view),
  };
  return {
    ...inner,
    facts,
    warnings,
    awaitsOnlyHooks: owesAfter && isSettled,
    status: { ...inner.status, hooks: statusOf(view) },
    carryOut(phase) {
      const isHeld = isGated && (phase.name === 'request' || phase.name === 'verify');
      const move = inner.carryOut(isHeld ? { name: 'check', attempt: phase.attempt } : phase);
      const own = nextMove(view, jobs, phase);
      // A withdrawal says what has become of the request, which matters more than a hook.
      const awaited = phase.name === 'withdraw' ? (move.awaited ?? own.awaited) : (own.awaited ?? move.awaited);
      return { ...move, action: move.action ?? own.action, awaited };
    },
  };
};

/** A retry is no evidence yet, so the cluster stays failed, and its rollout halted, until the new run has succeeded. */
function afterFailure({ cluster, observed, failed, active, next, isRetrying }: View): UpgradeBlocker | undefined {
  if (failed?.when === 'after') return hookFailed(cluster, failed);
  if (!isRetrying || !next.after) return undefined;
  return active ? hookRunning(cluster, active, observed.now) : hookPending('after', next.after.hook.name, true);
}

/** A failure that no longer holds anything is left out, so that whoever reads `Failed` can act on it. */
function statusOf(view: View): HooksStatus | undefined {
  const { cluster, record, failed } = view;
  if (!record) return undefined;
  const runs = record.runs.flatMap((run): HookRun[] => {
    const { when, name, job, state } = run;
    if (state !== 'Failed' || run === failed) return [{ when, name, job, state }];
    return isSkipped(cluster, record, run) ? [{ when, name, job, state: 'Skipped' }] : [];
  });
  return { id: record.id, attempt: ownerOf(view, record), runs };
}
