import { randomUUID } from 'node:crypto';
import type { ClusterLifecycle } from '../../crds/cluster-lifecycle/kind.ts';
import { fleetRolloutKind } from '../../crds/fleet-rollout/kind.ts';
import type { FleetRollout } from '../../crds/fleet-rollout/kind.ts';
import { shortList } from '../../engines/json/messages.ts';
import { clusterLifecycleKind, lifecycleProfileKind } from '../../engines/lifecycle/index.ts';
import { decideRollout, rolloutResultOf } from '../../engines/upgrade/index.ts';
import { sleep } from '../../operator/base/timing.ts';
import type { Index, Reader } from '../../operator/kube/reads/reader.ts';
import type { Controller, Leadership } from '../../operator/runtime/controller.ts';
import { Histories } from './history.ts';
import { Admitter } from './service/admitter.ts';
import { CountPacer } from './service/count-pacer.ts';
import { RolloutMetrics } from './service/metrics.ts';
import { readRecord } from './service/record-store.ts';
import { Roster } from './service/roster.ts';
import type { Fleet } from './service/roster.ts';
import { kubeStore, wholeManagedClusterType } from './service/store.ts';

/** Every change to a member wakes its rollout. Decisions are at least this far apart, so that one covers many changes. */
const PACE_MS = 200;
/** A conflict wakes the rollout as its cause reaches the cache. This is in case it does not. */
const INCOMPLETE_RETRY_MS = 1000;

interface Served {
  generation: number | undefined;
  roster: Roster;
  admitter: Admitter;
  pacer: CountPacer;
  decidedAt: number;
}

/** Everything through which a cluster may belong to a rollout. */
const byAffiliation: Index<ClusterLifecycle> = ({ spec, status }) => [
  ...[spec.upgrade?.rollout, status?.admission?.rollout].flatMap((name) => (name ? `rollout/${name}` : [])),
  // A cluster that has left may still have an attempt for the rollout's history.
  ...(status?.upgrade?.recent ?? []).flatMap(({ rollout }) => (rollout ? `rollout/${rollout}` : [])),
  ...(spec.profiles ?? []).map((name) => `profile/${name}`),
];

async function cachedFleet(read: Reader, { metadata, spec }: FleetRollout): Promise<Fleet> {
  const managedClusters = spec.healthy === undefined ? [] : await read.list(wholeManagedClusterType);
  const profiles = await read.list(lifecycleProfileKind);
  const naming = profiles.filter((profile) => profile.spec.upgrade?.rollout === metadata.name);
  const keys = [`rollout/${metadata.name}`, ...naming.map((profile) => `profile/${profile.metadata.name}`)];
  const found = await Promise.all(keys.map((key) => read.find(clusterLifecycleKind, byAffiliation, key)));
  return { clusters: new Set(found.flat()), profiles, managedClusters };
}

export async function warm(read: Reader): Promise<void> {
  for (const rollout of await read.list(fleetRolloutKind)) await cachedFleet(read, rollout);
}

export function rolloutController(leadership: Leadership): Controller<FleetRollout> {
  const { client, namespace, now, metrics: registry } = leadership;
  const histories = new Histories(leadership);
  const metrics = new RolloutMetrics(registry);
  const served = new Map<string, Served>();
  return {
    type: fleetRolloutKind,
    workers: 4,
    handlesSuspend: true,
    release(name) {
      served.delete(name);
      metrics.forget(name);
      return histories.release(name);
    },
    async reconcile(rollout, context) {
      const { read, signal, log } = context;
      const { name, generation } = rollout.metadata;
      const known = served.get(name);
      await sleep((known?.decidedAt ?? -Infinity) + PACE_MS - performance.now(), signal);
      const { roster, pacer } =
        known && known.generation === generation
          ? known
          : { roster: await Roster.of(rollout), pacer: new CountPacer() };
      const admitter = known?.admitter ?? new Admitter(randomUUID);
      served.set(name, { generation, roster, admitter, pacer, decidedAt: performance.now() });

      const stored = await readRecord(client, namespace, name, signal);
      const fleet = await cachedFleet(read, rollout);
      const input = roster.inputOf(rollout, stored.record, fleet, now().getTime());
      const decision = decideRollout(input);
      const { result, status, recheckAt = Infinity } = pacer.show(rolloutResultOf(input, decision), input.now);
      metrics.latest.set(name, { decision, reason: result.reason });
      const { granted, isIncomplete } = await admitter.write(input, decision, kubeStore(client, input, stored, signal));
      for (const { wave } of granted) metrics.admissions.inc({ rollout: name, wave });
      if (granted.length > 0)
        log.info(`Admitted ${shortList(granted.map(({ member }) => `${member.name} to ${member.release.name}`))}`);
      const next = Math.min(recheckAt, await histories.record(rollout, fleet.clusters, context));
      const delay = Math.min(next - now().getTime(), isIncomplete ? INCOMPLETE_RETRY_MS : Infinity);
      return { result, status, requeueAfterMs: Number.isFinite(delay) ? delay : undefined };
    },
  };
}
