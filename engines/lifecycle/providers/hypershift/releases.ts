import { annotation } from '../../../../crds/base/object.ts';
import type { Manifest } from '../../../../crds/base/object.ts';
import { at, listAt, textAt } from '../../../json/paths.ts';
import { CREATED_FOR } from '../../model/annotations.ts';
import { condition } from '../../model/blocker.ts';
import type { EngineCondition } from '../../model/blocker.ts';
import { managedClusterRef } from '../../model/hub-objects.ts';
import { liveObject } from '../../model/objects.ts';
import type { Live } from '../../model/objects.ts';
import { coreOf, declaredVersionOf, isImageNamed } from '../../model/release-image.ts';
import { secretRef } from '../../model/secrets.ts';
import { isOlder } from '../../model/versions.ts';
import { UPGRADE_REQUEST } from './kinds.ts';
import type { HyperShiftCluster } from './schema.ts';

/**
 * Which image each part of a hosted cluster may have now. A new image replaces the control plane's pods or a pool's
 * nodes, so a live image stays until the spec asks for another version, or names another image outright.
 */

export const FORCE_UPGRADE = 'hypershift.openshift.io/force-upgrade-to';

export interface Releases {
  controlPlane: string;
  /**
   * The image that a pool may have now, which is never newer than the control plane's. `pool` is undefined for a new
   * pool.
   */
  forPool: (pool: Manifest | undefined) => string;
}

export function imageOf(object: Manifest | undefined): string | undefined {
  return textAt(object, 'spec', 'release', 'image');
}

export function newestCompleted(hostedCluster: Manifest | undefined): unknown {
  return history(hostedCluster).find((entry) => textAt(entry, 'state') === 'Completed');
}

/** This condition is HyperShift's only sign that it refuses the release or the configuration. */
export function blocked(hostedCluster: Manifest): EngineCondition | undefined {
  const found = condition(hostedCluster, 'Progressing', 'False');
  return found?.reason === 'Blocked' ? found : undefined;
}

/** Whether the control plane has finished moving to the wanted version and, if one is named, to that image. */
export function hasRolledOut(cluster: HyperShiftCluster, hostedCluster: Manifest): boolean {
  const completed = newestCompleted(hostedCluster);
  if (textAt(completed, 'version') !== cluster.version) return false;
  if (!isImageNamed(cluster)) return true;
  if (imageOf(hostedCluster) !== cluster.releaseImage || completed !== history(hostedCluster)[0]) return false;
  // Status may show a tag as its digest. HyperShift compares the two, and stops Progressing once they are one image.
  const settled = condition(hostedCluster, 'Progressing', 'False');
  const isSettled = !blocked(hostedCluster) && settled?.observedGeneration === hostedCluster.metadata.generation;
  return textAt(completed, 'image') === cluster.releaseImage || (settled !== undefined && isSettled);
}

export function releases(cluster: HyperShiftCluster, live: Live): Releases {
  const { root } = live;
  const target = cluster.releaseImage;
  const current = imageOf(root);
  if (!root || !current) return { controlPlane: target, forPool: (pool) => imageOf(pool) ?? target };

  const isOfWantedVersion = (image: string): boolean =>
    (versionInImage(cluster, root, image) ?? cluster.version) === cluster.version;
  if (hasNeverRun(cluster, live, root)) {
    const isMistyped = blocked(root) !== undefined && annotation(root, CREATED_FOR) === cluster.name;
    const keeps = (image: string | undefined): image is string =>
      image !== undefined && !isMistyped && !isImageNamed(cluster) && isOfWantedVersion(image);
    const controlPlane = keeps(current) ? current : target;
    return { controlPlane, forPool: (pool) => [imageOf(pool)].find(keeps) ?? controlPlane };
  }

  // The image of a cluster that has run changes only when the upgrade releases it.
  const { release } = live;
  const running = runningImage(cluster, root) ?? current;
  return {
    controlPlane: release?.controlPlane?.image ?? current,
    forPool(pool) {
      if (!pool || isStillMistyped(cluster, pool)) return running;
      return release?.mayMovePools && isPoolBehind(cluster, root, pool) ? running : (imageOf(pool) ?? running);
    },
  };
}

/** A corrected control plane may start before its pools are written. Such a pool has no nodes that an image could replace. */
function isStillMistyped(cluster: HyperShiftCluster, pool: Manifest): boolean {
  const isRefused = condition(pool, 'ValidReleaseImage', 'False') !== undefined;
  return isRefused && !hasNodes(pool) && annotation(pool, CREATED_FOR) === cluster.name;
}

/** The image of the last release that completed, spelt as the spec has it if the spec still does. */
function runningImage(cluster: HyperShiftCluster, root: Manifest): string | undefined {
  const [completed, current] = [newestCompleted(root), imageOf(root)];
  const isCurrent =
    completed === history(root)[0] && versionInImage(cluster, root, current) === textAt(completed, 'version');
  return isCurrent && !blocked(root) ? current : textAt(completed, 'image');
}

/** The version that a pool has been given. */
export function poolVersion(cluster: HyperShiftCluster, root: Manifest, pool: Manifest): string | undefined {
  const [given, reported] = [versionInImage(cluster, root, imageOf(pool)), textAt(pool, 'status', 'version')];
  return reported && isSuffixed(given, reported) ? reported : (given ?? reported);
}

/** Whether a pool has yet to be given the release that the control plane runs. */
export function isPoolBehind(cluster: HyperShiftCluster, root: Manifest, pool: Manifest): boolean {
  const running = textAt(newestCompleted(root), 'version') ?? '';
  if (imageOf(pool) === runningImage(cluster, root)) return false;
  return (
    isOlder(poolVersion(cluster, root, pool) ?? running, running) ||
    (isImageNamed(cluster) && hasRolledOut(cluster, root))
  );
}

export function versionInImage(
  cluster: HyperShiftCluster,
  root: Manifest,
  image: string | undefined,
): string | undefined {
  const reported = [at(root, 'status', 'version', 'desired'), ...history(root)].find(
    (entry) => textAt(entry, 'image') === image && textAt(entry, 'version'),
  );
  return textAt(reported, 'version') ?? declaredVersionOf(cluster, image);
}

/** Whether a pool has been given a configuration and has made nodes from it. The annotation outlives a restore. */
export function hasNodes(pool: Manifest): boolean {
  const hasRun = textAt(pool, 'status', 'version') ?? annotation(pool, 'hypershift.openshift.io/nodePoolCurrentConfig');
  return Boolean(hasRun ?? at(pool, 'status', 'replicas')) || at(pool, 'status', 'conditions') === undefined;
}

export function history(hostedCluster: Manifest | undefined): unknown[] {
  return listAt(hostedCluster, 'status', 'version', 'history');
}

/** The channels that have the accepted release. It is empty when the cluster does not know them. */
export function channelsOf(hostedCluster: Manifest | undefined): string[] {
  return listAt(hostedCluster, 'status', 'version', 'desired', 'channels').map(String);
}

/** Whether `spec.channel` would replace the cluster's channel with one that lacks its release, and so offers nothing. */
export function isChannelUnfit({ channel }: HyperShiftCluster, hostedCluster: Manifest | undefined): boolean {
  const channels = channelsOf(hostedCluster);
  const isNew = channel !== undefined && channel !== textAt(hostedCluster, 'spec', 'channel');
  return isNew && channels.length > 0 && !channels.includes(channel);
}

/** Whether a tag only adds something to this version, such as a build's name. */
function isSuffixed(tagged: string | undefined, version: string): boolean {
  return tagged !== undefined && coreOf(tagged) === coreOf(version);
}

/**
 * HyperShift has looked at the cluster, and no release has started in it: then a mistyped one can simply be replaced.
 * A restored HostedCluster has no version in its status either, so everything else that shows a past run is asked.
 */
function hasNeverRun(cluster: HyperShiftCluster, live: Live, root: Manifest): boolean {
  const isSeen = (blocked(root) ?? textAt(root, 'status', 'version', 'desired', 'image')) !== undefined;
  return isSeen && !hasReportedVersion(root) && !hasSignsOfLife(cluster, live);
}

/** Whether the first install has yet to finish. Until a control plane reports, only signs of life show a restored one. */
export function isInstalling(cluster: HyperShiftCluster, live: Live, root: Manifest): boolean {
  if (newestCompleted(root) ?? cluster.resource.status?.version) return false;
  return hasReportedVersion(root) || !hasSignsOfLife(cluster, live);
}

function hasReportedVersion(root: Manifest): boolean {
  return [at(root, 'status', 'version', 'desired'), ...history(root)].some((entry) => textAt(entry, 'version'));
}

function hasSignsOfLife(cluster: HyperShiftCluster, live: Live): boolean {
  const traces = [managedClusterRef(cluster), secretRef(cluster, 'admin-kubeconfig')];
  return cluster.resource.status?.version !== undefined || traces.some((ref) => liveObject(live, ref));
}

/** The record of our last request, which is written together with the image that it describes. */
export function requestRecord(cluster: HyperShiftCluster, live: Live): Record<string, string | undefined> {
  const release = live.release?.controlPlane;
  const record = release && JSON.stringify({ ...release, previous: imageOf(live.root) });
  // The cache keeps the offers only of a HostedCluster that has the annotation, so one that is due gets an empty record.
  const isDue = isOlder(textAt(newestCompleted(live.root), 'version') ?? cluster.version, cluster.version);
  return { [UPGRADE_REQUEST]: record ?? annotation(live.root, UPGRADE_REQUEST) ?? (isDue ? '{}' : undefined) };
}
