import { describe, expect, test } from '@jest/globals';
import { stall, wait } from '../../../crds/base/result.ts';
import { emptyHub } from '../../../engines/lifecycle/chain/observe.ts';
import { mergeCluster } from '../../../engines/lifecycle/index.ts';
import { DEFAULT_SETTINGS } from '../../../engines/lifecycle/model/settings.ts';
import { clusterFailing } from '../../../engines/upgrade/cluster/failures.ts';
import { upgradeDecider } from '../../../engines/upgrade/cluster/machine.ts';
import type { Method } from '../../../engines/upgrade/cluster/method.ts';
import { isMinorHop } from '../../../engines/upgrade/cluster/offer.ts';
import { supportsWorkers } from '../../../engines/upgrade/cluster/pools.ts';
import { parseGraph } from '../../../engines/upgrade/index.ts';
import { graphOf } from '../../sandbox/stand-ins/managed-clusters/update-graph.ts';
import { declaration } from '../../support/lifecycle-fixtures.ts';

const MINUTE = 60_000;
const [OLD, MIDDLE, NEW] = ['4.20.8', '4.20.9', '4.21.1'];
const SHUT = [{ schedule: '0 0 29 2 *', duration: '1m' }];
const graph = parseGraph(JSON.stringify(graphOf([OLD, MIDDLE], [MIDDLE, NEW])));
const settings = { ...DEFAULT_SETTINGS, updateGraph: async () => ({ graph }) };
const requested = (version: string) => ({ requested: version, isRequested: true });
const MOVING = { isMoving: true, isControlPlaneMoving: true };

/** A cluster whose method only repeats the facts that a test gives it. Each turn stores its status, as the controller does. */
function machine(upgrade: object = {}) {
  const world = {
    now: Date.UTC(2026, 0, 1),
    spec: { version: NEW, channel: 'stable-4.21', upgrade: { enabled: true, ...upgrade } as Record<string, unknown> },
    status: {},
    result: undefined,
    /** Returns the state and the phase. There is no phase in a turn that only stores status. */
    async turn(running = OLD, given: object = {}, hindrance?: object) {
      let phase: string | undefined;
      const facts = { running, isRequested: false, isMoving: false, needsCleanup: false, ...given };
      const carryOut = ({ name }) => {
        phase = name;
        return {};
      };
      const method: Method = {
        serves: () => true,
        observe: async () => ({
          location: { running, heading: facts.requested },
          assess: () => ({ facts, status: {}, carryOut }),
        }),
      };
      const resource = {
        ...declaration('shop', { install: { engine: 'imported' } }, world.spec),
        status: world.status,
      };
      const hub = { get: async (_type, { name }) => (name === 'fleet' ? { metadata: { uid: 'u' } } : undefined) };
      const observed = { ...emptyHub(settings), root: resource, now: world.now };
      const cluster = mergeCluster(resource, () => undefined);
      world.result = await upgradeDecider([method], hub, settings)(observed, cluster, hindrance);
      world.status = { ...world.status, upgrade: world.result.status };
      return [world.status.upgrade.state, phase].join(' ').trim();
    },
  };
  return world;
}

async function underWay(upgrade: object = {}) {
  const cluster = machine(upgrade);
  await cluster.turn();
  await cluster.turn(OLD, MOVING);
  return cluster;
}

test('an attempt is stored before anything is asked, and goes through each hop to its end', async () => {
  const cluster = machine();
  expect(await cluster.turn()).toBe('Requested');
  expect(cluster.status.upgrade).toMatchObject({ attempt: { from: OLD, to: NEW }, path: [MIDDLE, NEW] });
  expect(await cluster.turn()).toBe('Requested request');
  expect(await cluster.turn(OLD, requested(MIDDLE))).toBe('Requested follow');
  expect(await cluster.turn(OLD, MOVING)).toBe('Upgrading follow');
  expect(await cluster.turn(MIDDLE)).toBe('Upgrading request');
  expect(await cluster.turn(NEW, { needsCleanup: true })).toBe('Upgrading verify');
  expect(await cluster.turn(NEW)).toBe('Current prepare');
  expect([cluster.status.upgrade.settled.version, cluster.result.blocker]).toEqual([NEW, undefined]);
});

test('a request changes the status only if the cluster is slow to begin', async () => {
  const cluster = machine();
  await cluster.turn();
  const announced = cluster.status.upgrade;
  cluster.now += 4000;
  expect(await cluster.turn(OLD, requested(MIDDLE))).toBe('Requested follow');
  expect([cluster.status.upgrade, cluster.result.blocker.recheckAfterMs]).toEqual([announced, 6000]);
  cluster.now += 6000;
  await cluster.turn(OLD, requested(MIDDLE));
  expect(cluster.status.upgrade.hop).toBe(MIDDLE);
});

test('a request that is refused shows at once', async () => {
  const cluster = machine();
  await cluster.turn();
  await cluster.turn(OLD, { ...requested(MIDDLE), failure: stall('ReleaseRefused', '') });
  expect(cluster.status.upgrade).toMatchObject({ state: 'Failing', reason: 'ReleaseRefused', hop: MIDDLE });
});

test.each([
  ['ClusterOffline', 'Offline', {}, { offline: wait('ClusterOffline', '') }],
  ['NotUpgradeable', 'Held', {}, { blocker: stall('NotUpgradeable', '') }],
  ['ClusterFailing', 'Held', {}, { failure: stall('ClusterFailing', '') }],
  ['WindowClosed', 'Held', { windows: SHUT }, {}],
  ['RolloutNotFound', 'Held', { rollout: 'missing' }, {}],
  ['AwaitingAdmission', 'Waiting', { rollout: 'fleet' }, {}],
])('%s keeps an attempt from being made', async (reason, state, upgrade, facts) => {
  const cluster = machine(upgrade);
  expect(await cluster.turn(OLD, facts)).toBe(`${state} prepare`);
  expect([cluster.result.blocker.reason, cluster.status.upgrade.attempt]).toEqual([reason, undefined]);
});

test('so does whatever the chain waits for', async () => {
  expect(await machine().turn(OLD, {}, stall('CredentialMissing', ''))).toBe('Held prepare');
});

test('an admission starts only the version that it names', async () => {
  const cluster = machine({ rollout: 'fleet' });
  cluster.status.admission = { id: 'a', rollout: 'fleet', rolloutUID: 'u', version: MIDDLE };
  expect(await cluster.turn()).toBe('Waiting prepare');
  cluster.status.admission.version = NEW;
  expect([await cluster.turn(), await cluster.turn()]).toEqual(['Requested', 'Requested request']);
});

test('a window that shuts withdraws a request, and stops no upgrade that has begun', async () => {
  const [asked, begun] = [machine(), await underWay()];
  await asked.turn();
  for (const { spec } of [asked, begun]) spec.upgrade.windows = SHUT;
  expect(await asked.turn(OLD, requested(MIDDLE))).toBe('Held withdraw');
  expect(asked.result.isUndoing).toBe(true);
  expect(await begun.turn(MIDDLE)).toBe('Upgrading request');
});

test('a check that fails between two hops leaves everything as it is', async () => {
  const cluster = await underWay();
  expect(await cluster.turn(MIDDLE, { blocker: stall('RiskNotAccepted', '') })).toBe('Upgrading check');
  expect(cluster.result.blocker).toMatchObject({ do: 'stall', reason: 'RiskNotAccepted' });
});

test('a version that is taken back lets the hop finish, and then cleans up', async () => {
  const cluster = await underWay();
  cluster.spec.version = OLD;
  expect(await cluster.turn(OLD, MOVING)).toBe('Upgrading follow');
  expect(await cluster.turn(MIDDLE, { needsCleanup: true })).toBe('Upgrading cleanUp');
  expect(await cluster.turn(MIDDLE)).toBe('Current prepare');
});

test('past its deadline an upgrade stalls, and is still followed', async () => {
  const cluster = await underWay({ timeout: '1h' });
  expect(cluster.result.blocker.recheckAfterMs).toBe(60 * MINUTE);
  cluster.now += 61 * MINUTE;
  expect(await cluster.turn(OLD, MOVING)).toBe('TimedOut follow');
  expect(cluster.result.blocker).toMatchObject({ do: 'stall', reason: 'UpgradeTimedOut' });
  expect(await cluster.turn(NEW)).toBe('Current prepare');
});

test('a member that is overdue between two hops asks to be admitted for the version that is wanted now', async () => {
  const cluster = machine({ rollout: 'fleet', timeout: '1h' });
  cluster.status.admission = { id: 'a', rollout: 'fleet', rolloutUID: 'u', version: NEW };
  await cluster.turn();
  await cluster.turn(OLD, MOVING);
  cluster.spec.version = '4.21.2';
  expect(await cluster.turn(MIDDLE)).toBe('Upgrading request');
  cluster.now += 61 * MINUTE;
  expect(await cluster.turn(OLD, MOVING)).toBe('TimedOut follow');
  await cluster.turn(MIDDLE);
  expect(cluster.status.upgrade.attempt).toBeUndefined();
  expect(cluster.status.upgrade).toMatchObject({ target: '4.21.2', recent: [{ to: NEW, outcome: 'TimedOut' }] });
});

test('a request that the cluster has passed is withdrawn, although nothing is due', async () => {
  expect(await machine().turn(NEW, { requested: MIDDLE })).toBe('Current withdraw');
});

describe('a failure', () => {
  const since = (now: number, minutes: number, reason = 'ClusterOperatorNotAvailable') => ({
    failure: clusterFailing('It fails.', { reason, since: new Date(now - minutes * MINUTE).toISOString() }, now),
  });

  test.each([
    ['ClusterOperatorNotAvailable', 19, 'Upgrading'],
    ['ClusterOperatorNotAvailable', 20, 'Failing'],
    ['ClusterOperatorsDegraded', 39, 'Upgrading'],
    ['ClusterOperatorDegraded', 40, 'Failing'],
  ])('of %s for %i minutes leaves a hop %s', async (reason, minutes, state) => {
    const cluster = await underWay();
    expect(await cluster.turn(OLD, { ...MOVING, ...since(cluster.now, minutes, reason) })).toBe(`${state} follow`);
  });

  test('that does not count yet still holds the start, the next hop and the end', async () => {
    const [waiting, cluster] = [machine(), await underWay()];
    const brief = since(cluster.now, 1);
    expect(await waiting.turn(OLD, brief)).toBe('Held prepare');
    expect(await cluster.turn(MIDDLE, brief)).toBe('Upgrading check');
    expect(await cluster.turn(NEW, brief)).toBe('Upgrading verify');
    expect(cluster.result.blocker).toMatchObject({ do: 'wait', message: 'It fails.', recheckAfterMs: 19 * MINUTE });
  });
});

test.each([
  ['4.20.1', '4.18.1', true],
  ['4.20.1', '4.17.1', false],
  ['4.21.1', '4.19.1', false],
  ['5.0.1', '4.22.1', true],
  ['5.0.1', '4.21.1', false],
  ['5.1.1', '4.22.1', true],
  ['5.2.1', '4.22.1', true],
  ['5.3.1', '5.1.1', false],
  ['5.5.1', '5.2.1', true],
])('whether a control plane at %s supports workers at %s: %s', (controlPlane, workers, isSupported) => {
  expect(supportsWorkers(controlPlane, workers)).toBe(isSupported);
});

test('a hop from 4.23 to 5.0 needs Upgradeable, as any other minor hop does', () => {
  expect([isMinorHop('4.23.1', '5.0.1'), isMinorHop('5.0.1', '5.0.2')]).toEqual([true, false]);
});
