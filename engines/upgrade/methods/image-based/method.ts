import { isTerminating } from '../../../../crds/base/object.ts';
import { stall } from '../../../../crds/base/result.ts';
import { hasFailedCheck } from '../../../../crds/cluster-lifecycle/upgrade-checks.ts';
import { failedHook } from '../../../../crds/cluster-lifecycle/upgrade-hooks.ts';
import type { ImageFailure } from '../../../../crds/cluster-lifecycle/upgrade-image-based.ts';
import { kubectl } from '../../../json/messages.ts';
import type { HubReader } from '../../../lifecycle/chain/reader.ts';
import { isBlocker } from '../../../lifecycle/model/blocker.ts';
import type { AnyBlocker } from '../../../lifecycle/model/blocker.ts';
import { managedClusterRef } from '../../../lifecycle/model/hub-objects.ts';
import { managedClusterType } from '../../../lifecycle/model/kinds.ts';
import { liveObject } from '../../../lifecycle/model/objects.ts';
import type { Cluster } from '../../../lifecycle/model/provider.ts';
import type { Observed } from '../../../lifecycle/model/step.ts';
import { isUpgradeEnabled } from '../../../lifecycle/model/upgrade.ts';
import { isOlder } from '../../../lifecycle/model/versions.ts';
import type { Abandonment, Assessment, Method, Observation, Route } from '../../cluster/method.ts';
import { withWorks } from '../../works/read.ts';
import { assess } from './assess.ts';
import { specWarnings } from './causes.ts';
import { missingSeed } from './inputs.ts';
import { inputsFor } from './prep.ts';
import { RECORD, openFailure, recordOn, store } from './record.ts';
import { rollingBack } from './steps.ts';
import { canRollBack, mayPivot, viewOf } from './view.ts';
import type { View } from './view.ts';
import { actionOf, holdsImport, withdrawn, writeRequest } from './writes.ts';

/**
 * Upgrades a single node by having its Lifecycle Agent boot a seed image. `standard` is the method that would otherwise
 * serve the cluster. It goes on watching the cluster, so that checks, the channel and the agent's role work alike for both.
 */
export function imageBased(standard: Method): Method {
  return {
    serves: (cluster, observed) => standard.serves(cluster, observed) && serves(cluster, observed),
    specWarnings: (cluster) => [...standard.specWarnings(cluster), ...specWarnings(cluster)],
    observe: (hub, cluster, seen) => observe(standard, hub, cluster, seen),
    async abandon(hub, cluster, seen) {
      const inner = await standard.abandon?.(hub, cluster, seen);
      const observed = await withWorks(hub, cluster, seen);
      return inner && !isBlocker(observed) ? abandon(cluster, observed, inner) : inner;
    },
  };
}

/** Whatever `method` says now, an upgrade that has begun keeps its own, and a release that failed here stays held. */
function serves(cluster: Cluster, observed: Observed): boolean {
  const record = recordOn(liveObject(observed, managedClusterRef(cluster)));
  if (!record || record.run) return true;
  const { attempt, imageBased: wasServed } = cluster.resource.status?.upgrade ?? {};
  if (attempt?.startedAt && !wasServed) return false;
  const hasLeftovers = record.hasWorks === true || openFailure(record, cluster.version) !== undefined;
  return cluster.upgrade?.method === 'ImageBased' || hasLeftovers;
}

async function observe(
  standard: Method,
  hub: HubReader,
  cluster: Cluster,
  seen: Observed,
): Promise<Observation | undefined> {
  const managed = liveObject(seen, managedClusterRef(cluster));
  const stored = recordOn(managed);
  // A run is seen to its end after upgrades have been turned off, and needs the standard method's works until then.
  const isBusy = stored?.run !== undefined || stored?.hasWorks === true;
  const watched = isBusy ? { ...cluster, upgrade: { ...cluster.upgrade, enabled: true } } : cluster;
  const base = await standard.observe(hub, watched, seen);
  if (!base) return undefined;
  if (!stored) return idle(base, cluster, cluster.resource.status?.upgrade?.failed, damagedRecord(cluster));
  const isReadable = !seen.isForecast && !base.noAccess && isUpgradeEnabled(watched);
  const observed = isReadable ? await withWorks(hub, cluster, seen) : undefined;
  if (!managed || isTerminating(managed) || !observed || isBlocker(observed))
    return idle(base, cluster, openFailure(stored, cluster.version));

  const view = viewOf(cluster, observed, managed, stored, base.location.running);
  const { record, running } = view;
  const inputs = await inputsFor(hub, view);
  const heading = mayPivot(record) ? record.run?.to : base.location.heading;
  const assessOf = (current: View, route: Route): Assessment => {
    const kept = record.run && !route.isEnabled ? { ...route, isEnabled: true, goal: running } : route;
    return assess(current, inputs, base.assess(kept));
  };
  return {
    location: { ...base.location, running, heading, isDirect: true, keepsChecks: canRollBack(view) },
    assess: (route) => assessOf(view, route),
    conclude(outer, route) {
      const cause = canRollBack(view) && record.run?.step === 'Upgraded' ? causeForRollback(outer) : undefined;
      if (cause === undefined && record.run?.step !== 'RollingBack') return outer;
      // While the cluster goes back, no stage has a say: what they found is about the system that it is leaving.
      const own = assessOf({ ...view, record: rollingBack(record, cause ?? '', seen.now) }, route);
      return {
        ...own,
        status: { ...outer.status, ...own.status },
        ...(outer.settings && { settings: outer.settings }),
      };
    },
  };
}

/** The stages' own status is asked, because a failure that the cluster itself reports comes first among the facts. */
function causeForRollback({ status }: Assessment): string | undefined {
  const hook = failedHook(status);
  if (hook?.when === 'after') return `The after hook ${hook.name} failed, in the Job ${hook.job}.`;
  if (!hasFailedCheck(status)) return undefined;
  const failed = status.checks?.findings?.filter(({ state }) => state === 'Failed') ?? [];
  return failed.map(({ name, cause }) => `The check ${name} failed: ${cause}`).join(' ');
}

/** For a cluster whose Lifecycle Agent is not looked at. Nothing is asked for, and nothing that status knows is dropped. */
function idle(base: Observation, cluster: Cluster, failed: ImageFailure | undefined, cause?: AnyBlocker): Observation {
  const { imageBased: known = { stage: 'Idle' }, attempt } = cluster.resource.status?.upgrade ?? {};
  return {
    ...base,
    location: { ...base.location, isDirect: true },
    assess(route) {
      const inner = base.assess(route);
      const seedless = isOlder(route.running, cluster.version) ? missingSeed(cluster) : undefined;
      const warnings = [...specWarnings(cluster), ...[cause, seedless].flatMap((one) => one?.message ?? [])];
      const needsCleanup = inner.facts.needsCleanup || (attempt !== undefined && cause !== undefined);
      return {
        ...inner,
        facts: { ...inner.facts, needsCleanup, blocker: cause ?? inner.facts.blocker },
        status: { ...inner.status, imageBased: known, failed },
        warnings: [...(inner.warnings ?? []), ...warnings],
        carryOut: (phase) =>
          inner.carryOut(phase.name === 'request' ? { name: 'check', attempt: phase.attempt } : phase),
      };
    },
  };
}

function damagedRecord({ name }: Cluster): AnyBlocker {
  return stall(
    'ImageUpgradeRefused',
    `The annotation ${RECORD} of ManagedCluster ${name} is not as the operator wrote it, so the upgrade is left as it is. Without it, the operator reads where the upgrade stands from the cluster.`,
    kubectl('annotate', managedClusterType, { name }, `${RECORD}-`),
  );
}

/** A reboot that has not begun is withdrawn. The import annotation goes when the reboot is over, or the resource goes. */
function abandon(cluster: Cluster, observed: Observed, inner: Abandonment): Abandonment {
  const managed = liveObject(observed, managedClusterRef(cluster));
  const stored = recordOn(managed);
  if (!managed || !stored?.run || !(mayPivot(stored) || stored.holdsImport)) return inner;
  const view = viewOf(cluster, observed, managed, stored, undefined);
  const step = view.record.run?.step;
  const hasNotBegun =
    step === 'Requested' || (step === 'Pivoting' && view.site?.state === 'BeforePivot' && !view.isOffline);
  const record = hasNotBegun ? withdrawn(view) : view.record;
  const isWithdrawing = record.run?.step === 'Recalling' || record.run?.step === 'Aborting';
  const request = isWithdrawing ? actionOf(writeRequest(view, record, undefined)) : undefined;
  const isHeld = !isTerminating(cluster.resource) && holdsImport(view, record);
  const leftMs = Date.parse(cluster.resource.status?.upgrade?.attempt?.deadline ?? '') - observed.now;
  return {
    ...inner,
    action: store(managed, record, isHeld) ?? request ?? inner.action,
    isUnfinished: inner.isUnfinished === true || isHeld || isWithdrawing,
    recheckAfterMs: isHeld && leftMs > 0 ? leftMs : undefined,
  };
}
