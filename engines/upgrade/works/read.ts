import { qualifiedPlural } from '../../../crds/base/object.ts';
import type { KubeObject, ObjectName, ResourceType } from '../../../crds/base/object.ts';
import { stall } from '../../../crds/base/result.ts';
import type { HubReader } from '../../lifecycle/chain/reader.ts';
import type { Blocker } from '../../lifecycle/model/blocker.ts';
import { keyOf } from '../../lifecycle/model/objects.ts';
import type { Cluster } from '../../lifecycle/model/provider.ts';
import type { Observed } from '../../lifecycle/model/step.ts';
import { UPGRADES_ROLE, manifestWorkType } from './kind.ts';
import { PURPOSES, workRef } from './works.ts';

/** A reader for one turn of one cluster. The method and each stage look at its works, and all get the same answers. */
export function readingWorksOnce(hub: HubReader): HubReader {
  const works = new Map<string, Promise<KubeObject | undefined>>();
  return {
    contents: (type, name) => hub.contents(type, name),
    find: (type, query, value) => hub.find(type, query, value),
    list: (type) => hub.list(type),
    typeOf: (apiVersion, kind) => hub.typeOf(apiVersion, kind),
    unavailable: (error) => hub.unavailable(error),
    ...(hub.recentDestroys && { recentDestroys: hub.recentDestroys.bind(hub) }),
    get<T extends KubeObject>(type: ResourceType<T>, name: ObjectName): Promise<T | undefined> {
      if (type.kind !== manifestWorkType.kind) return hub.get(type, name);
      const key = `${name.namespace ?? ''}/${name.name}`;
      const work = works.get(key) ?? hub.get(type, name);
      works.set(key, work);
      return work as Promise<T | undefined>;
    },
  };
}

/** Adds the cluster's works to what has been observed, or says why the operator cannot read them. */
export async function withWorks(
  hub: HubReader,
  cluster: Cluster,
  observed: Observed,
): Promise<Observed | Blocker<'UpgradeRightsMissing'>> {
  try {
    const works = await Promise.all(PURPOSES.map((purpose) => hub.get(manifestWorkType, workRef(cluster, purpose))));
    const objects = new Map(observed.objects);
    for (const work of works) if (work) objects.set(keyOf(work), work);
    return { ...observed, objects };
  } catch (error) {
    const why = hub.unavailable(error);
    if (!why) throw error;
    const kind = qualifiedPlural(manifestWorkType);
    return stall(
      'UpgradeRightsMissing',
      why === 'absent'
        ? `This cluster is upgraded through ${kind}, which the hub does not serve. Install the multicluster engine.`
        : `The operator may not use ${kind}, through which this cluster is upgraded. That right makes it cluster-admin on every managed cluster, so an admin has to grant it: install the ClusterRole ${UPGRADES_ROLE} and its binding, with the Helm value upgrades.manifestWorks, the Kustomize component upgrades, or deploy/upgrades-rights.yaml.`,
    );
  }
}
