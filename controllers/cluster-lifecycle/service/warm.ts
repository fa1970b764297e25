import { shardOf } from '../../../crds/base/object.ts';
import { DEFAULT_SETTINGS, clusterLifecycleKind, lifecycleProfileKind } from '../../../engines/lifecycle/index.ts';
import { decide } from '../../../engines/upgrade/index.ts';
import type { KubeClient } from '../../../operator/kube/client.ts';
import type { Reader } from '../../../operator/kube/reads/reader.ts';
import { cachedReader, typeFinder } from './readers.ts';

/**
 * Decides on one cluster of each sort, and drops the decisions. That starts the caches which this fleet needs, and no
 * others. The settings have no lookups, so nothing but the hub is asked.
 */
export async function warm(
  read: Reader,
  client: KubeClient,
  { hubName = DEFAULT_SETTINGS.hubName, shard }: { hubName?: string | undefined; shard?: string | undefined },
): Promise<void> {
  const [resources] = await Promise.all([read.list(clusterLifecycleKind), read.list(lifecycleProfileKind)]);
  const samples = new Map(
    resources
      .filter((resource) => shardOf(resource) === shard)
      .map((resource) => {
        const { engine, built, step, upgrade } = resource.status ?? {};
        return [[engine, built?.platform, step, upgrade?.state].join(), resource];
      }),
  );
  const hub = cachedReader(read, typeFinder(client));
  const settings = { ...DEFAULT_SETTINGS, hubName };
  await Promise.allSettled([...samples.values()].map((resource) => decide(hub, resource, settings, Date.now())));
}
