import type { ClusterLifecycle } from '../../../crds/cluster-lifecycle/kind.ts';
import type { LifecycleProfile } from '../../../crds/cluster-lifecycle/profile.ts';
import { mergeLayers } from '../../json/merge.ts';
import type { Cluster } from './provider.ts';

export type ProfileLookup = (name: string) => LifecycleProfile | undefined;

type Shared =
  'version' | 'channel' | 'isProtected' | 'isSuspended' | 'labels' | 'runningWindows' | 'upgrade' | 'profiles';

/** Merges all but `install`, which is too slow to merge for a whole fleet at a time. `specs` are the layers, lowest first. */
export function mergeShared(
  { spec }: ClusterLifecycle,
  profileNamed: ProfileLookup,
): Pick<Cluster, Shared> & { specs: LifecycleProfile['spec'][] } {
  const profiles = (spec.profiles ?? []).map((name) => profileNamed(name)).filter((found) => found !== undefined);
  const specs = [...profiles.map((profile) => profile.spec), spec];
  const upgrades = specs.map(({ upgrade }) => upgrade).filter((upgrade) => upgrade !== undefined);
  return {
    specs,
    profiles,
    version: specs.findLast(({ version }) => version !== undefined)?.version ?? '',
    channel: specs.findLast(({ channel }) => channel !== undefined)?.channel || undefined,
    isProtected: specs.some(({ deletionProtection }) => deletionProtection === true),
    isSuspended: specs.some(({ suspend }) => suspend === true),
    labels: mergeLayers(...specs.map(({ labels }) => labels)) as Cluster['labels'],
    runningWindows: specs.findLast(({ hibernation }) => hibernation?.windows)?.hibernation?.windows ?? [],
    upgrade: upgrades.length > 0 ? mergeLayers(...upgrades) : undefined,
  };
}
