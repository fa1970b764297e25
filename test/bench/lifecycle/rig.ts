import path from 'node:path';
import { WORKERS } from '../../../controllers/cluster-lifecycle/reconciler.ts';
import type { KubeObject } from '../../../crds/base/object.ts';
import { sleep } from '../../../operator/base/timing.ts';
import type { KubeClient } from '../../../operator/kube/client.ts';
import { connect } from '../../../operator/kube/connect.ts';
import type { Operator } from '../../sandbox/hub/operator.ts';
import { writeKubeconfig } from '../../sandbox/kubeconfig.ts';
import { startSandbox } from '../../sandbox/sandbox.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { Teardown } from '../../sandbox/teardown.ts';
import { startInstantEngines } from '../instant-engines.ts';
import { declarations, groundwork, objectsOf, profiles } from './fleet.ts';

/** This outlasts a renewal of every watch. */
export const QUIET_MS = 35_000;
export const PATIENCE = { timeoutMs: 3_600_000, intervalMs: 500 };
/** No cluster is checked, or built, in less time than this. */
export const FASTEST_MS = { check: 1.5, build: 10 };

/** Each measurement gets an empty etcd, no webhooks, and engines that answer at once. */
export async function onNewHub<T>(measure: (sandbox: Sandbox, teardown: Teardown) => Promise<T>): Promise<T> {
  const teardown = new Teardown();
  try {
    const sandbox = teardown.add(await startSandbox({ webhooks: false }));
    await applyAll(sandbox.hub.client, [[...groundwork, ...profiles]]);
    teardown.add(await startInstantEngines(sandbox.hub));
    return await measure(sandbox, teardown);
  } finally {
    await teardown.stop();
  }
}

/** Each list in order, as many lists at once as the operator has workers. */
export async function applyAll(client: KubeClient, lists: KubeObject[][]): Promise<void> {
  const queue = lists.values();
  const work = async (): Promise<void> => {
    for (const objects of queue) {
      for (const object of objects) {
        const { apiVersion, kind, metadata } = object;
        await client.apply(
          { apiVersion, kind, plural: `${kind.toLowerCase()}s`, namespaced: 'namespace' in metadata },
          object,
        );
      }
    }
  };
  await Promise.all(Array.from({ length: WORKERS }, work));
}

export function declare({ hub }: Sandbox, count: number): Promise<void> {
  return applyAll(
    hub.client,
    declarations(count).map((resource) => [resource]),
  );
}

export async function writeBare({ hub, installation }: Sandbox, count: number): Promise<number> {
  const kubeconfig = path.join(hub.access.directory, 'bare-kubeconfig');
  await writeKubeconfig(kubeconfig, hub.access, {
    token: await hub.tokenOf(installation.namespace, installation.serviceAccount),
  });
  const { client } = await connect({ kubeconfig });
  const lists = declarations(count).map(objectsOf);
  const startedAt = performance.now();
  await applyAll(client, lists);
  client.transport.close();
  return (performance.now() - startedAt) / 1000;
}

/** A scrape has a few series for each cluster, so it is repeated only as often as the end could be near. */
export async function allReady(operator: Operator, count: number, fastestMs = FASTEST_MS.check): Promise<number> {
  const deadline = performance.now() + PATIENCE.timeoutMs;
  for (let left = count; left > 0;) {
    if (performance.now() > deadline) throw new Error(`${left} clusters did not become Ready.`);
    await sleep(Math.max(left * fastestMs, 200));
    left = count - (await operator.metric('fleetwright_resources', { kind: 'ClusterLifecycle', state: 'ready' }));
  }
  return (performance.now() - operator.spawnedAt) / 1000;
}
