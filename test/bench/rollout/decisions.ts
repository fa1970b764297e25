import { Roster } from '../../../controllers/fleet-rollout/service/roster.ts';
import type { ClusterLifecycle } from '../../../crds/cluster-lifecycle/kind.ts';
import type { UpgradeStatus } from '../../../crds/cluster-lifecycle/upgrade.ts';
import { timeText } from '../../../engines/calendar/index.ts';
import { EMPTY_RECORD, decideRollout, rolloutResultOf } from '../../../engines/upgrade/index.ts';
import { nextStatus } from '../../../operator/runtime/status.ts';
import { percentile } from '../figure.ts';
import type { Figure } from '../figure.ts';
import { NAME, NEW, OLD, clusterOf, profileAt, rolloutWith, waveOf } from './objects.ts';

const MEMBERS = 10_000;
const ROUNDS = 200;
/** Further rounds, before each of which the profile's version is raised, so that every member is read anew. */
const EDITS = 20;
const CHANGES_PER_ROUND = 100;
const NOW = Date.parse('2027-06-07T21:00:00Z');
const [yesterday, tomorrow] = [timeText(NOW - 86_400_000), timeText(NOW + 86_400_000)];
const TROUBLES = ['Upgrading', 'Failing', 'Held', 'Offline'] as const;

/** The first two waves are done. In the last, a few members are in each kind of trouble, and the rest wait. */
function memberAt(index: number): ClusterLifecycle {
  const isDone = waveOf(index, MEMBERS) !== 'rest';
  const state = isDone ? 'Current' : (TROUBLES[index % 50] ?? 'Waiting');
  const attempt = { from: OLD, to: NEW, requestedAt: yesterday, startedAt: yesterday, deadline: tomorrow };
  const upgrade: UpgradeStatus = {
    state,
    since: yesterday,
    target: NEW,
    rollout: NAME,
    settled: { version: isDone ? NEW : OLD, at: yesterday, admission: 'used' },
    ...(!isDone && { reason: 'SomeReason', message: 'A long account of what holds this cluster. '.repeat(40) }),
    ...((state === 'Upgrading' || state === 'Failing') && { attempt }),
  };
  const conditions = [
    {
      type: 'Healthy',
      status: 'True' as const,
      reason: 'ClusterAvailable',
      message: '',
      lastTransitionTime: yesterday,
    },
  ];
  const soak = {
    arrival: `${NAME} ${NEW} ${yesterday}`,
    arrivedAt: yesterday,
    state: `${Date.parse(yesterday)} `,
    since: yesterday,
  };
  return { ...clusterOf(index, MEMBERS), status: { upgrade, conditions, ...(isDone && { soak }) } };
}

/** Times all that a reconcile computes, from the cached objects to the status. */
export async function* rolloutDecisions(): AsyncGenerator<Figure> {
  const rollout = rolloutWith({ maxConcurrent: '10%', maxFailures: '5%', soak: '1h' });
  rollout.spec.windows = [{ schedule: '0 22 * * 1-4', duration: '6h', timeZone: 'Europe/Berlin' }];
  const clusters = Array.from({ length: MEMBERS }, (_, index) => memberAt(index));
  const fleet = { clusters, profiles: [profileAt(NEW)], managedClusters: [] };
  const roster = await Roster.of(rollout);
  const times: number[] = [];
  let [bytes, record] = [0, EMPTY_RECORD];
  for (let round = 0; round <= ROUNDS + EDITS; round++) {
    const isEdited = round > ROUNDS;
    if (isEdited) fleet.profiles = [{ ...profileAt(`4.20.${round}`), metadata: { name: NAME, generation: round } }];
    for (let change = 0; change < CHANGES_PER_ROUND; change++) {
      const index = (round + change * CHANGES_PER_ROUND) % MEMBERS;
      clusters[index] = memberAt(index);
    }
    const startedAt = performance.now();
    const input = roster.inputOf(rollout, record, fleet, NOW);
    const decision = decideRollout(input);
    const { result, status } = rolloutResultOf(input, decision);
    times.push(performance.now() - startedAt);
    ({ record } = decision);
    // No member has reported on the new version yet, so none can be admitted to it.
    if (isEdited) continue;
    if (decision.grants.length === 0) throw new Error(`The decision admitted nobody: ${result.message}`);
    const batch = decision.grants
      .slice(0, 32)
      .map(({ member }) => ({ name: member.name, resourceVersion: '123456789' }));
    const lastBatch = { writer: crypto.randomUUID(), clusters: batch };
    bytes = Buffer.byteLength(JSON.stringify({ ...nextStatus(rollout, result, { status }, new Date(NOW)), lastBatch }));
  }
  const [first = NaN, ...later] = times.slice(0, -EDITS);
  yield { name: `one decision over ${MEMBERS} members, median`, value: percentile(later, 50), unit: 'ms' };
  yield { name: 'at p95', value: percentile(later, 95), unit: 'ms', target: { atMost: 50 } };
  const afterEdit = percentile(times.slice(-EDITS), 50);
  yield { name: 'after an edit of their profile, median', value: afterEdit, unit: 'ms', target: { atMost: 50 } };
  yield { name: 'the first of a process, before V8 has compiled the code', value: first, unit: 'ms' };
  yield { name: 'their status', value: bytes / 1024, unit: 'KiB', target: { atMost: 32 } };
}
