import { isTerminating } from '../../../../crds/base/object.ts';
import type { Manifest } from '../../../../crds/base/object.ts';
import { condition } from '../../../lifecycle/model/blocker.ts';
import { AVAILABLE } from '../../../lifecycle/model/health.ts';
import { managedClusterRef } from '../../../lifecycle/model/hub-objects.ts';
import { liveObject } from '../../../lifecycle/model/objects.ts';
import type { Live } from '../../../lifecycle/model/objects.ts';
import type { Cluster } from '../../../lifecycle/model/provider.ts';
import { isOlder } from '../../../lifecycle/model/versions.ts';
import { checkQuestion } from '../../cluster/checks/watch.ts';
import type { CheckQuestion } from '../../cluster/checks/watch.ts';
import type { Route } from '../../cluster/method.ts';
import { isAwaitingMoreHops } from '../../cluster/pools.ts';
import { barrierIn, changesIn, revisionIn } from './act.ts';
import type { Changes } from './act.ts';
import { ackFeedback, foundPools, hasAnswered, poolFeedback, versionFeedback } from './feedback.ts';
import type { PoolFeedback, VersionFeedback } from './feedback.ts';
import type { Questions } from './watch.ts';
import { ADMIN_ACKS, CLUSTER_VERSION, applyError, poolRef, workRef } from '../../works/works.ts';
import type { Purpose } from '../../works/works.ts';

/** A standalone cluster as its works show it: what we have asked for, beside what it has reported. */
export interface View {
  cluster: Cluster;
  route: Route;
  now: number;
  watch: Manifest | undefined;
  act: Manifest | undefined;
  changes: Changes;
  report: VersionFeedback | undefined;
  questions: Questions;
  checks: CheckQuestion | undefined;
  /** Whether the report answers the current questions, about every pool. */
  isAnswered: boolean;
  pools: Pool[];
  /** Whether the report shows the ClusterVersion after our last change to it. */
  hasTakenVersionChange: boolean;
  hasTakenAcks: boolean;
  /** `spec.channel` does not have the running version, and so is not set. */
  isChannelUnfit: boolean;
  /** The channel and the acks that the spec wants and the cluster lacks. */
  missingChannel: string | undefined;
  missingAcks: string[];
  /** Our request, while it has not begun. */
  pending: Changes['request'];
  /** Our request for a version that the cluster has passed, as after a restore of the hub. It asks for a downgrade. */
  passed: Changes['request'];
  /** Our pools stay paused between two attempts, because more hops are to come. */
  keepsPoolsPaused: boolean;
}

export interface Pool extends PoolFeedback {
  /** Whether the report shows the pool after our last change to it. */
  hasTakenChange: boolean;
  /** We paused it, or are pausing it, and have not seen it unpaused by us. */
  isOurs: boolean;
}

/** A work that is being deleted is no longer applied or answered. */
export function activeWork(cluster: Cluster, live: Live, purpose: Purpose): Manifest | undefined {
  const work = liveObject(live, workRef(cluster, purpose));
  return isTerminating(work) ? undefined : work;
}

/** A barrier stands in the request's place, but asks for no release. */
function releaseRequest(changes: Changes): Changes['request'] {
  return barrierIn(changes) ? undefined : changes.request;
}

export function pendingRequest(changes: Changes, running: string, report?: VersionFeedback): Changes['request'] {
  const request = releaseRequest(changes);
  return request?.from === running && request.version !== running && !report?.isMoving ? request : undefined;
}

export function declaredPools({ upgrade }: Cluster): string[] {
  return upgrade?.pools ?? ['worker'];
}

export function viewOf(cluster: Cluster, live: Live, route: Route): View {
  const [watch, act] = [activeWork(cluster, live, 'watch'), activeWork(cluster, live, 'act')];
  const changes = changesIn(act);
  const report = versionFeedback(watch);
  const names = [
    'master',
    ...declaredPools(cluster),
    ...foundPools(watch),
    ...Object.keys(changes.pools),
    ...(cluster.resource.status?.upgrade?.pausedPools ?? []),
  ];
  const acks = [...new Set(cluster.upgrade?.acknowledge)].sort();
  const isDue = route.isEnabled && isOlder(route.running, route.goal);
  const online = condition(liveObject(live, managedClusterRef(cluster)), AVAILABLE, 'True');
  const standing = { acks, pools: [...new Set(names)].sort(), onlineSince: online && (online.since ?? '') };
  const checks = checkQuestion(cluster, live, route, watch);
  // The work is written again when the checks end. Until then it keeps the last hop's questions, which saves a write.
  const ofLastHop = { hop: route.running, ...standing };
  const questions: Questions =
    !isDue && checks && route.hops.length === 0 && hasAnswered(watch, ofLastHop)
      ? ofLastHop
      : { hop: route.hops[0], ...standing, ...(!isDue && { onlineSince: undefined }) };
  const pools = questions.pools.map((name): Pool => {
    const pool = poolFeedback(watch, name);
    const hasTakenChange = pool.revision === revisionIn(act, poolRef(name));
    const asked = changes.pools[name];
    // A pause that the agent could not apply, and that we have taken back, needs no confirmation.
    const wasNeverPaused = !pool.wasPausedByUs && applyError(act, poolRef(name)) !== undefined;
    const isOurs = asked === undefined ? pool.wasPausedByUs : asked || !(hasTakenChange || wasNeverPaused);
    return { ...pool, hasTakenChange, isOurs: isOurs && pool.presence !== 'missing' };
  });
  const { revision, acknowledged } = ackFeedback(watch);
  const wantedChannel = route.isEnabled && report && report.channel !== cluster.channel ? cluster.channel : undefined;
  const isChannelUnfit =
    wantedChannel !== undefined &&
    (report?.channels.length ? !report.channels.includes(wantedChannel) : route.graph?.has(route.running) === false);
  const request = releaseRequest(changes);
  const reached = [route.running, report?.desired.version ?? ''];
  return {
    cluster,
    route,
    now: live.now,
    watch,
    act,
    changes,
    report,
    questions,
    checks,
    isAnswered: hasAnswered(watch, questions) && pools.every(({ presence }) => presence !== 'unknown'),
    pools,
    hasTakenVersionChange: report !== undefined && report.revision === revisionIn(act, CLUSTER_VERSION),
    hasTakenAcks: revision === revisionIn(act, ADMIN_ACKS),
    isChannelUnfit,
    missingChannel: isChannelUnfit ? undefined : wantedChannel,
    missingAcks: isDue ? acks.filter((key) => !acknowledged.includes(key)) : [],
    pending: pendingRequest(changes, route.running, report),
    passed: request && reached.some((version) => isOlder(request.version, version)) ? request : undefined,
    keepsPoolsPaused:
      isAwaitingMoreHops(cluster, route) &&
      pools.some(({ isOurs, isPaused, isBehind }) => isOurs && isPaused && isBehind),
  };
}

export function pausedByUs({ pools }: View): string[] {
  return pools.filter((pool) => pool.isOurs && (pool.isPaused || !pool.hasTakenChange)).map(({ name }) => name);
}
