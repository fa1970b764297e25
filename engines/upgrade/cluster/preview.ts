import { emptyHub, isBlocker, renderNew } from '../../lifecycle/index.ts';
import type { Settings } from '../../lifecycle/index.ts';
import type { Cluster } from '../../lifecycle/model/provider.ts';
import type { Method } from './method.ts';
import { windowWarnings } from './own-window.ts';
import { stages } from './stages.ts';

/** What `fleetwright render` and the library show, with those warnings of an upgrade that follow from the spec alone. */
export function previewWith(
  methods: readonly Method[],
  cluster: Cluster,
  settings: Settings,
): ReturnType<typeof renderNew> {
  const rendered = renderNew(cluster, settings);
  if (isBlocker(rendered)) return rendered;
  const hub = emptyHub(settings);
  const warnings = [
    ...rendered.warnings,
    ...(methods.find((one) => one.serves(cluster, hub))?.specWarnings(cluster) ?? []),
    ...stages.flatMap(({ specWarnings }) => specWarnings(cluster)),
    ...windowWarnings(cluster, cluster.upgrade?.rollout !== undefined),
  ];
  return { ...rendered, warnings };
}
