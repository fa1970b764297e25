import { expect, test } from '@jest/globals';
import { timeText } from '../../../engines/calendar/index.ts';
import { handshake } from '../../../engines/upgrade/cluster/handshake.ts';
import { recentAttempts } from '../../../engines/upgrade/cluster/outcomes.ts';
import { HOUR, NEW, NOW, OLD } from '../../support/rollout-fixtures.ts';

const cause = (reason: string) => ({ reason, message: `Why ${reason}.` });

/** A member whose real handshake is played a quarter of an hour at a time, with a timeout of two hours. */
class Cluster {
  stored;
  now = NOW;
  running = OLD;
  wanted = NEW;
  admission;
  changes;
  window = { isOpen: true };

  constructor() {
    this.admit('first');
    this.turn();
  }

  admit(id: string) {
    this.admission = { id, rolloutUID: 'uid', wave: 'canary', version: this.wanted, changes: this.changes };
  }

  turn(given = {}, status = {}) {
    const { stored, admission, wanted, window } = this;
    const now = (this.now += HOUR / 4);
    const facts = { running: this.running, isRequested: false, isMoving: false, needsCleanup: false, ...given };
    const rest = { isEnabled: true, window, timeoutMs: 2 * HOUR };
    const decided = handshake({
      wanted,
      changes: this.changes,
      rollout: { name: 'prod', uid: 'uid' },
      stored,
      admission,
      facts,
      now,
      ...rest,
    });
    const next = { ...decided.status, path: this.running === wanted ? undefined : [wanted], ...status };
    const recent = recentAttempts({ stored, next, admission, facts, stoppedBy: decided.stoppedBy, now });
    this.stored = JSON.parse(JSON.stringify({ ...next, recent }));
    return this.stored.recent;
  }

  arrive() {
    this.running = this.wanted;
    return this.turn();
  }
}

test('an upgrade that goes well has its wave, its hops and its times, and no cause', () => {
  const cluster = new Cluster();
  expect(cluster.turn({ isMoving: true })[0].outcome).toBeUndefined();
  const [requestedAt, startedAt, endedAt] = [1, 2, 3].map((turns) => timeText(NOW + (turns * HOUR) / 4));
  const times = { requestedAt, startedAt, endedAt, changedAt: endedAt };
  const record = { rollout: 'prod', wave: 'canary', from: OLD, to: NEW, hops: 1, outcome: 'Succeeded', ...times };
  expect(cluster.arrive()).toEqual([{ id: expect.any(String), ...record }]);
  expect(cluster.turn()).toEqual([{ id: expect.any(String), ...record }]);
});

test('a failure shows while it lasts, changes with no new message, and is remembered after it has healed', () => {
  const cluster = new Cluster();
  const failed = cluster.turn({ isMoving: true, failure: cause('ClusterFailing') });
  expect(failed).toMatchObject([{ outcome: 'Failed', ...cause('ClusterFailing') }]);
  expect(cluster.turn({ isMoving: true, failure: { reason: 'ClusterFailing', message: 'Still.' } })).toEqual(failed);
  expect(cluster.turn({ isMoving: true })[0].outcome).toBeUndefined();
  expect(cluster.arrive()).toMatchObject([{ outcome: 'Succeeded', reason: 'ClusterFailing' }]);
});

test('a retry after a timeout is another attempt, which is no sample of how long one takes', () => {
  const cluster = new Cluster();
  for (let turn = 0; turn < 8; turn++) cluster.turn({ isMoving: true });
  expect(cluster.stored.recent).toMatchObject([{ outcome: 'TimedOut', reason: 'UpgradeTimedOut' }]);
  cluster.admit('second');
  cluster.turn({ isMoving: true });
  const recent = cluster.arrive();
  expect(recent.map(({ outcome, hops }) => [outcome, hops])).toEqual([
    ['TimedOut', 1],
    ['Succeeded', undefined],
  ]);
});

test.each([
  ['a blocker', {}, { blocker: cause('HookFailed') }, cause('HookFailed')],
  ['a version that is taken back', { wanted: OLD }, {}, { message: `spec.version became ${OLD}.` }],
  ['its window', { window: { isOpen: false } }, { blocker: cause('Precaching') }, { reason: 'WindowClosed' }],
  ['its rollout', {}, {}, { reason: 'UpgradeWithdrawn', message: expect.stringContaining('paused') }],
])('a request that is withdrawn by %s says so', (_what, edit, facts, expected) => {
  const cluster = Object.assign(new Cluster(), edit);
  cluster.turn(facts);
  cluster.admission = undefined;
  expect(cluster.turn(facts)).toMatchObject([{ outcome: 'Withdrawn', ...expected }]);
});

test.each([
  ['its rollout', { admission: undefined }, {}, 'UpgradeWithdrawn'],
  ['its window', { window: { isOpen: false } }, {}, 'WindowClosed'],
  ['a blocker', {}, { blocker: cause('HookFailed') }, 'HookFailed'],
])('a withdrawal by %s keeps its cause, whatever follows from it', (_what, edit, facts, reason) => {
  const cluster = Object.assign(new Cluster(), edit);
  cluster.turn({ isRequested: true, blocker: cause('AnEffect'), ...facts });
  Object.assign(cluster, { admission: undefined, window: { isOpen: true } });
  cluster.turn({ isRequested: true, offline: cause('ClusterOffline') });
  expect(cluster.turn({ blocker: cause('AnotherEffect') })).toMatchObject([{ outcome: 'Withdrawn', reason }]);
});

test('an obstacle that has gone is not the cause of a later withdrawal', () => {
  const cluster = new Cluster();
  cluster.turn({ blocker: cause('CheckFailed') });
  cluster.turn();
  cluster.admission = undefined;
  expect(cluster.turn()).toMatchObject([{ outcome: 'Withdrawn', reason: 'UpgradeWithdrawn' }]);
});

test('a check that fails in the soak fails the attempt before it, and a later illness does not', () => {
  const cluster = new Cluster();
  const [{ endedAt }] = cluster.arrive();
  expect(cluster.turn({ failure: cause('ClusterFailing') })).toMatchObject([{ outcome: 'Succeeded' }]);
  expect(cluster.turn({ failure: cause('CheckFailed') })).toMatchObject([{ outcome: 'Failed', endedAt }]);
  expect(cluster.turn({ offline: cause('ClusterOffline') })).toMatchObject([{ outcome: 'Failed' }]);
  expect(cluster.turn()).toMatchObject([{ outcome: 'Succeeded', reason: 'CheckFailed' }]);
});

test('a rollback after the end changes that attempt for good, and is no attempt itself', () => {
  const cluster = new Cluster();
  cluster.arrive();
  cluster.turn({ isMoving: true }, { failed: { version: NEW, ...cause('RolledBack') } });
  cluster.running = OLD;
  cluster.turn({ isMoving: true });
  expect(cluster.turn()).toMatchObject([{ outcome: 'RolledBack', to: NEW, message: 'Why RolledBack.' }]);
});

test("somebody else's upgrade is recorded, a reboot of the pools is not, and three attempts are kept", () => {
  const cluster = new Cluster();
  cluster.arrive();
  cluster.turn({ isMoving: true });
  expect(cluster.turn()).toHaveLength(1);
  for (const version of ['4.20.3', '4.20.4', '4.20.5']) {
    cluster.turn({ isMoving: true }, { hop: version });
    cluster.running = version;
    cluster.turn();
  }
  expect(cluster.stored.recent).toMatchObject(
    ['4.20.3', '4.20.4', '4.20.5'].map((to) => ({ to, isFound: true, outcome: 'Succeeded' })),
  );
});

test('a request that is found after status was lost is an upgrade only if the cluster begins it', () => {
  const cluster = Object.assign(new Cluster(), { stored: undefined, admission: undefined });
  expect(cluster.turn({ isRequested: true }, { hop: NEW })).toBeUndefined();
  cluster.turn({ isMoving: true }, { hop: NEW });
  expect(cluster.arrive()).toMatchObject([{ to: NEW, isFound: true, outcome: 'Succeeded' }]);
});

/** It runs a newer version than its spec names, and has been admitted for a change of settings. */
function aheadOfItsSpec() {
  const cluster = Object.assign(new Cluster(), {
    stored: undefined,
    running: NEW,
    wanted: OLD,
    changes: { cores: 'a' },
  });
  cluster.admit('settings');
  cluster.turn();
  return cluster;
}

test('a change of settings on a cluster that is ahead of its spec is not recorded as a downgrade', () => {
  expect(aheadOfItsSpec().stored.recent).toMatchObject([{ from: NEW, to: NEW }]);
});

test('nor is its withdrawal put down to a version that has not changed', () => {
  const cluster = Object.assign(aheadOfItsSpec(), { admission: undefined });
  expect(cluster.turn()).toMatchObject([{ outcome: 'Withdrawn', message: expect.stringContaining('paused') }]);
});
