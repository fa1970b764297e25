import { hasFinalizer, isTerminating } from '../../../../crds/base/object.ts';
import type { Manifest } from '../../../../crds/base/object.ts';
import { wait } from '../../../../crds/base/result.ts';
import type { PrecacheStatus } from '../../../../crds/cluster-lifecycle/upgrade-precache.ts';
import { PAUSED_POOLS } from '../../../lifecycle/model/annotations.ts';
import { ignored, isBlocker, soonest } from '../../../lifecycle/model/blocker.ts';
import type { AnyBlocker } from '../../../lifecycle/model/blocker.ts';
import { liveObject } from '../../../lifecycle/model/objects.ts';
import type { Cluster } from '../../../lifecycle/model/provider.ts';
import type { Action } from '../../../lifecycle/model/step.ts';
import { isOlder } from '../../../lifecycle/model/versions.ts';
import { converge, terminating } from '../../../lifecycle/model/writes.ts';
import { manifestWorkType } from '../../works/kind.ts';
import { withWorks } from '../../works/read.ts';
import { workRef } from '../../works/works.ts';
import type { Assessment, Stage, StageContext } from '../method.ts';
import { pace } from './pacing.ts';
import type { Pull } from './pacing.ts';
import { pinWork, pullOf, recordOf } from './pins.ts';
import { nodesOf, optionsOf, planOf } from './plan.ts';
import type { NoPlan, Plan } from './plan.ts';

/** Has the nodes pull the next release before an upgrade may start, and unpins it once it is no longer needed. */

interface Turn {
  status?: PrecacheStatus | undefined;
  blocker?: AnyBlocker | undefined;
  action?: Action | undefined;
  warnings?: string[];
}

export const withPrecache: Stage = async (inner, context) => {
  const { hub, cluster, observed } = context;
  const { enabled } = cluster.upgrade?.precache ?? {};
  // An image-based upgrade pulls in its own Prep stage.
  const isOn = enabled === true && !inner.status.imageBased;
  // The finalizer still shows that there may be pins when status was lost and upgrades were turned off meanwhile.
  const mayHavePins = inner.status.usesManifestWorks ?? hasFinalizer(cluster.resource, PAUSED_POOLS);
  const found = mayHavePins && !observed.isForecast ? await withWorks(hub, cluster, observed) : observed;
  if (isBlocker(found)) return inner;
  const work = liveObject(found, workRef(cluster, 'precache'));
  const unused = ignoredLists(cluster, inner.status.imageBased !== undefined);
  if (!isOn && !work && unused.length === 0) return inner;

  const turn = observed.isForecast ? {} : await turnOf(inner, { ...context, observed: found }, isOn, work);
  const { status, blocker, action, warnings = [] } = turn;
  const { facts } = inner;
  // Whatever else holds the cluster, its pull must still be begun or stopped on time.
  const recheckAt = Math.min(inner.recheckAt ?? Infinity, observed.now + (blocker?.recheckAfterMs ?? Infinity));
  return {
    ...inner,
    facts: { ...facts, blocker: facts.blocker ?? blocker },
    recheckAt: Number.isFinite(recheckAt) ? recheckAt : undefined,
    status: { ...inner.status, ...(status && { precache: status }) },
    warnings: [...(inner.warnings ?? []), ...unused, ...warnings],
    needsFinalizer: inner.needsFinalizer === true || status?.state === 'Pulling' || (work && !isTerminating(work)),
    carryOut(phase) {
      const move = inner.carryOut(phase);
      return { ...move, action: move.action ?? action };
    },
  };
};

async function turnOf(inner: Assessment, context: StageContext, isOn: boolean, work?: Manifest): Promise<Turn> {
  const { cluster, route, observed } = context;
  const { facts, nextImage } = inner;
  const { attempt, precache: stored } = cluster.resource.status?.upgrade ?? {};
  const pins = isTerminating(work) ? undefined : work;
  const unpin: Action | undefined = pins && { do: 'remove', targets: [{ type: manifestWorkType, live: pins }] };
  if (!isOn || !route.isEnabled) return { action: unpin };

  const record = pins && recordOf(pins);
  const hasBegun = attempt !== undefined && (attempt.startedAt !== undefined || attempt.from !== route.running);
  if (hasBegun || facts.isMoving || facts.isRequested) {
    // Paused pools take their release only after the last hop, while the upgrade cleans up.
    const poolsHaveArrived = !facts.isMoving && (!facts.needsCleanup || isOlder(record?.through ?? '', route.goal));
    const isSpent = record !== undefined && !isOlder(route.running, record.through) && poolsHaveArrived;
    return { ...underWay(inner, context), action: isSpent ? unpin : undefined };
  }
  if (!isOlder(route.running, route.goal)) return { action: unpin };

  // A hop or an image that is not known for a while, as when the update service is down, ends no pull.
  const isCurrent =
    record?.options === optionsOf(context) &&
    record.hop === (route.hops[0] ?? record.hop) &&
    record.image === (nextImage ?? record.image);
  if (pins && !isCurrent) return { status: stored, blocker: UNPINNING, action: unpin };
  if (pins && record) {
    // A daemon that restarts checks its images again, which must not put a cluster that has pulled back in the queue.
    const hasPulled = stored?.state === 'Pulled' && stored.version === cluster.version;
    const pull: Pull = hasPulled ? { state: 'pulled', progress: stored.message } : pullOf(pins, observed.now);
    const { action, status, blocker } = pace(cluster, pull, observed.now);
    const patterns = record.unused.map((pattern) => `"${pattern}" in spec.upgrade.precache.exclude`);
    const warnings = ignored(patterns, `no component of ${record.hop} has such a name`);
    return { status, blocker, action: action === 'stop' ? unpin : undefined, warnings };
  }
  return begin(inner, context, work);
}

/** An upgrade that has begun waits for no pull. One that ends short of `spec.version` must not lead straight into the next. */
function underWay({ facts }: Assessment, { cluster: { version, resource }, route: { running } }: StageContext): Turn {
  const { attempt, precache } = resource.status?.upgrade ?? {};
  const isQuiet = !facts.isMoving && !facts.isRequested && !facts.needsCleanup && !facts.offline;
  const isEnding = isQuiet && attempt !== undefined && (!isOlder(running, attempt.to) || isOlder(version, attempt.to));
  if (isEnding && isOlder(running, version)) {
    const blocker = wait('Precaching', `The upgrade to ${version} needs a pull of its own.`);
    // Our own status write queues nothing.
    return { status: { state: 'Queued', version }, blocker: { ...blocker, recheckAfterMs: 1000 } };
  }
  return { status: precache?.state === 'Pulled' || precache?.state === 'Unavailable' ? precache : undefined };
}

const UNPINNING = wait('Precaching', 'The images of an earlier pull are being unpinned.');

/** `leaving` is the work of an earlier pull, which is being deleted. */
async function begin(inner: Assessment, context: StageContext, leaving: Manifest | undefined): Promise<Turn> {
  const { cluster, route, observed } = context;
  const nodes = await nodesOf(context);
  if (typeof nodes === 'string')
    return {
      status: { state: 'Unavailable', version: cluster.version, message: nodes },
      warnings: [`The cluster cannot pull ahead, and upgrades without spec.upgrade.precache. ${nodes}`],
    };
  const { facts, nextImage } = inner;
  const [hop] = route.hops;
  const stuck = leaving && terminating({ type: manifestWorkType, live: leaving }, observed);
  const plan: Plan | NoPlan =
    facts.offline ??
    (stuck && (stuck.do === 'wait' ? soonest(UNPINNING, stuck.recheckAfterMs) : stuck)) ??
    (hop !== undefined && nextImage !== undefined
      ? await planOf(context, nodes, hop, nextImage)
      : (facts.blocker ?? wait('UpgradePreparing', 'The next hop is not known yet.')));
  const obstacle = 'sets' in plan ? undefined : plan;
  // A new operator reads each list again. Meanwhile a cluster keeps its grant and its status, so a restart costs no writes.
  const stored = cluster.resource.status?.upgrade?.precache;
  if (obstacle?.isReading && stored?.version === cluster.version && (stored.isReady ?? stored.state === 'Pulling')) {
    const { status, blocker = obstacle } = pace(cluster, { state: 'absent' }, observed.now);
    return { status, blocker: soonest(blocker, obstacle.recheckAfterMs) };
  }
  const { action, status, blocker } = pace(cluster, { state: 'absent', obstacle }, observed.now);
  if (action !== 'pull' || isBlocker(plan)) return { status, blocker };
  const work = pinWork(cluster, { ...plan.record, startedAt: status.startedAt ?? '' }, plan.sets);
  const write = converge(cluster, observed, [work]);
  return isBlocker(write) ? { status, blocker: write } : { status, blocker, action: write };
}

export function ignoredLists({ upgrade }: Cluster, isImageBased: boolean): string[] {
  const { enabled, exclude, extraImages } = upgrade?.precache ?? {};
  const fields = Object.entries({ exclude, extraImages })
    .filter(([, list]) => list?.length && (isImageBased || enabled === undefined))
    .map(([key]) => `spec.upgrade.precache.${key}`);
  const why = isImageBased ? 'an image-based upgrade pulls what its seed lists' : 'precache.enabled is not set';
  return ignored(fields, why);
}
