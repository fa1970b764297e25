import { hasFinalizer } from '../../../../crds/base/object.ts';
import { describe, shortList, truncate } from '../../../json/messages.ts';
import { PAUSED_POOLS } from '../../../lifecycle/model/annotations.ts';
import { ignored, isBlocker } from '../../../lifecycle/model/blocker.ts';
import { liveObject } from '../../../lifecycle/model/objects.ts';
import type { Cluster } from '../../../lifecycle/model/provider.ts';
import { isDigest } from '../../../lifecycle/model/release-image.ts';
import type { Observed } from '../../../lifecycle/model/step.ts';
import { isUpgradeEnabled } from '../../../lifecycle/model/upgrade.ts';
import { compareVersions, isOlder, isVersion } from '../../../lifecycle/model/versions.ts';
import { areChecksDeferred, inspectWatch, inspectWithoutWorks } from '../../cluster/checks/watch.ts';
import type { Assessment, Location, Method, Route, UpgradeBlocker } from '../../cluster/method.ts';
import { channelNotSet } from '../../cluster/offer.ts';
import { barrierIn, changesIn } from './act.ts';
import { checkHop, failureOf } from './checks.ts';
import { noFeedback, offlineCause } from './connection.ts';
import { foundGates, versionFeedback } from './feedback.ts';
import { withWorks } from '../../works/read.ts';
import { activeWork, pausedByUs, pendingRequest, viewOf } from './view.ts';
import type { View } from './view.ts';
import { isRefusing, isWithdrawalSettled } from './withdrawal.ts';
import { PURPOSES, workRef } from '../../works/works.ts';
import { abandon, move, removeWorks } from './writes.ts';

/** Upgrades a cluster that runs its own control plane, whatever built it. */
export const manifestWork: Method = {
  serves: ({ provider }) => !provider.placement.isHosted,
  specWarnings,
  async observe(hub, cluster, seen) {
    // The works are read only while upgrades are on, or while some are left to remove, since that right is opt-in.
    // The finalizer tells of paused pools even when the status that told of them is lost.
    const { resource } = cluster;
    const mayHaveWorks = resource.status?.upgrade?.usesManifestWorks ?? hasFinalizer(resource, PAUSED_POOLS);
    const isUsed = !seen.isForecast && (isUpgradeEnabled(cluster) || mayHaveWorks);
    const found = isUsed ? await withWorks(hub, cluster, seen) : seen;
    const [observed, noAccess] = isBlocker(found) ? [seen, found] : [found];
    const location = locate(cluster, observed);
    return (
      location && {
        location,
        noAccess,
        assess: (route) =>
          noAccess
            ? { ...withoutAccess(cluster, route, noAccess), inspection: inspectWithoutWorks(cluster, route) }
            : assess(viewOf(cluster, observed, route), observed),
      }
    );
  },
  async abandon(hub, cluster, seen) {
    const observed = await withWorks(hub, cluster, seen);
    return isBlocker(observed) ? undefined : abandon(cluster, observed);
  },
};

function locate(cluster: Cluster, observed: Observed): Location | undefined {
  const report = versionFeedback(activeWork(cluster, observed, 'watch'));
  const installed = observed.root && cluster.provider.status.facts(cluster, observed.root, observed).version;
  if (!installed) return undefined;
  const { settled, attempt } = cluster.resource.status?.upgrade ?? {};
  const known = [installed, settled?.version ?? '', attempt?.from ?? ''].sort(compareVersions);
  const running = report?.completed ?? known.at(-1) ?? installed;
  const pending = pendingRequest(changesIn(activeWork(cluster, observed, 'act')), running, report);
  const heading = report?.isMoving ? report.desired.version : pending?.version;
  return {
    running,
    heading: heading !== undefined && isVersion(heading) ? heading : undefined,
    channel: report?.channel,
  };
}

/** Without the works, the operator cannot tell that an attempt has ended, so the attempt stays open. */
function withoutAccess({ resource }: Cluster, { running }: Route, noAccess: UpgradeBlocker): Assessment {
  const { attempt, pausedPools, usesManifestWorks } = resource.status?.upgrade ?? {};
  return {
    facts: {
      running,
      isRequested: false,
      isMoving: false,
      needsCleanup: attempt !== undefined,
      blocker: noAccess,
    },
    status: { pausedPools, usesManifestWorks },
    carryOut: () => ({ awaited: attempt && noAccess }),
  };
}

function assess(view: View, observed: Observed): Assessment {
  const { cluster, route, report, changes, pools, pending, passed } = view;
  const offline = offlineCause(cluster, observed);
  const { attempt, settled } = cluster.resource.status?.upgrade ?? {};
  const unreadable = report && report.unreadable === undefined ? undefined : noFeedback(view, observed);
  const isAtRest = report !== undefined && !unreadable && !report.isMoving;
  const hop = isAtRest && route.isEnabled && isOlder(route.running, route.goal) ? checkHop(view, report) : unreadable;
  const image = typeof hop === 'string' ? hop : undefined;

  const hasBegunWork = changes.request !== undefined || Object.keys(changes.pools).length > 0;
  // Pools also roll for changes that have nothing to do with a version. Only those that follow a hop are an upgrade.
  const hasHopped = attempt
    ? attempt.startedAt !== undefined || attempt.from !== route.running
    : hasBegunWork || (settled !== undefined && settled.version !== route.running);
  const present = pools.filter(({ presence }) => presence === 'present');
  const following = hasHopped ? present.filter(({ isPaused, isDone }) => !isPaused && !isDone) : [];
  const isLeftBehind = hasHopped && route.isEnabled && present.some(({ isPaused, isBehind }) => isPaused && isBehind);
  const ours = pools.filter(({ isOurs }) => isOurs);
  const hasLeftovers = !view.keepsPoolsPaused && (hasBegunWork || ours.length > 0 || isLeftBehind);
  const isUnconfirmed =
    attempt !== undefined && (unreadable !== undefined || pools.some(({ presence }) => presence === 'unknown'));
  const paused = pausedByUs(view);
  const progress = report?.isMoving
    ? report.progress
    : shortList(
        following.map((pool) => pool.progress),
        '; ',
      );
  const isWatched = PURPOSES.some((purpose) => liveObject(observed, workRef(cluster, purpose)));
  return {
    facts: {
      running: route.running,
      requested: (passed ?? pending)?.version,
      isWithdrawing: changes.withdrawn !== undefined,
      isControlPlaneMoving: report?.isMoving === true,
      isRequested: pending !== undefined || (!report?.isMoving && !isWithdrawalSettled(view)),
      isMoving: report?.isMoving === true || following.length > 0,
      needsCleanup: hasLeftovers || changes.withdrawn !== undefined || (isUnconfirmed && isWatched),
      offline,
      blocker: isBlocker(hop) ? hop : undefined,
      failure: unreadable ? undefined : failureOf(view),
    },
    status: {
      progress: progress ? truncate(progress, 256) : undefined,
      pausedPools: paused.length > 0 ? paused : undefined,
      usesManifestWorks: isWatched || undefined,
      gates: foundGates(view.watch),
    },
    nextImage: image,
    ...(!areChecksDeferred(cluster, view.watch) && { inspection: inspectWatch(view.watch, view.checks) }),
    warnings: warningsOf(view),
    // A deletion must leave neither a barrier nor a request that the cluster goes on trying.
    needsFinalizer: barrierIn(changes) !== undefined || (pending !== undefined && isRefusing(view, pending.version)),
    carryOut(phase) {
      const isNeeded =
        route.isEnabled || view.act !== undefined || ours.length > 0 || (phase.attempt !== undefined && isWatched);
      if (!isNeeded) return { action: removeWorks(cluster, observed) };
      const next = move(view, observed, { phase, image, isOffline: offline !== undefined }, unreadable);
      return { ...next, takesSettings: phase.name === 'verify' && !offline && !unreadable };
    },
  };
}

function specWarnings({ upgrade }: Cluster): string[] {
  const isUnused = upgrade?.imageBased && upgrade.method !== 'ImageBased';
  return ignored(isUnused ? ['spec.upgrade.imageBased'] : [], 'spec.upgrade.method is not ImageBased');
}

function warningsOf({ cluster, route, pools, report, passed, changes, isChannelUnfit }: View): string[] {
  const requested = report?.requested?.version;
  const isDowngrade = requested !== undefined && isOlder(requested, route.running) && !passed && !changes.withdrawn;
  const { releaseImages = {} } = cluster.install;
  const tagged = route.hops.filter((hop) => !isDigest(releaseImages[hop] ?? '') && hop in releaseImages);
  const required = cluster.upgrade?.controlPlaneOnly
    ? pools.filter(({ name, isRequired }) => isRequired && cluster.upgrade?.pools?.includes(name))
    : [];
  return [
    ...(isChannelUnfit ? [channelNotSet(cluster, route.running, report?.channels ?? [])] : []),
    ...(isDowngrade
      ? [
          `The ClusterVersion asks for ${requested}, which is older than the cluster. If nobody meant that, clear it on the cluster with "oc adm upgrade --clear".`,
        ]
      : []),
    ...ignored(
      tagged.map((hop) => `install.releaseImages[${JSON.stringify(hop)}]`),
      "a cluster cannot check the signature of a tag, so the upgrade uses the update service's digest",
    ),
    ...specWarnings(cluster),
    ...required.map(
      ({ name }) =>
        `${describe({ kind: 'MachineConfigPool', metadata: { name } })} is not paused, because the control plane's upgrade waits for it.`,
    ),
  ];
}
