import type { Manifest } from '../../crds/base/object.ts';
import { textAt } from '../../engines/json/paths.ts';
import { managedClusterType } from '../../engines/lifecycle/index.ts';
import { nodePoolType } from '../../engines/lifecycle/providers/hypershift/kinds.ts';
import { errorMessage } from '../../operator/base/errors.ts';
import { createLogger } from '../../operator/base/log.ts';
import { linkedAbortController } from '../../operator/base/timing.ts';
import { isStatus } from '../../operator/kube/client.ts';
import { Informer } from '../../operator/runtime/cache/informer.ts';
import { WorkQueue } from '../../operator/runtime/work-queue.ts';
import type { Hub } from '../sandbox/hub/hub.ts';
import type { Stoppable } from '../sandbox/teardown.ts';
import { HUB_CLUSTER, plays } from './instant-installs.ts';

/**
 * Engines that finish every install at once. The sandbox's faithful stand-ins write several times as much as the
 * operator does, so a benchmark beside them would measure them.
 */
export async function startInstantEngines({ client }: Hub): Promise<Stoppable> {
  const lifetime = linkedAbortController();
  const log = createLogger({ level: 'error', format: 'text' });
  const clusterOf = (object: Manifest): string =>
    (object.kind === nodePoolType.kind && textAt(object, 'spec', 'clusterName')) || object.metadata.name;
  const watched = plays.map(({ type, play }) => {
    const watchOptions = { client, log, signal: lifetime.signal, watchTimeoutMs: 60_000, onRestart: () => undefined };
    return { play, informer: new Informer<Manifest>({ ...type, watch: undefined }, watchOptions) };
  });
  const byCluster = (object: Manifest): string[] => [clusterOf(object)];
  const queue = new WorkQueue({
    workers: 8,
    maxBackoffMs: 1000,
    async work(cluster) {
      try {
        const cached = watched.flatMap(({ informer }) => informer.store.find(byCluster, cluster));
        for (const { play, informer } of watched)
          for (const object of informer.store.find(byCluster, cluster)) await play(object, client, cached);
        return {};
      } catch (error) {
        if (!isStatus(error, 404, 409)) log.error(errorMessage(error));
        return { failed: true };
      }
    },
  });
  for (const { informer } of watched) {
    informer.store.onChange((_key, before, after) => {
      const object = after ?? before;
      const cluster = object && clusterOf(object);
      if (cluster && cluster !== HUB_CLUSTER) queue.add(cluster);
    });
  }
  await client.apply(managedClusterType, {
    apiVersion: managedClusterType.apiVersion,
    kind: managedClusterType.kind,
    metadata: { name: HUB_CLUSTER, labels: { 'local-cluster': 'true' } },
    spec: { hubAcceptsClient: true },
  } as Manifest);
  return {
    async stop() {
      await queue.stop();
      lifetime.abort();
      await Promise.all(watched.map(({ informer }) => informer.stopped));
    },
  };
}
