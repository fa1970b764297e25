import { isTerminating } from '../../../../crds/base/object.ts';
import { afterApply } from '../../../json/apply.ts';
import { describe } from '../../../json/messages.ts';
import { pathText } from '../../../json/paths.ts';
import { isBlocker } from '../../model/blocker.ts';
import { judge } from '../../model/harm/judge.ts';
import { hasOtherContents } from '../../model/harm/rules.ts';
import type { Harm } from '../../model/harm/rules.ts';
import { keyOf } from '../../model/objects.ts';
import type { Desired } from '../../model/objects.ts';
import type { Cluster } from '../../model/provider.ts';
import { desiredCopies } from '../../model/secrets.ts';
import type { Observed, Write } from '../../model/step.ts';
import { writeFor } from '../../model/writes.ts';
import { providerObjects } from '../inventory.ts';
import { declaredManifests, desiredManifest } from '../manifests.ts';
import { ifServed } from '../reader.ts';
import type { HubReader } from '../reader.ts';

/** Adds all the harm that the declaration would do, so that the brake and the upgrade know of it before any step runs. */
export async function withHarms(hub: HubReader, cluster: Cluster, observed: Observed): Promise<Observed> {
  if (cluster.state === 'absent' || !observed.root || isTerminating(observed.root)) return observed;
  const { provider } = cluster;
  const writesOf = (objects: Desired[]): Write[] => objects.flatMap((one) => writeFor(cluster, observed, one) ?? []);
  const manifests = writesOf(appliedManifests(cluster, observed));
  const own = writesOf(ownObjects(cluster, observed));
  const deletes = provider.harm?.removals?.(cluster, observed) ?? [];
  const harms = [
    ...[...manifests, ...own].flatMap((write) => write.harms),
    ...deletes.flatMap(({ field, object }) =>
      judge(cluster, observed, { before: object, after: undefined }).map((harm) => ({
        ...harm,
        field: `${field}.state`,
      })),
    ),
  ];
  return {
    ...observed,
    harms: [...new Map(harms.map((harm) => [harm.description, harm])).values()],
    claims: await sharedInputs(hub, cluster, manifests),
  };
}

function appliedManifests(cluster: Cluster, { manifestTypes }: Observed): Desired[] {
  return declaredManifests(cluster).flatMap((declared, index) => {
    const type = manifestTypes[index];
    return !type || isBlocker(type) ? [] : [desiredManifest(declared, type)];
  });
}

function ownObjects(cluster: Cluster, observed: Observed): Desired[] {
  return [...desiredCopies(cluster, observed), ...providerObjects(cluster, observed).objects];
}

/** The settings among these harms, each with the digest of its new value. */
export function settingsIn(harms: Harm[]): Record<string, string> {
  return Object.fromEntries(harms.flatMap(({ kind, setting }) => (kind === 'disruption' && setting ? [setting] : [])));
}

/** Every declared setting whose change would be disruptive. It is found by asking what setting each from nothing would do. */
export function declaredSettings(cluster: Cluster, observed: Observed): Record<string, string> {
  const harms = [...appliedManifests(cluster, observed), ...ownObjects(cluster, observed)].flatMap(
    ({ object, immutable }) => {
      const before = {
        apiVersion: object.apiVersion,
        kind: object.kind,
        metadata: { ...object.metadata, annotations: {} },
      };
      const isFixed = ({ kept = [] }: Harm): boolean => kept.some(([path]) => immutable?.(pathText(path)));
      return judge(cluster, observed, { before, after: object }).filter((harm) => !isFixed(harm));
    },
  );
  return settingsIn(harms);
}

/** One write would replace the nodes of every cluster that names the manifest, whatever their windows and rollouts say. */
async function sharedInputs(hub: HubReader, cluster: Cluster, manifests: Write[]): Promise<Map<string, string>> {
  const claims = new Map<string, string>();
  for (const { live, object } of manifests) {
    const { namespace } = object.metadata;
    if (!live || namespace === undefined || !hasOtherContents(live, afterApply(live, object))) continue;
    for (const { type, index, clusterOf } of cluster.catalog.providers.flatMap(({ harm }) => harm?.inputs ?? [])) {
      const users = await ifServed(hub, hub.find(type, { index, narrow: () => ({ namespace }) }, keyOf(object)));
      const [other] = (users ?? [])
        .filter((user) => clusterOf(user) !== cluster.name)
        .map(describe)
        .sort();
      if (other)
        claims.set(
          keyOf(object),
          `${other}, of another cluster, names it and would replace its nodes out of turn. Give the new contents a new name, and have the pools name that`,
        );
    }
  }
  return claims;
}
