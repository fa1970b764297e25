import { describe, expect, test } from '@jest/globals';
import { isOnlyProgress } from '../../../controllers/cluster-lifecycle/only-progress.ts';
import { ProgressHolds } from '../../../operator/runtime/progress-holds.ts';

test('an operator with time to spare holds nothing', () => {
  const holds = new ProgressHolds(() => false);
  for (let change = 0; change < 100; change++) expect(holds.delayOf(`key-${change}`, true, change * 100)).toBe(0);
});

test('many changes in a second make an operator busy, though nothing is queued', () => {
  const holds = new ProgressHolds(() => false);
  for (let change = 0; change < 30; change++) holds.delayOf(`key-${change}`, false, change);
  expect(holds.delayOf('a', true, 30)).toBe(1000);
});

test('a status that keeps changing is written a second after its first change', () => {
  const holds = new ProgressHolds(() => true);
  expect([0, 400, 900, 1000].map((now) => holds.delayOf('a', true, now))).toEqual([1000, 600, 100, 0]);
  holds.forget('a');
  expect(holds.delayOf('a', true, 1100)).toBe(1000);
});

test('a record is written at once, even while progress is held', () => {
  const holds = new ProgressHolds(() => true);
  expect([holds.delayOf('a', true, 0), holds.delayOf('a', false, 1)]).toEqual([1000, 0]);
});

describe("a cluster's status", () => {
  const installing = { name: 'ready', do: 'wait' };
  const built = { engine: 'hive', namespace: 'till' };
  const attempt = { from: '4.20.1', to: '4.20.2' };
  const upgrading = { built, upgrade: { state: 'Upgrading', attempt, progress: '10%' } };
  const upgrade = (fields) => ({ built, upgrade: { ...upgrading.upgrade, ...fields } });

  test('is only progress when an install has begun, or a hop has come further', () => {
    expect(isOnlyProgress(installing, undefined, { engine: 'hive', step: 'ready', built })).toBe(true);
    expect(isOnlyProgress(installing, upgrading, upgrade({ progress: '20%' }))).toBe(true);
  });

  const current = { upgrade: { state: 'Current', target: '4.20.1', checks: { reading: false } } };
  const preparing = { state: 'Held', reason: 'UpgradePreparing', target: '4.20.2', checks: { reading: true } };

  test('is only progress while a cluster that has just become due waits for its first report', () => {
    expect(isOnlyProgress(installing, current, { upgrade: preparing })).toBe(true);
  });

  test.each([
    ['a member that is ready', installing, current, { upgrade: { ...preparing, reason: 'AwaitingAdmission' } }],
    ['a change that the rollout cannot see', installing, current, { upgrade: { ...preparing, target: '4.20.1' } }],
    [
      "a soak's checks",
      installing,
      { upgrade: { ...current.upgrade, checks: { reading: true } } },
      { upgrade: preparing },
    ],
    ['a stall', { name: 'ready', do: 'stall' }, {}, {}],
    ['a wait for the brake', { name: 'cluster', do: 'wait' }, {}, {}],
    ['a warning', installing, {}, { warnings: ['Look.'] }],
    ['a corrected build', installing, { built }, { built: { ...built, region: 'us-east-2' } }],
    ['a new attempt', installing, upgrade({ attempt: undefined }), upgrading],
    ['a paused pool', installing, upgrading, upgrade({ pausedPools: ['worker'] })],
    ['a failure', installing, upgrading, upgrade({ state: 'Failing' })],
    ['a field of a later release', installing, {}, { other: 1 }],
  ])('is more than progress with %s', (_name, step, stored, next) => {
    expect(isOnlyProgress(step, stored, next)).toBe(false);
  });
});
