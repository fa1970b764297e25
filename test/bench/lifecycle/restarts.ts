import { findCondition } from '../../../crds/base/conditions.ts';
import type { KubeObject } from '../../../crds/base/object.ts';
import { clusterLifecycleKind } from '../../../engines/lifecycle/index.ts';
import { sleep } from '../../../operator/base/timing.ts';
import { leaseName, leaseType } from '../../../operator/kube/lease.ts';
import { eventually } from '../../sandbox/eventually.ts';
import type { Hub } from '../../sandbox/hub/hub.ts';
import { Operator } from '../../sandbox/hub/operator.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Teardown } from '../../sandbox/teardown.ts';
import { usageOf } from '../usage.ts';
import type { Usage } from '../usage.ts';
import { declarations } from './fleet.ts';
import { PATIENCE, QUIET_MS, allReady } from './rig.ts';

/** What a new process does on a hub whose clusters are all Ready. */

/** Starts an operator, and lets it check each of its clusters and fall quiet. */
export async function restart(
  { hub, installation }: Sandbox,
  teardown: Teardown,
  count: number,
): Promise<Usage & { seconds: number; writes: number }> {
  const operator = teardown.add(await Operator.start(hub, installation));
  const seconds = await allReady(operator, count);
  await sleep(QUIET_MS);
  const measured = { ...usageOf(operator.process.pid), seconds, writes: (await operator.writes()).length };
  await operator.stop();
  return measured;
}

/** Edits one cluster while no operator runs, and another as soon as the first has been handled. */
export async function editAroundRestart(
  { hub, installation }: Sandbox,
  teardown: Teardown,
  count: number,
): Promise<{ operator: Operator; whileDownSeconds: number; afterSeconds: number; unchecked: number }> {
  const [first = '', second = ''] = declarations(count)
    .slice(-2)
    .map(({ metadata }) => metadata.name);
  const early = await edit(hub, first);
  const operator = teardown.add(await Operator.start(hub, installation));
  await handled(hub, early);
  const editedAt = performance.now();
  await handled(hub, await edit(hub, second));
  const afterSeconds = (performance.now() - editedAt) / 1000;
  const unchecked =
    count - (await operator.metric('fleetwright_resources', { kind: 'ClusterLifecycle', state: 'ready' }));
  await allReady(operator, count);
  return { operator, whileDownSeconds: (editedAt - operator.spawnedAt) / 1000, afterSeconds, unchecked };
}

/** Kills the leader beside a ready standby, and edits a cluster while the Lease runs out. */
export async function editAroundFailover(
  { hub, installation }: Sandbox,
  teardown: Teardown,
  leader: Operator,
  count: number,
): Promise<{ operator: Operator; seconds: number; standbyMiB: number }> {
  const operator = teardown.add(await Operator.start(hub, installation));
  const standbyMiB = usageOf(operator.process.pid).residentMiB;
  await leader.stop('SIGKILL');
  await handled(hub, await edit(hub, declarations(count).at(-3)?.metadata.name ?? ''));
  const handledAt = Date.now();
  const lease = await hub.client.get(leaseType, { namespace: installation.namespace, name: leaseName(undefined) });
  await allReady(operator, count);
  return { operator, seconds: (handledAt - Date.parse(lease?.spec.acquireTime ?? '')) / 1000, standbyMiB };
}

function edit({ client }: Hub, name: string): Promise<KubeObject> {
  return client.mergePatch(clusterLifecycleKind, { name }, { spec: { deletionProtection: true } });
}

function handled({ client }: Hub, { metadata }: KubeObject): Promise<unknown> {
  return eventually(
    async () => {
      const resource = await client.get(clusterLifecycleKind, metadata);
      return resource && findCondition(resource, 'Ready')?.observedGeneration === metadata.generation;
    },
    { ...PATIENCE, intervalMs: 50 },
  );
}
