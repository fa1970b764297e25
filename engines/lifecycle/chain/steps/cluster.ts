import { isTerminating } from '../../../../crds/base/object.ts';
import { wait } from '../../../../crds/base/result.ts';
import { mergeLayers } from '../../../json/merge.ts';
import { describe } from '../../../json/messages.ts';
import { USES } from '../../model/annotations.ts';
import { managedClusterRef, rootRef } from '../../model/hub-objects.ts';
import { managedClusterType } from '../../model/kinds.ts';
import { keyOf, liveObject, refKey } from '../../model/objects.ts';
import type { Desired } from '../../model/objects.ts';
import type { ChainStep, Cluster } from '../../model/provider.ts';
import { converge, onlyIfNew, refuseOverwrite, terminating } from '../../model/writes.ts';
import { usedObjects } from '../claims.ts';
import { providerObjects } from '../inventory.ts';

export const clusterObjects: ChainStep = {
  name: 'cluster',
  state: 'present',
  kinds: [{ type: managedClusterType, access: 'delete' }],
  writes: (cluster) => [rootRef(cluster), managedClusterRef(cluster), ...cluster.provider.placement.inventory(cluster)],
  preview: (cluster, live) => cluster.provider.objects(cluster, live).objects,
  decide(cluster, observed) {
    const managed = liveObject(observed, managedClusterRef(cluster));
    if (managed && isTerminating(managed)) {
      const blocker = terminating({ type: managedClusterType, live: managed }, observed);
      return {
        ...blocker,
        message: `spec.state is present, but a detach had begun and must finish first. ${blocker.message}`,
      };
    }
    const { objects, held } = providerObjects(cluster, observed);
    const leftover = observed.root ? undefined : observed.roots[0];
    if (leftover)
      return wait(
        'DestroyInProgress',
        `${describe(leftover)} remains of an earlier cluster of this name. A new one is built once it is gone.`,
      );
    const root = rootRef(cluster);
    const isRoot = ({ object }: Pick<Desired, 'object'>): boolean => keyOf(object) === refKey(root.type, root);
    const guarded = objects.map((desired) => {
      if (isRoot(desired)) return onlyIfNew(cluster, recordingUses(cluster, desired));
      // If the root was replaced meanwhile, a ManagedCluster with our annotation would claim someone else's cluster.
      return observed.root ? Object.assign({}, desired, { preconditions: [root] }) : desired;
    });
    const plan = refuseOverwrite(cluster, observed, converge(cluster, observed, guarded));
    if (plan?.do !== 'apply' || observed.root) return plan ?? held;
    // The root starts an install that costs money, so the hub must first agree to all that comes after it.
    return { ...plan, dryRuns: plan.writes.slice(plan.writes.findIndex(isRoot) + 1) };
  },
};

/** The root outlives the declaration, so it tells other clusters' cleanups what an abandoned cluster still needs. */
function recordingUses(cluster: Cluster, root: Desired): Desired {
  const used = usedObjects(cluster);
  if (used.length === 0) return root;
  const object = mergeLayers(root.object, { metadata: { annotations: { [USES]: used.join(' ') } } });
  return { ...root, object: object as Desired['object'] };
}
