import { annotation, isTerminating, qualifiedPlural } from '../../../../crds/base/object.ts';
import type { Manifest } from '../../../../crds/base/object.ts';
import { stall } from '../../../../crds/base/result.ts';
import { changedLeaves } from '../../../json/drift.ts';
import { describe, kubectl, shortList } from '../../../json/messages.ts';
import { BUILT, OWNER_HUB, RETAIN_NAMESPACE } from '../../model/annotations.ts';
import type { AnyBlocker, Blocker } from '../../model/blocker.ts';
import { failedInstallId, isRetryRequested } from '../failed-install.ts';
import { clusterNamespaceRef, managedClusterRef, ownershipAnnotations } from '../../model/hub-objects.ts';
import { managedClusterType } from '../../model/kinds.ts';
import { keyOf, liveObject, refKey } from '../../model/objects.ts';
import type { ChainStep, Cluster, Provider } from '../../model/provider.ts';
import type { Action, Observed, StepResult } from '../../model/step.ts';
import { writeFor } from '../../model/writes.ts';
import { keepCommand, protectors } from '../harm/brake-messages.ts';
import { missingCluster } from '../history.ts';
import { providerObjects, sources } from '../inventory.ts';
import { beyondLimits } from '../limits.ts';
import { tearDown } from '../retry.ts';
import { namespaceOwnerRef } from '../warnings.ts';
import { ready } from './ready.ts';

const UNTOUCHED = 'nothing has been changed';

export const presentGuard: ChainStep = {
  name: 'guard',
  state: 'present',
  // The ManagedClusters named like the sources' namespaces show whether ACM could delete a credential.
  reads: (cluster) => sources(cluster).map(namespaceOwnerRef),
  decide: (cluster, observed) =>
    misplaced(cluster, observed) ??
    unowned(cluster, observed) ??
    nothingToAdopt(cluster, observed) ??
    retry(cluster, observed) ??
    (isTerminating(observed.root) ? undefined : unfitSpec(cluster, observed)) ??
    missingCluster(cluster, observed) ??
    takeOwnership(cluster, observed),
};

/** For a provider that builds nothing, whose own guard then decides whether the cluster is ours. */
export const engineGuard: ChainStep = { name: 'guard', state: 'present', decide: misplaced };

export const absentGuard: ChainStep = {
  name: 'guard',
  state: 'absent',
  reads: (cluster) => [clusterNamespaceRef(cluster)],
  decide: (cluster, observed) =>
    misplaced(cluster, observed) ??
    ambiguous(cluster, observed) ??
    unowned(cluster, observed) ??
    protection(cluster, observed) ??
    takeOwnership(cluster, observed) ??
    retainNamespace(cluster, observed),
};

function providerOf({ catalog: { providers } }: Cluster, root: Manifest, roots: Manifest[]): Provider | undefined {
  const isRootOf = ({ rootType }: Provider): boolean => refKey(rootType, root.metadata) === keyOf(root);
  return providers.find((provider) => provider.ownership?.renders?.(root, roots)) ?? providers.find(isRootOf);
}

/** The cluster exists, but not where this spec would look: going on would build a second one, or miss the first. */
function misplaced(cluster: Cluster, observed: Observed): Blocker | undefined {
  const { roots, unserved } = observed;
  const others = namesakes(cluster, observed);
  const places = roots
    .filter((root) => !others.includes(root))
    .map((root) => ({
      engine: providerOf(cluster, root, roots)?.name ?? root.kind,
      namespace: root.metadata.namespace ?? cluster.namespace,
      witness: describe(root),
    }));
  const { built } = cluster;
  if (built) places.push({ ...built, witness: 'status.built' });
  for (const { engine, namespace = '', witness } of places) {
    if (engine !== cluster.provider.name) {
      const former = cluster.catalog.providers.find(({ name }) => name === engine);
      if (former?.buildsNothing ?? cluster.provider.buildsNothing) {
        const message = `The cluster ${cluster.name} has the engine ${engine}, as ${witness} shows, but install.engine is ${cluster.provider.name}; ${UNTOUCHED}. Revert it. To switch, delete this resource, which leaves the cluster running, and create it again.`;
        return stall('EngineChanged', message);
      }
      const type = former?.rootType;
      const note = type && unserved.includes(type) ? ` The CRD ${qualifiedPlural(type)} is needed for that.` : '';
      return stall(
        'EngineChanged',
        `The cluster ${cluster.name} was built by ${engine}, as ${witness} shows, but install.engine is ${cluster.provider.name}; ${UNTOUCHED}. Revert it. To switch engines, destroy the cluster with ${engine} first.${note}`,
      );
    }
    if (namespace !== cluster.namespace) {
      const message = `The cluster ${cluster.name} is in namespace ${namespace}, as ${witness} shows, not in ${cluster.namespace}. Revert install.namespace; ${UNTOUCHED}.`;
      return stall('FixedFieldChanged', message);
    }
  }
  return undefined;
}

/** Other people's clusters of this name, in other namespaces. They are known only beside a root that is ours for certain. */
function namesakes({ resource }: Cluster, { root, roots, hubName }: Observed): Manifest[] {
  if (!root || annotation(root, OWNER_HUB) !== hubName) return [];
  const isRecorded = annotation(resource, BUILT) === root.metadata.uid;
  return roots.filter(
    (other) => other !== root && other.kind === root.kind && (isRecorded || !annotation(other, OWNER_HUB)),
  );
}

/** Two roots of one name share one ManagedCluster name, so a destroy could detach the other owner's cluster. */
function ambiguous(cluster: Cluster, observed: Observed): Blocker | undefined {
  const [other] = namesakes(cluster, observed);
  if (!other) return undefined;
  const message = `${describe(other)} has this cluster's name, and the ManagedCluster ${cluster.name} could belong to either, so nothing is removed. Have its owner delete it, or set spec.state back to present.`;
  return stall('ObjectConflict', message);
}

function unowned(cluster: Cluster, observed: Observed): Blocker | undefined {
  const { root, hubName } = observed;
  const managed = liveObject(observed, managedClusterRef(cluster));
  const required = Object.entries(ownershipAnnotations(cluster, observed));
  const isAnnotated = required.every(([name, value]) => value !== undefined && annotation(managed, name) === value);
  if (managed && !isAnnotated && !(root && cluster.provider.ownership?.recognises?.(managed, root, observed))) {
    if (required.some(([, value]) => value === undefined)) {
      const message = `${describe(managed)} exists, and no ManagedCluster is labelled local-cluster, so it cannot be shown to be hosted here; ${UNTOUCHED}. Register the hub as its own ManagedCluster.`;
      return stall('ForeignCluster', message);
    }
    const wanted = required.map(([name, value = '']) => `${name}=${value}`);
    return notOurs(managed, hubName, kubectl('annotate --overwrite', managedClusterType, managed.metadata, ...wanted));
  }
  if (!root) return undefined;
  const hub = annotation(root, OWNER_HUB) ?? cluster.provider.ownership?.hubInSpec?.(root);
  // An engine's own annotations are on the ManagedCluster whoever made the cluster, so they prove nothing here.
  const isKnown =
    annotation(managed, OWNER_HUB) === hubName || annotation(cluster.resource, BUILT) === root.metadata.uid;
  if (hub === undefined ? isKnown : hub === hubName) return undefined;
  const command = kubectl('annotate --overwrite', cluster.provider.rootType, root.metadata, `${OWNER_HUB}=${hubName}`);
  return notOurs(root, hubName, command);
}

function notOurs(object: Manifest, hubName: string, command: string): Blocker {
  const hub = annotation(object, OWNER_HUB);
  const finding =
    hub && hub !== hubName
      ? `is annotated for the hub ${hub}, and --hub-name is ${hubName}`
      : 'has no ownership annotation of this hub';
  return stall(
    'ForeignCluster',
    `${describe(object)} ${finding}, so it is neither changed nor destroyed. Give this cluster another name or, if that one is yours to manage and destroy, annotate it.`,
    command,
  );
}

/** An adopted cluster's spec is not enough to build it, and on the wrong hub it would build a second one. */
function nothingToAdopt(cluster: Cluster, { root }: Observed): Blocker | undefined {
  if (root || !cluster.install.adopted) return undefined;
  const missing = describe({ kind: cluster.provider.rootType.kind, metadata: cluster });
  return stall(
    'ClusterMissing',
    `install.adopted is true, but this hub has no ${missing}, so nothing is created. Check the hub, or restore the object from a backup. To build a new cluster, remove install.adopted and declare all that an install needs.`,
  );
}

function retry(cluster: Cluster, observed: Observed): StepResult {
  if (!isRetryRequested(cluster, observed)) return undefined;
  const result = tearDown(cluster, observed);
  return result?.do === 'remove' ? (retainNamespace(cluster, observed) ?? result) : result;
}

/** After a failed install, an edit that the engine cannot make is a correction, which a retry carries out. */
function unfitSpec(cluster: Cluster, observed: Observed): StepResult {
  const change = immutableChange(cluster, observed);
  const isCorrection = change?.reason === 'FixedFieldChanged' && failedInstallId(cluster, observed) !== undefined;
  const failure = isCorrection ? ready.decide(cluster, observed) : undefined;
  return failure ?? change ?? beyondLimits(cluster, observed);
}

function immutableChange(cluster: Cluster, observed: Observed): AnyBlocker | undefined {
  const conflict = cluster.provider.ownership?.conflict?.(cluster, observed);
  if (conflict || !observed.root) return conflict;
  for (const desired of providerObjects(cluster, observed).objects) {
    const { immutable, object } = desired;
    const live = observed.objects.get(keyOf(object));
    const write = immutable && live && !isTerminating(live) ? writeFor(cluster, observed, desired) : undefined;
    if (!immutable || !live || !write) continue;
    const paths = changedLeaves(write.object, live).filter((path) => immutable(path));
    if (paths.length === 0) continue;
    const fields = [...new Set(paths.flatMap((path) => immutable(path) ?? []))];
    const message = `${describe(object)} cannot change ${shortList(paths)}. Revert ${shortList(fields)}, in the resource or its profiles; ${UNTOUCHED}.`;
    return stall('FixedFieldChanged', message);
  }
  return undefined;
}

function protection(cluster: Cluster, observed: Observed): AnyBlocker | undefined {
  const { root } = observed;
  if (cluster.isProtected) {
    // The command is the safe way out, so that pasting it never destroys a cluster.
    const message = `spec.state is absent, but spec.deletionProtection is true in ${protectors(cluster)}, so nothing is removed. If that is a mistake, set spec.state back to present, as the command does. To destroy the cluster, lift the protection there.`;
    return stall('DeletionProtected', message, keepCommand(cluster));
  }
  return root && !isTerminating(root) ? cluster.provider.destroy?.protection?.(root, observed) : undefined;
}

/**
 * An adopted cluster may have the ownership annotation only on its ManagedCluster, which a destroy removes first. So
 * the root gets the annotation too.
 */
function takeOwnership({ provider }: Cluster, { root, hubName }: Observed): Action | undefined {
  if (!root || annotation(root, OWNER_HUB) === hubName) return undefined;
  return { do: 'mark', type: provider.rootType, live: root, annotations: { [OWNER_HUB]: hubName } };
}

/**
 * ACM deletes namespace `<c>` a moment after the cluster has gone, with all that cleanup would keep in it. A hosted
 * cluster's is ACM's own, and is left to it unless something of ours or another cluster's is there.
 */
function retainNamespace(cluster: Cluster, observed: Observed): Action | undefined {
  const ref = clusterNamespaceRef(cluster);
  const live = liveObject(observed, ref);
  if (!live || isTerminating(live) || annotation(live, RETAIN_NAMESPACE) !== undefined) return undefined;
  if (!observed.root && !liveObject(observed, managedClusterRef(cluster))) return undefined;
  if (cluster.namespace !== cluster.name && !observed.claims.has(keyOf(live))) return undefined;
  return { do: 'mark', type: ref.type, live, annotations: { [RETAIN_NAMESPACE]: 'true' } };
}
