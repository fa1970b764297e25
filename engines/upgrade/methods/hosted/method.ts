import type { Manifest } from '../../../../crds/base/object.ts';
import { stall, wait } from '../../../../crds/base/result.ts';
import type { Attempt } from '../../../../crds/cluster-lifecycle/upgrade.ts';
import { describe } from '../../../json/messages.ts';
import { textAt } from '../../../json/paths.ts';
import { settingsIn } from '../../../lifecycle/chain/harm/harms.ts';
import { condition, ignored, isBlocker } from '../../../lifecycle/model/blocker.ts';
import { settingOf } from '../../../lifecycle/model/harm/judge.ts';
import { isImageNamed } from '../../../lifecycle/model/release-image.ts';
import { isOlder, isVersion } from '../../../lifecycle/model/versions.ts';
import { hostedClusterType } from '../../../lifecycle/providers/hypershift/kinds.ts';
import type { Cluster } from '../../../lifecycle/model/provider.ts';
import { livePools } from '../../../lifecycle/providers/hypershift/pools.ts';
import {
  channelsOf,
  isChannelUnfit,
  isPoolBehind,
  newestCompleted,
} from '../../../lifecycle/providers/hypershift/releases.ts';
import type { HyperShiftCluster } from '../../../lifecycle/providers/hypershift/schema.ts';
import { invalidPool } from '../../../lifecycle/providers/hypershift/status.ts';
import { hookRecordOf } from '../../cluster/hooks/record.ts';
import { inspectHosted } from '../../cluster/checks/hosted.ts';
import type { Assessment, Location, Method, UpgradeBlocker } from '../../cluster/method.ts';
import { channelNotSet } from '../../cluster/offer.ts';
import { isAwaitingMoreHops } from '../../cluster/pools.ts';
import { checkHop, degraded, lasting, paused, settingsFailure, worstOf } from './checks.ts';
import { carryOut } from './moves.ts';
import { isVersionAllowed, pendingRequest } from './request.ts';
import { IMAGE, busyPools, isControlPlaneMoving, poolList, wantsOtherImage } from './view.ts';
import type { Hosted } from './view.ts';

/** Upgrades a hosted cluster by telling the chain when its objects may take a new image or disruptive settings. */

/** A new SSH key changes no pool's generation, so nothing shows whether HyperShift has noticed it. */
const NOTICE_MS = 30_000;

export const hosted: Method = {
  serves: ({ provider }) => provider.rootType === hostedClusterType,
  specWarnings,
  observe(_hub, cluster, live) {
    const { root, now } = live;
    const location = root && locate(cluster, root);
    if (!root || !location) return Promise.resolve(undefined);
    const pools = livePools(cluster, live);
    const behind = pools.filter((pool) => isPoolBehind(cluster, root, pool));
    const changes = settingsIn(live.harms);
    return Promise.resolve({
      location,
      assess: (route) => ({
        ...assess({
          cluster,
          root,
          route,
          pools,
          changes,
          now,
          behind: isAwaitingMoreHops(cluster, route) ? [] : behind,
        }),
        inspection: inspectHosted(cluster, root, live, route),
      }),
    });
  },
};

function locate(cluster: HyperShiftCluster, root: Manifest): Location | undefined {
  const running = textAt(newestCompleted(root), 'version');
  if (running === undefined || !isVersion(running)) return undefined;
  const accepted = textAt(root, 'status', 'version', 'desired', 'version') ?? '';
  return {
    running,
    heading: pendingRequest(root)?.version ?? (isOlder(running, accepted) ? accepted : undefined),
    channel: textAt(root, 'spec', 'channel'),
    isDirect: isVersionAllowed(cluster, root),
  };
}

/** When the attempt could first write anything. Its `before` hooks may have taken longer than HyperShift needs to notice. */
function allowedAt(root: Manifest, { requestedAt }: Attempt): number {
  return Math.max(Date.parse(requestedAt), Date.parse(hookRecordOf(root)?.releasedAt ?? requestedAt));
}

/** Whoever asked for an upgrade that can be rolled back must not get one that cannot. */
function byImage({ cluster }: Hosted): UpgradeBlocker | undefined {
  if (cluster.upgrade?.method !== 'ImageBased' || cluster.resource.status?.upgrade?.attempt?.startedAt)
    return undefined;
  const message = 'A hosted cluster cannot be upgraded by image. Set spec.upgrade.method to Standard.';
  return stall('ImageUpgradeRefused', message);
}

function assess(view: Hosted): Assessment {
  const { cluster, root, route, behind, now } = view;
  const { attempt } = cluster.resource.status?.upgrade ?? {};
  const isMoving = isControlPlaneMoving(view);
  const image = isImageNamed(cluster) ? Object.fromEntries([settingOf(cluster, IMAGE, cluster.releaseImage)]) : {};
  const imageChange = wantsOtherImage(view) ? image : {};
  const waiting = Object.entries({ ...view.changes, ...imageChange });
  const replacesNodes = behind.length > 0 || waiting.some(([key, digest]) => attempt?.changes?.[key] === digest);
  const isSameVersion = attempt !== undefined && !isOlder(attempt.from, attempt.to);
  // Updating pools count as part of this attempt only once the attempt has written something.
  const hasBegun =
    attempt !== undefined &&
    (attempt.startedAt !== undefined || attempt.from !== route.running || (isSameVersion && !replacesNodes));
  const following = hasBegun ? busyPools(view) : [];
  const noticeMs =
    isSameVersion && !attempt.startedAt && !replacesNodes && waiting.length === 0
      ? allowedAt(root, attempt) + NOTICE_MS - now
      : 0;
  const hop = isMoving ? undefined : checkHop(view);
  // Another image is corrected by a new attempt, so an attempt is not kept open while the spec names one.
  const hasNewSettings =
    hasBegun &&
    !isOlder(route.running, attempt.to) &&
    !wantsOtherImage(view) &&
    Object.keys(attempt.changes ?? {}).some((key) => key !== IMAGE);
  const broken = hasNewSettings ? settingsFailure(view, attempt, following) : undefined;
  const unavailable = hasNewSettings ? undefined : condition(root, 'Available', 'False');
  const failures = [lasting(view, 'ClusterVersionSucceeding', 'False'), broken, ...following.map(invalidPool)];
  return {
    facts: {
      running: route.running,
      replacesNodes: behind.length > 0,
      requested: pendingRequest(root)?.version,
      isControlPlaneMoving: isMoving,
      isRequested: pendingRequest(root) !== undefined,
      isMoving: isMoving || following.length > 0 || broken !== undefined,
      needsCleanup: (hasBegun && !isSameVersion && behind.length > 0) || noticeMs > 0,
      offline: unavailable && wait('ClusterOffline', `${describe(root)} reports ${unavailable.text}.`),
      blocker:
        paused(view) ?? byImage(view) ?? (isMoving ? undefined : degraded(root)) ?? (isBlocker(hop) ? hop : undefined),
      failure: worstOf(failures),
    },
    settings: { declared: image, changes: imageChange },
    status: { progress: following.length > 0 ? `Waiting for ${poolList(following)}` : undefined },
    warnings: [
      ...(isChannelUnfit(cluster, root) ? [channelNotSet(cluster, route.running, channelsOf(root))] : []),
      ...specWarnings(cluster),
    ],
    carryOut(phase) {
      const move = carryOut(view, phase, typeof hop === 'string' ? hop : undefined, following);
      if (move.awaited ?? noticeMs <= 0) return move;
      const noticing = wait('Upgrading', 'Waiting for HyperShift to begin replacing the nodes.');
      return { ...move, awaited: { ...noticing, recheckAfterMs: noticeMs } };
    },
  };
}

function specWarnings({ resource }: Pick<Cluster, 'resource'>): string[] {
  const { acknowledge, pools } = resource.spec.upgrade ?? {};
  return [
    ...ignored(
      acknowledge ? ['spec.upgrade.acknowledge'] : [],
      "a hosted cluster's gates are acknowledged inside that cluster",
    ),
    ...ignored(pools ? ['spec.upgrade.pools'] : [], "a hosted cluster's pools are install.nodePools"),
  ];
}
