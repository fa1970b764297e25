import { emptyHub, isBlocker, renderNew } from '../../lifecycle/index.ts';
import type { Settings } from '../../lifecycle/index.ts';
import type { Cluster } from '../../lifecycle/model/provider.ts';
import { isUpgradeEnabled } from '../../lifecycle/model/upgrade.ts';
import { specWarnings } from './checks/messages.ts';
import type { Method } from './method.ts';
import { ignoredOperators } from './operators/stage.ts';
import { windowWarnings } from './own-window.ts';
import { ignoredLists } from './precache/stage.ts';

/** What `fleetwright render` and the library show, with those warnings of an upgrade that follow from the spec alone. */
export function previewWith(
  methods: readonly Method[],
  cluster: Cluster,
  settings: Settings,
): ReturnType<typeof renderNew> {
  const rendered = renderNew(cluster, settings);
  if (isBlocker(rendered)) return rendered;
  const { upgrade, provider } = cluster;
  const hub = emptyHub(settings);
  const warnings = [
    ...rendered.warnings,
    ...(methods.find((one) => one.serves(cluster, hub))?.specWarnings(cluster) ?? []),
    ...ignoredOperators(cluster, isUpgradeEnabled(cluster)),
    ...ignoredLists(cluster, upgrade?.method === 'ImageBased' && !provider.placement.isHosted),
    ...specWarnings(upgrade?.checks ?? {}),
    ...windowWarnings(cluster, upgrade?.rollout !== undefined),
  ];
  return { ...rendered, warnings };
}
