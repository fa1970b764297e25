import type { Cluster } from '../../lifecycle/model/provider.ts';
import { isUpgradeEnabled } from '../../lifecycle/model/upgrade.ts';
import { specWarnings } from './checks/messages.ts';
import { withChecks } from './checks/stage.ts';
import { withHooks } from './hooks/stage.ts';
import type { Stage } from './method.ts';
import { ignoredOperators, withOperators } from './operators/stage.ts';
import { ignoredLists, withPrecache } from './precache/stage.ts';

interface StageDefinition {
  stage: Stage;
  /** Those of its warnings that follow from the spec alone, which `fleetwright render` shows. */
  specWarnings: (cluster: Cluster) => string[];
}

/** Each stage wraps those before it, so the last one is the first to be asked to carry out a phase. */
export const stages: readonly StageDefinition[] = [
  { stage: withOperators, specWarnings: (cluster) => ignoredOperators(cluster, isUpgradeEnabled(cluster)) },
  {
    stage: withPrecache,
    specWarnings: (cluster) =>
      ignoredLists(cluster, cluster.upgrade?.method === 'ImageBased' && !cluster.provider.placement.isHosted),
  },
  { stage: withHooks, specWarnings: () => [] },
  { stage: withChecks, specWarnings: ({ upgrade }) => specWarnings(upgrade?.checks ?? {}) },
];
