import { expect, test } from '@jest/globals';
import { CountPacer } from '../../../controllers/fleet-rollout/service/count-pacer.ts';

function resultWith(current: number, status = {}, reason = 'RollingOut') {
  const waves = [{ name: 'rest', members: 9, current }];
  const result = { do: 'wait', reason, message: `${9 - current} of 9 members are due.` };
  return { result, status: { members: 9, current, failed: 0, waves, ...status }, recheckAt: undefined };
}

test('counts are shown three seconds after the last, whether or not anything else wakes the rollout', () => {
  const pacer = new CountPacer();
  pacer.show(resultWith(1), 0);
  expect(pacer.show(resultWith(2), 1000)).toEqual({ ...resultWith(1), recheckAt: 3000 });
  expect(pacer.show({ ...resultWith(3), recheckAt: 2500 }, 2000).recheckAt).toBe(2500);
  expect(pacer.show(resultWith(3), 3000)).toEqual(resultWith(3));
});

test.each([
  ['a failure', resultWith(2, { failed: 1 })],
  ['a hold', resultWith(2, { holds: [{ reason: 'WindowClosed' }] })],
  ["a wave's record", resultWith(2, { waves: [{ name: 'rest', members: 9, healedAt: '2027-01-01T00:00:00Z' }] })],
  ['the end', resultWith(9, {}, 'UpToDate')],
])('%s is shown at once', (_what, next) => {
  const pacer = new CountPacer();
  pacer.show(resultWith(1), 0);
  expect(pacer.show(next, 1)).toEqual(next);
});
