import { annotation } from '../../../crds/base/object.ts';
import type { Manifest } from '../../../crds/base/object.ts';
import { REMOVAL } from '../model/annotations.ts';
import { isBlocker } from '../model/blocker.ts';
import { managedClusterRef, rootRef } from '../model/hub-objects.ts';
import { MANIFESTS_ROLE, clusterRoleType, managedClusterType } from '../model/kinds.ts';
import type { HubType } from '../model/kinds.ts';
import { keyOf, liveObject, refKey } from '../model/objects.ts';
import type { Ref, Related } from '../model/objects.ts';
import type { Cluster } from '../model/provider.ts';
import { hubSecretType } from '../model/secrets.ts';
import type { Settings } from '../model/settings.ts';
import type { Observed } from '../model/step.ts';
import { buildersOf, inventory, sources, stepsOf } from './inventory.ts';
import { declaredManifests, desiredManifest } from './manifests.ts';
import { byCluster, byLocalClusterLabel, byName, byNamespace, ifServed } from './reader.ts';
import type { HubReader } from './reader.ts';
import { admitManifest } from './steps/manifests.ts';

/** Reads all that the chain needs to know of one cluster, but for the claims and the harms, which `decide` adds. */
export async function observe(hub: HubReader, cluster: Cluster, settings: Settings, now: number): Promise<Observed> {
  const objects = new Map<string, Manifest>();
  const keep = (object: Manifest | undefined): void => {
    if (object) objects.set(keyOf(object), object);
  };
  const { roots, unserved } = await findRoots(hub, cluster);
  for (const root of roots) keep(root);
  const root = liveObject({ objects }, rootRef(cluster));

  const kept = sources(cluster).map(({ name, namespace }) => ({ type: hubSecretType, name, namespace }));
  const read = stepsOf(cluster).flatMap((step) => (step.state === cluster.state && step.reads?.(cluster, root)) || []);
  const named = [
    ...((root && cluster.install.adopted && cluster.provider.adoption?.referenced(root)) || []),
    ...((root && cluster.provider.placement.reads?.(cluster, root)) ?? []),
  ];
  const refs = [
    ...named,
    ...inventory(cluster).filter(({ isOnlyCleanedUp }) => !isOnlyCleanedUp || cluster.state === 'absent'),
    ...kept,
    ...(cluster.provider.placement.traces?.(cluster, root) ?? []),
    ...read,
  ];
  const distinct = new Map(
    refs.filter(({ type }) => type !== cluster.provider.rootType).map((ref) => [refKey(ref.type, ref), ref]),
  );
  for (const object of await Promise.all([...distinct.values()].map((ref) => readRef(hub, ref)))) keep(object);

  const manifestTypes: Observed['manifestTypes'] = [];
  const declared = declaredManifests(cluster);
  const role = declared.length > 0 ? await hub.get(clusterRoleType, { name: MANIFESTS_ROLE }) : undefined;
  for (const [index, manifest] of declared.entries()) {
    let type = admitManifest(manifest, index, await hub.typeOf(manifest.apiVersion, manifest.kind), role);
    if (!isBlocker(type)) {
      const reading = hub.contents(type, desiredManifest(manifest, type).object.metadata);
      const found = await ifServed(
        hub,
        reading.then((object) => ({ object })),
      );
      if (found) keep(found.object);
      else type = admitManifest(manifest, index, undefined, role);
    }
    manifestTypes.push(type);
  }

  const wanted = (root && cluster.provider.placement.related?.(cluster, root)) ?? [];
  const related = (await Promise.all(wanted.map((one) => findRelated(hub, one)))).flat();
  for (const object of related) if (!objects.has(keyOf(object))) keep(object);
  const isImported = liveObject({ objects }, managedClusterRef(cluster)) !== undefined;
  const isImportDue = isImported || annotation(cluster.resource, REMOVAL) !== undefined;
  const [own] =
    isImportDue && cluster.provider.placement.isHosted
      ? await hub.find(managedClusterType, byLocalClusterLabel, 'true')
      : [];
  const hubCluster = own?.metadata.name;
  return { ...emptyHub(settings, objects), now, hubCluster, root, roots, unserved, related, manifestTypes };
}

/** A hub that holds nothing but these objects, and on which no harm is allowed. */
export function emptyHub(settings: Settings, objects = new Map<string, Manifest>()): Observed {
  const found = { hubCluster: undefined, root: undefined, roots: [], related: [], unserved: [], manifestTypes: [] };
  // On Node 20, an object that begins with a spread and then gains keys takes twenty times as long to make.
  return Object.assign({}, settings, found, { now: 0, objects, claims: new Map(), harms: [], allows: () => false });
}

/**
 * Looks for a root of this name under every provider. Only the kind of the cluster's own provider must be installed.
 */
async function findRoots(hub: HubReader, cluster: Cluster): Promise<{ roots: Manifest[]; unserved: HubType[] }> {
  const { name } = cluster;
  const all = cluster.provider.buildsNothing ? [cluster.provider] : buildersOf(cluster.catalog);
  const found = await Promise.all(
    all.map((provider) => {
      const reading = provider.placement.ownsNamespace
        ? hub
            .get(provider.rootType, rootRef({ ...cluster, provider, namespace: name }))
            .then((root) => (root ? [root] : []))
        : rootsNamed(hub, cluster, provider.rootType);
      return provider === cluster.provider ? reading : ifServed(hub, reading);
    }),
  );
  return {
    roots: found.flatMap((roots) => roots ?? []),
    unserved: all.filter((_provider, index) => !found[index]).map(({ rootType }) => rootType),
  };
}

/** The cluster's own namespace is read by name, because the search across namespaces may miss a new object. */
async function rootsNamed(hub: HubReader, { name, namespace, provider }: Cluster, type: HubType): Promise<Manifest[]> {
  const found = await hub.find(type, byName, name);
  if (type !== provider.rootType || found.some(({ metadata }) => metadata.namespace === namespace)) return found;
  return [...found, ...[(await hub.get(type, { name, namespace })) ?? []].flat()];
}

function readRef(hub: HubReader, ref: Ref): Promise<Manifest | undefined> {
  if (ref.type === hubSecretType) return hub.contents(ref.type, ref);
  const reading = hub.get(ref.type, ref);
  return ref.isOptional ? ifServed(hub, reading) : reading;
}

async function findRelated(hub: HubReader, { type, namespace, clusterName, optional }: Related): Promise<Manifest[]> {
  try {
    return await (clusterName
      ? hub.find(type, byCluster, `${namespace}/${clusterName}`)
      : hub.find(type, byNamespace, namespace));
  } catch (error) {
    if (optional && hub.unavailable(error)) return [];
    throw error;
  }
}
