import { findCondition, standardStatusFields } from '../../crds/base/conditions.ts';
import { isTerminating } from '../../crds/base/object.ts';
import { SUSPENDED, wait } from '../../crds/base/result.ts';
import type { Result } from '../../crds/base/result.ts';
import type { ClusterLifecycle, ClusterLifecycleStatus } from '../../crds/cluster-lifecycle/kind.ts';
import type { lifecycleProfileReasons } from '../../crds/cluster-lifecycle/profile-reasons.ts';
import type { LifecycleProfile } from '../../crds/cluster-lifecycle/profile.ts';
import { describe, shortList } from '../../engines/json/messages.ts';
import { omit } from '../../engines/json/paths.ts';
import {
  PAUSED_POOLS,
  UNKNOWN_HEALTH,
  clusterLifecycleKind,
  lifecycleProfileKind,
  mergeCluster,
  profilesOf,
  progress,
} from '../../engines/lifecycle/index.ts';
import { afterUnpinning, hasUpgradeToAbandon, manifestWorkType } from '../../engines/upgrade/index.ts';
import type { UpgradeSettings } from '../../engines/upgrade/index.ts';
import { errorMessage } from '../../operator/base/errors.ts';
import { TypeUnavailable } from '../../operator/kube/reads/unavailable.ts';
import type {
  Controller,
  Leadership,
  OwnCondition,
  ReconcileContext,
  Reconciled,
} from '../../operator/runtime/controller.ts';
import { isOnlyProgress } from './only-progress.ts';
import { isJoiningQueue } from './routine.ts';
import { abandon } from './service/abandon.ts';
import { advance } from './service/advance.ts';
import type { Settled } from './service/advance.ts';
import { ApprovalRecord } from './service/approval-record.ts';
import { DestroyLedger } from './service/destroy-ledger.ts';
import { narrowReader } from './service/narrow-reader.ts';
import { cachedReader, sharedLister, typeFinder, uncachedReader } from './service/readers.ts';
import { kubeWriter } from './service/writer.ts';

export const WORKERS = 16;
// The change that made a read stale queues the resource again when it reaches the cache. This retry is a backstop.
const STALE_RETRY_MS = 2000;

export function lifecycleController(leadership: Leadership, settings: UpgradeSettings): Controller<ClusterLifecycle> {
  const { client, now } = leadership;
  const ledger = new DestroyLedger(leadership);
  const recentDestroys = (): Promise<string[]> => ledger.recent();
  const typeOf = typeFinder(client);
  const lister = sharedLister(client);
  const deletedFrom = new Set<string>();
  const approvals = new ApprovalRecord(client);
  return {
    type: clusterLifecycleKind,
    workers: WORKERS,
    handlesSuspend: true,
    finalizer: PAUSED_POOLS,
    release(name) {
      deletedFrom.delete(name);
      approvals.forget(name);
      return Promise.resolve();
    },
    async reconcile(resource, context) {
      const cached = { ...cachedReader(context.read, typeOf), recentDestroys };
      const basics = { cached, writer: kubeWriter(client, context.signal), settings, now: () => now().getTime() };
      if (isTerminating(resource)) return leftAlone(resource, DELETING, resource.status, basics);
      if (resource.spec.suspend) return leftAlone(resource, SUSPENDED, resource.status, basics);
      await approvals.record(resource, cached, basics.now(), context.signal).catch((error: unknown) => {
        context.event('Warning', 'HistoryNotRecorded', `The approval is not in history: ${errorMessage(error)}`);
      });
      try {
        const settled = await advance(resource, {
          ...basics,
          fresh(barrier) {
            const uncached = { ...uncachedReader(client, context.signal, lister), recentDestroys };
            return barrier ? narrowReader(uncached, context.read, barrier) : uncached;
          },
          recordDestroy: settings.destroyLimit === undefined ? undefined : (name) => ledger.record(name),
          deletedFrom,
          onRemove({ live }) {
            context.log.info(`Deleted ${describe(live)}`);
            // Each upgrade ends by deleting a work of its own, which takes nothing from the cluster.
            if (live.kind === manifestWorkType.kind && resource.status?.upgrade?.attempt) return;
            context.event('Normal', 'Deleted', `Deleted ${describe(live)}.`);
          },
        });
        if (settled === 'stale') return { requeueAfterMs: STALE_RETRY_MS };
        const result = reconciled(resource, settled, now());
        for (const warning of result.status?.warnings ?? [])
          if (!resource.status?.warnings?.includes(warning)) context.event('Warning', 'SpecWarning', warning);
        const health = settled.vitals?.health ?? UNKNOWN_HEALTH;
        const hasHealthNews = announceHealth(resource, health, context);
        const isSuspended = settled.step.reason === 'ProfileSuspended';
        return {
          ...(isSuspended ? await leftAlone(resource, settled.step, result.status, basics) : result),
          conditions: [health],
          isOnlyProgress: !hasHealthNews && isOnlyProgress(settled.step, resource.status, result.status),
          isRoutine: isJoiningQueue(resource, settled.step, result.status),
        };
      } catch (error) {
        if (!(error instanceof TypeUnavailable)) throw error;
        const cluster = mergeCluster(resource, await profilesOf(cached, resource));
        const status = progress(resource, { step: { name: 'guard', do: 'stall' }, cluster }, now());
        // An uncached read may find a kind gone before any watch does, and then nothing would wake the resource.
        return { result: error.result, status, conditions: [UNKNOWN_HEALTH], requeueAfterMs: 30_000 };
      }
    },
  };
}

const DELETING = wait(
  'UnpausingPools',
  'The resource goes once its upgrade has let go of the cluster, which keeps running.',
);

/** Nothing is done for the resource any more, but that its upgrade unpauses its pools and unpins its images. */
async function leftAlone(
  resource: ClusterLifecycle,
  result: Result,
  status: ClusterLifecycleStatus | undefined,
  dependencies: Parameters<typeof abandon>[1],
): Promise<Reconciled<ClusterLifecycle>> {
  const own = omit(status ?? {}, Object.keys(standardStatusFields));
  if (!hasUpgradeToAbandon(resource)) return { result, status: own };
  const left = await abandon(resource, dependencies);
  if (left === 'stale') return { requeueAfterMs: STALE_RETRY_MS };
  const { pausedPools, refusal, recheckAfterMs } = left;
  if (isTerminating(resource) && recheckAfterMs === undefined) return {};
  const isPaused = pausedPools.length > 0;
  const note = `MachineConfigPool ${shortList(pausedPools)} is still paused. ${refusal?.message ?? 'It is unpaused as soon as the cluster answers.'} `;
  return {
    result: isPaused ? { ...result, message: note + result.message } : result,
    status: {
      ...own,
      upgrade: status?.upgrade && {
        ...afterUnpinning(status.upgrade),
        pausedPools: isPaused ? pausedPools : undefined,
      },
    },
    requeueAfterMs: recheckAfterMs,
  };
}

function reconciled(resource: ClusterLifecycle, settled: Settled, now: Date): Reconciled<ClusterLifecycle> {
  const { step, vitals } = settled;
  // A hibernation waits for the stored attempt, and our own status write queues nothing.
  const hasUpgradeEnded =
    resource.status?.upgrade?.attempt && settled.observed?.upgrade && !settled.observed.upgrade.status?.attempt;
  const delay = Math.min(
    hasUpgradeEnded && vitals?.recheckAt !== undefined ? 1 : Infinity,
    (step.do === 'done' ? undefined : step.recheckAfterMs) ?? Infinity,
    ...[vitals?.recheckAt, settled.observed?.upgrade?.recheckAt].map((at = Infinity) =>
      Math.max(at - now.getTime(), 1),
    ),
  );
  return {
    result: step,
    status: progress(resource, settled, now),
    requeueAfterMs: Number.isFinite(delay) ? delay : undefined,
  };
}

/** An Event marks each time that a cluster falls ill, and its recovery. Returns whether there was one. */
function announceHealth(resource: ClusterLifecycle, health: OwnCondition, context: ReconcileContext): boolean {
  const before = findCondition(resource, health.type);
  if (before?.reason === health.reason || (health.status !== 'False' && before?.status !== 'False')) return false;
  const isWarning = health.status === 'False' && health.reason !== 'Hibernating';
  context.event(isWarning ? 'Warning' : 'Normal', health.reason, health.message);
  return true;
}

/** A profile does nothing by itself, but GitOps tools wait for a resource's Ready condition. */
export const profileController: Controller<LifecycleProfile> = {
  type: lifecycleProfileKind,
  workers: 1,
  reconcile() {
    const reason: keyof typeof lifecycleProfileReasons = 'Available';
    return Promise.resolve({ result: { do: 'done', reason, message: 'Clusters can name this profile.' } });
  },
};
