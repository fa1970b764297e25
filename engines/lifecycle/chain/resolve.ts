import { stall } from '../../../crds/base/result.ts';
import { neverAbsent } from '../../../crds/cluster-lifecycle/fields.ts';
import { MAX_MANIFESTS } from '../../../crds/cluster-lifecycle/install.ts';
import type { InstallLayer } from '../../../crds/cluster-lifecycle/install.ts';
import { CLUSTER_NAME } from '../../../crds/cluster-lifecycle/kind.ts';
import type { ClusterLifecycle } from '../../../crds/cluster-lifecycle/kind.ts';
import { VERSION } from '../../../crds/cluster-lifecycle/shared-fields.ts';
import { windowErrors } from '../../calendar/index.ts';
import { mergeLayers } from '../../json/merge.ts';
import { describe, shortList } from '../../json/messages.ts';
import { fieldsAt } from '../../json/paths.ts';
import type { Blocker } from '../model/blocker.ts';
import { failedChecks } from '../model/checks.ts';
import type { Check } from '../model/checks.ts';
import { labelErrors } from '../model/labels.ts';
import { mergeShared } from '../model/layers.ts';
import type { ProfileLookup } from '../model/layers.ts';
import { keyOf, refKey } from '../model/objects.ts';
import type { Catalog, Cluster, Provider } from '../model/provider.ts';
import { releaseErrors, releaseImage } from '../model/release-image.ts';
import { hubSecretType, missingFields } from '../model/secrets.ts';
import { operatorErrors } from '../model/upgrade.ts';
import { inventory, sources } from './inventory.ts';
import { declaredManifests } from './manifests.ts';

const DOMAIN = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/i;
const [clusterName, version] = [new RegExp(CLUSTER_NAME), new RegExp(VERSION)];

/** Merges the layers and checks the whole. Each layer is taken to have passed its CRD's schema. */
export function resolveIn(
  catalog: Catalog,
  resource: ClusterLifecycle,
  profileNamed: ProfileLookup,
): Cluster | Blocker {
  for (const name of resource.spec.profiles ?? []) {
    const profile = profileNamed(name);
    if (!profile)
      return stall(
        'ProfileNotFound',
        `LifecycleProfile ${name}, named by spec.profiles, does not exist. Create it; until then nothing is changed.`,
      );
    if (profile.spec.suspend)
      return stall('ProfileSuspended', `LifecycleProfile ${name} has spec.suspend: true. Set it to false to resume.`);
  }
  const cluster = mergeIn(catalog, resource, profileNamed);
  const basics = basicErrors(cluster);
  const errors = basics.length > 0 ? basics : collisions(cluster);
  return invalidSpec(errors) ?? cluster;
}

export function invalidSpec(errors: string[]): Blocker | undefined {
  const message = `${shortList(errors, '; ')}. Correct it; until then nothing is changed.`;
  return errors.length > 0 ? stall('InvalidSpec', message) : undefined;
}

/** Merges the profiles that exist with the cluster's own values, without checking the result. */
export function mergeIn(catalog: Catalog, resource: ClusterLifecycle, profileNamed: ProfileLookup): Cluster {
  const { metadata, spec, status } = resource;
  const { specs, ...shared } = mergeShared(resource, profileNamed);
  const { profiles } = shared;
  const engine = specs.findLast(({ install }) => install?.engine !== undefined)?.install?.engine;
  const provider = catalog.providers.find(({ name }) => name === engine) ?? catalog.providers[0];
  const layers = [...profiles.map((profile) => keysFor(catalog, provider, profile.spec.install)), spec.install];
  const withDrops = layers.flatMap((layer) => (layer ? [provider.spec?.displaces?.(layer), layer] : []));
  const install = mergeLayers(...withDrops) as InstallLayer;
  return {
    name: metadata.name,
    ...shared,
    state: spec.state ?? 'present',
    releaseImage: releaseImage(install, shared.version),
    provider,
    namespace: provider.placement.namespace(metadata.name, install),
    install,
    built: status?.built,
    resource,
    catalog,
  };
}

/** A profile may serve clusters of several providers, so each cluster leaves out the keys of the others. */
function keysFor({ providers }: Catalog, provider: Provider, layer: InstallLayer = {}): InstallLayer {
  const isAnothers = (key: string): boolean => !(key in provider.keys) && providers.some(({ keys }) => key in keys);
  return Object.fromEntries(Object.entries(layer).filter(([key]) => !isAnothers(key)));
}

function basicErrors(cluster: Cluster): string[] {
  const { credential, baseDomain, postInstall, manifests = [] } = cluster.install;
  const { name: engine, buildsNothing } = cluster.provider;
  const needsNoCredential = buildsNothing === true || (cluster.install.adopted && !credential);
  const checks: Check[] = [
    [!buildsNothing || cluster.state === 'present', neverAbsent(engine)],
    [
      !cluster.install.adopted || cluster.provider.adoption,
      `install.adopted does not go with the engine ${cluster.provider.name}`,
    ],
    [clusterName.test(cluster.name), 'metadata.name must be at most 30 lower-case letters, digits and dashes'],
    [cluster.version, 'spec.version is required, in the resource or in one of its profiles'],
    [!cluster.version || version.test(cluster.version), 'spec.version must be x.y.z, such as 4.20.8 or 4.21.0-rc.1'],
    [!baseDomain || DOMAIN.test(baseDomain), 'install.baseDomain must be a DNS name, such as example.com'],
    [manifests.length <= MAX_MANIFESTS, `install.manifests has more than ${MAX_MANIFESTS} objects`],
    ...cluster.catalog.providers.map(({ name }): Check => [
      cluster.provider.name === name || Object.keys(fieldsAt(cluster.install, name)).length === 0,
      `install.${name} is set, but install.engine is ${cluster.provider.name}`,
    ]),
  ];
  return [
    ...failedChecks(checks),
    ...missingFields({
      'install.credential.namespace': needsNoCredential || credential?.namespace,
      'install.credential.name': needsNoCredential || credential?.name,
      'install.postInstall.manifestURLSecret.namespace': !postInstall || postInstall.manifestURLSecret?.namespace,
      'install.postInstall.manifestURLSecret.name': !postInstall || postInstall.manifestURLSecret?.name,
    }),
    ...labelErrors(cluster.name, cluster.labels),
    ...windowErrors(cluster.upgrade?.windows, 'spec.upgrade.windows'),
    ...operatorErrors(cluster),
    ...releaseErrors(cluster.install),
    ...(cluster.provider.spec?.errors?.(cluster.install) ?? []),
  ];
}

/** No object may be named for two purposes. Above all, a Secret of the user's must not be one that we write. */
function collisions(cluster: Cluster): string[] {
  const taken = new Map(inventory(cluster).map((ref) => [refKey(ref.type, ref), 'an object made for the cluster']));
  const errors: string[] = [];
  const kept = sources(cluster);
  for (const secret of kept) {
    if (taken.has(refKey(hubSecretType, secret)))
      errors.push(`${secret.field} names a Secret made for the cluster: keep it under another name`);
  }
  for (const secret of kept) taken.set(refKey(hubSecretType, secret), `the Secret of ${secret.field}`);
  declaredManifests(cluster).forEach((manifest, index) => {
    const part = taken.get(keyOf(manifest)) ?? taken.get(refKey(manifest, { name: manifest.metadata.name }));
    if (part) errors.push(`install.manifests[${index}], ${describe(manifest)}, is also ${part}`);
    taken.set(keyOf(manifest), `install.manifests[${index}]`);
  });
  return errors;
}
