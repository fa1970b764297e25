import pMap from 'p-map';
import { listPages } from '../../../controllers/fleet-rollout/service/history-store.ts';
import { namespaceType } from '../../../crds/base/core-types.ts';
import type { ClusterLifecycle } from '../../../crds/cluster-lifecycle/kind.ts';
import { fleetRolloutKind } from '../../../crds/fleet-rollout/kind.ts';
import { historyView } from '../../../engines/fleet/index.ts';
import { clusterLifecycleKind, lifecycleProfileKind } from '../../../engines/lifecycle/index.ts';
import { OWNER_HUB } from '../../../engines/lifecycle/model/annotations.ts';
import { DEFAULT_SETTINGS } from '../../../engines/lifecycle/model/settings.ts';
import { Ledger } from '../../../engines/upgrade/index.ts';
import { createLogger } from '../../../operator/base/log.ts';
import { linkedAbortController } from '../../../operator/base/timing.ts';
import type { KubeClient } from '../../../operator/kube/client.ts';
import { Informer } from '../../../operator/runtime/cache/informer.ts';
import { eventually } from '../../sandbox/eventually.ts';
import { Operator } from '../../sandbox/hub/operator.ts';
import { startSandbox } from '../../sandbox/sandbox.ts';
import { managedClusters, objectOf } from '../../sandbox/stand-ins/engines/support/resources.ts';
import { ManagedClusters, graphOf } from '../../sandbox/stand-ins/managed-clusters/index.ts';
import { startUpdateService } from '../../sandbox/stand-ins/update-service.ts';
import { Teardown } from '../../sandbox/teardown.ts';
import { childrenOf, usageOf } from '../usage.ts';
import { NAME, NEW, OLD, clusterOf, profileAt, rolloutWith, waveOf } from './objects.ts';

const PATIENCE = { timeoutMs: 3_600_000, intervalMs: 1000 };

export type Part = 'operator' | 'API server and etcd' | 'stand-ins';

export interface Options {
  maxConcurrent: number;
  nodeArgs?: string[];
  /** The hub is left alone until this is done, once the rollout is over. */
  rest?: () => Promise<unknown>;
}

export interface RolledOut {
  seconds: number;
  writes: number;
  /** The same writes by resource, such as `clusterlifecycles/status`. */
  writesTo: Map<string, number>;
  writesAtRest: number;
  /** The clusters whose upgrade the stored history does not have exactly once. */
  misrecorded: number;
  /** In seconds, from a member giving up its slot until the admission that takes it. */
  refills: number[];
  /** In seconds, from a cluster itself being done until the next one itself begins. */
  handovers: number[];
  excess: number;
  cpuSeconds: Record<Part, number>;
  peakMiB: number;
}

/** When each wave's slots were taken and given up, in order. */
class Slots {
  private readonly waves = new Map<string, Record<'taken' | 'freed', number[]>>();
  mostAtOnce = 0;

  note(wave: string, event: 'taken' | 'freed'): void {
    const times = this.waves.get(wave) ?? { taken: [], freed: [] };
    this.waves.set(wave, times);
    times[event].push(performance.now());
    this.mostAtOnce = Math.max(this.mostAtOnce, times.taken.length - times.freed.length);
  }

  /** The first slot that is freed goes to the first member that had to wait, and so on. */
  waits(maxConcurrent: number): number[] {
    return [...this.waves.values()].flatMap(({ taken, freed }) =>
      taken.slice(maxConcurrent).map((time, index) => (time - (freed[index] ?? NaN)) / 1000),
    );
  }
}

/** Takes a fleet of imported clusters through one hop, on a new hub. */
export async function rollOut(count: number, { maxConcurrent, nodeArgs = [], rest }: Options): Promise<RolledOut> {
  const teardown = new Teardown();
  try {
    // Five minutes of a large fleet's ManifestWork revisions could fill etcd's quota.
    const apiServerFlags = ['--etcd-compaction-interval=1m'];
    const { hub, installation } = teardown.add(await startSandbox({ webhooks: false, apiServerFlags }));
    await declare(hub.client, count, maxConcurrent);
    const graph = graphOf([OLD, NEW]);
    const [onHub, onClusters] = [new Slots(), new Slots()];
    teardown.add(
      await ManagedClusters.start(hub, {
        graph,
        versionOf: () => OLD,
        onMove: (name, isMoving) =>
          onClusters.note(waveOf(Number(name.split('-')[1]), count), isMoving ? 'taken' : 'freed'),
        stageMs: 200,
      }),
    );
    const args = [`--update-graph-url=${teardown.add(await startUpdateService(graph)).url}`];
    const operator = teardown.add(await Operator.start(hub, installation, { args, nodeArgs }));
    const members = await watchSlots(hub.client, onHub, teardown);
    const allRun = async (version: string): Promise<void> => {
      const hasArrived = ({ status }: ClusterLifecycle): boolean =>
        status?.upgrade?.state === 'Current' && status.upgrade.settled?.version === version;
      await operator.process.until(() => members.store.list().every(hasArrived), PATIENCE);
    };

    await allRun(OLD);
    const [earlierWrites, earlierCpu] = [await settledWrites(operator), cpuSecondsOf(operator)];
    const startedAt = performance.now();
    await hub.client.apply(lifecycleProfileKind, profileAt(NEW));
    await allRun(NEW);
    const seconds = (performance.now() - startedAt) / 1000;
    const cpuSeconds = cpuSecondsOf(operator, earlierCpu);
    const writes = (await settledWrites(operator)) - earlierWrites;
    const { peakResidentMiB } = usageOf(operator.process.pid);
    await rest?.();
    const later = (await operator.writes()).slice(earlierWrites);
    const writesTo = new Map<string, number>();
    for (const { resource } of later.slice(0, writes)) writesTo.set(resource, (writesTo.get(resource) ?? 0) + 1);
    return {
      seconds,
      writes,
      writesTo,
      writesAtRest: later.length - writes,
      misrecorded: count - (await recordedOnce(hub.client)),
      refills: onHub.waits(maxConcurrent),
      handovers: onClusters.waits(maxConcurrent),
      excess: Math.max(0, onHub.mostAtOnce - maxConcurrent, onClusters.mostAtOnce - maxConcurrent),
      cpuSeconds,
      peakMiB: peakResidentMiB,
    };
  } finally {
    await teardown.stop();
  }
}

function cpuSecondsOf(operator: Operator, since?: Record<Part, number>): Record<Part, number> {
  const of = (part: Part, pids: number[]): number =>
    pids.reduce((sum, pid) => sum + usageOf(pid).cpuSeconds, -(since?.[part] ?? 0));
  return {
    operator: of('operator', [operator.process.pid]),
    // The API server's flags name etcd too.
    'API server and etcd': of('API server and etcd', childrenOf(process.pid, 'etcd')),
    'stand-ins': of('stand-ins', [process.pid]),
  };
}

async function recordedOnce(client: KubeClient): Promise<number> {
  const ledger = new Ledger(NAME);
  ledger.load((await listPages(client, NAME)).get(NAME) ?? []);
  const outcomes = new Map<string, string>();
  for (const { cluster, outcome } of historyView([ledger.entries], Date.now()).upgrades)
    outcomes.set(cluster, (outcomes.get(cluster) ?? '') + outcome);
  return [...outcomes.values()].filter((all) => all === 'Succeeded').length;
}

export async function declare(client: KubeClient, count: number, maxConcurrent = 10): Promise<void> {
  await client.apply(fleetRolloutKind, rolloutWith({ maxConcurrent }));
  await client.apply(lifecycleProfileKind, profileAt(OLD));
  const clusters = Array.from({ length: count }, (_, index) => clusterOf(index, count));
  const register = async (cluster: ClusterLifecycle): Promise<void> => {
    const { name } = cluster.metadata;
    const metadata = { name, annotations: { [OWNER_HUB]: DEFAULT_SETTINGS.hubName } };
    await client.apply(namespaceType, objectOf(namespaceType, { name }));
    await client.apply(managedClusters, objectOf(managedClusters, metadata, { spec: { hubAcceptsClient: true } }));
    await client.apply(clusterLifecycleKind, cluster);
  };
  await pMap(clusters, register, { concurrency: 16 });
}

async function watchSlots(client: KubeClient, slots: Slots, teardown: Teardown): Promise<Informer<ClusterLifecycle>> {
  const lifetime = linkedAbortController();
  const log = createLogger({ level: 'error', format: 'text' });
  const options = { client, log, signal: lifetime.signal, watchTimeoutMs: 60_000, onRestart: () => undefined };
  const informer = new Informer<ClusterLifecycle>(clusterLifecycleKind, options);
  const holdsSlot = ({ status }: Partial<ClusterLifecycle> = {}): boolean =>
    status?.admission !== undefined && status.admission.id !== status.upgrade?.settled?.admission;
  informer.store.onChange((_key, before, after) => {
    if (holdsSlot(before) !== holdsSlot(after))
      slots.note(after?.metadata.labels?.ring ?? '', holdsSlot(after) ? 'taken' : 'freed');
  });
  teardown.add({ stop: () => (lifetime.abort(), informer.stopped) });
  await informer.started;
  return informer;
}

/** The operator's writes in the audit log, once its last Events are in. */
async function settledWrites(operator: Operator): Promise<number> {
  let written = -1;
  await eventually(async () => written === (written = (await operator.writes()).length), {
    ...PATIENCE,
    intervalMs: 3000,
  });
  return written;
}
