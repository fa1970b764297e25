import { at } from '../../json/paths.ts';
import type { Live, Ref, Rendering, Source } from '../model/objects.ts';
import type { Catalog, ChainStep, Cluster, Provider } from '../model/provider.ts';
import type { Observed } from '../model/step.ts';

/** What a cluster's steps have declared that they read and write. */

export function stepsOf({ catalog, provider }: Cluster): ChainStep[] {
  return catalog.stepsOf(provider);
}

/** Every object that may be made for the cluster, but for its manifests. */
export function inventory(cluster: Cluster): Ref[] {
  return stepsOf(cluster).flatMap((step) => step.writes?.(cluster) ?? []);
}

/** Every Secret that the user keeps for the cluster. */
export function sources(cluster: Cluster): Source[] {
  return stepsOf(cluster).flatMap((step) => step.sources?.(cluster) ?? []);
}

const renderings = new WeakMap<Cluster, { live: Live; rendering: Rendering }>();

/** The provider's objects. The harms, the guard and the cluster step each ask for them, and get the same answer. */
export function providerObjects(cluster: Cluster, observed: Observed): Rendering {
  // The provider is given exactly the fields that are compared, so a rendering cannot depend on one that is left out.
  const { claims, harms, allows, upgrade, ...live } = observed;
  const last = renderings.get(cluster);
  const isSame = (key: string): boolean => at(live, key) === at(last?.live, key);
  if (last && Object.keys(live).every(isSame) && Object.keys(last.live).every(isSame)) return last.rendering;
  const rendering = cluster.provider.objects(cluster, live);
  renderings.set(cluster, { live, rendering });
  return rendering;
}

/** The names of one chain's steps, as status lists them. Without a provider, they are those of the default one. */
export function stepNamesIn(catalog: Catalog, state: Cluster['state'], provider = catalog.providers[0]): string[] {
  return [...new Set(catalog.stepsOf(provider).flatMap((step) => (step.state === state ? [step.name] : [])))];
}

/** The paths of a resource that must hold whole numbers, although the CRD leaves them open. */
export function wholeNumbersOf({ providers }: Catalog): string[] {
  return providers.flatMap(({ spec: { wholeNumbers = [] } = {} }) =>
    wholeNumbers.map((path) => `spec.install.${path}`),
  );
}

/** The providers whose root shows who built a cluster. A ManagedCluster does not, because every cluster has one. */
export function buildersOf({ providers }: Catalog): Provider[] {
  return providers.filter(({ buildsNothing }) => !buildsNothing);
}
