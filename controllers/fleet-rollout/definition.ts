import { READ, allow, serve } from '../../crds/base/rbac.ts';
import { fleetHistoryKind } from '../../crds/fleet-history/kind.ts';
import { fleetRolloutKind } from '../../crds/fleet-rollout/kind.ts';
import { clusterLifecycleKind, lifecycleProfileKind, managedClusterType } from '../../engines/lifecycle/index.ts';
import type { ControllerDefinition } from '../../operator/runtime/controller.ts';

export const fleetRolloutController: ControllerDefinition = {
  name: 'fleet-rollout',
  enabledByDefault: true,
  rules: [
    ...serve(fleetRolloutKind),
    // It writes a cluster's status.admission and status.soak, and never a spec.
    ...serve(clusterLifecycleKind),
    allow(lifecycleProfileKind, READ),
    allow(managedClusterType, READ),
    allow(fleetHistoryKind, [...READ, 'create', 'update', 'delete']),
  ],
  warm: async (read) => (await import('./reconciler.ts')).warm(read),
  start: async (leadership) => [(await import('./reconciler.ts')).rolloutController(leadership)],
};
