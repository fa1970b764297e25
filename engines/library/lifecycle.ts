/** The package's `fleetwright/lifecycle`: the objects that a ClusterLifecycle stands for, and the steps that make them. */
import type { Manifest, ResourceType } from '../../crds/base/object.ts';
import type { ClusterLifecycle as Declaration } from '../../crds/cluster-lifecycle/kind.ts';
import type { LifecycleProfile as Profile } from '../../crds/cluster-lifecycle/profile.ts';
import { DEFAULT_SETTINGS, isBlocker, resolveCluster } from '../lifecycle/index.ts';
import type { HubReader, ProviderKeys, Settings } from '../lifecycle/index.ts';
import { decide as decideStep, previewCluster } from '../upgrade/index.ts';

export type { HubReader as Hub, Query } from '../lifecycle/index.ts';
export { DEFAULT_SETTINGS };
export type { Manifest, Settings };
export type ClusterLifecycle = Declaration<ProviderKeys>;
export type LifecycleProfile = Profile<ProviderKeys>;

export type Rendered = { objects: Manifest[]; warnings?: string[] } | { reason: string; message: string };

interface Typed {
  type: ResourceType;
}

/** The first step that does not hold, with what to do about it; or the last step, and `done`. */
export type Step = { name: string } & (
  | { do: 'apply'; writes: (Typed & { object: Manifest; live: Manifest | undefined; changes: string[] })[] }
  | ({
      do: 'mark';
      live: Manifest;
      annotations?: Record<string, string | null>;
      labels?: Record<string, string | null>;
    } & Typed)
  | { do: 'remove'; targets: (Typed & { live: Manifest })[] }
  | { do: 'done' | 'wait' | 'stall'; reason: string; message: string }
);

/** Resolves, observes and takes the next step's decision. It writes nothing. */
export async function decide(
  hub: HubReader,
  resource: ClusterLifecycle,
  settings: Settings,
  now: number,
): Promise<{ step: Step }> {
  const { step } = await decideStep(hub, resource, settings, now);
  return { step };
}

/** What a hub without the cluster would be given, with Secrets masked; or the condition that it would show instead. */
export function renderCluster(
  resource: ClusterLifecycle,
  profiles: LifecycleProfile[] = [],
  settings: Partial<Settings> = {},
): Rendered {
  const cluster = resolveCluster(resource, (name) => profiles.find(({ metadata }) => metadata.name === name));
  const rendered = isBlocker(cluster) ? cluster : previewCluster(cluster, { ...DEFAULT_SETTINGS, ...settings });
  if (isBlocker(rendered)) return { reason: rendered.reason, message: rendered.message };
  return rendered.warnings.length > 0 ? rendered : { objects: rendered.objects };
}
