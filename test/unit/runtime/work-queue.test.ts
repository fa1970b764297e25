import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { WorkQueue } from '../../../operator/runtime/work-queue.ts';

beforeEach(() => jest.useFakeTimers({ now: 0 }));
afterEach(() => jest.useRealTimers());

function queueOf(workers, behave = async () => ({})) {
  const runs = [];
  const queue = new WorkQueue({ workers, work: (key) => (runs.push([key, Date.now()]), behave(key)) });
  return {
    queue,
    keys: () => runs.map(([key]) => key),
    timesOf: (key) => runs.filter((run) => run[0] === key).map((run) => run[1]),
  };
}
const taking = (milliseconds) => () => new Promise((resolve) => setTimeout(resolve, milliseconds, {}));
const gaps = (times) => times.slice(1).map((time, index) => Math.round((time - times[index]) / 50) * 50);

test('a key added many times is worked once, in order of first arrival', async () => {
  const { queue, keys } = queueOf(1);
  for (const key of ['a', 'b', 'a', 'c', 'b']) queue.add(key);
  await jest.advanceTimersByTimeAsync(100);
  expect(keys()).toEqual(['a', 'b', 'c']);
});

test('a key added while it is worked runs once more, afterwards, though workers are free', async () => {
  const { queue, timesOf } = queueOf(4, taking(1000));
  queue.add('a');
  await jest.advanceTimersByTimeAsync(100);
  queue.add('a');
  queue.add('a');
  await jest.advanceTimersByTimeAsync(5000);
  expect(gaps(timesOf('a'))).toEqual([1000]);
});

test('no more keys are worked at once than there are workers', async () => {
  const { queue, keys } = queueOf(2, taking(1000));
  for (const key of 'abcde') queue.add(key);
  await jest.advanceTimersByTimeAsync(500);
  expect(keys()).toEqual(['a', 'b']);
  expect(queue.depth).toBe(3);
});

test('a failing key backs off up to a ceiling, and delays no other', async () => {
  const { queue, timesOf } = queueOf(1, async (key) => ({ failed: key === 'broken' }));
  queue.add('broken');
  await jest.advanceTimersByTimeAsync(100_000);
  queue.add('sound');
  await jest.advanceTimersByTimeAsync(1);
  expect(gaps(timesOf('broken'))).toEqual([250, 500, 1000, 2000, 4000, 8000, 16_000, 30_000, 30_000]);
  expect(timesOf('sound')).toEqual([100_000]);
});

test('a success resets the back-off', async () => {
  const results = [{ failed: true }, { failed: true }, { againAfterMs: 5000 }, { failed: true }, {}];
  const { queue, timesOf } = queueOf(1, async () => results.shift());
  queue.add('a');
  await jest.advanceTimersByTimeAsync(60_000);
  expect(gaps(timesOf('a'))).toEqual([250, 500, 5000, 250]);
});

test("a delay past the timers' range does not fire at once", async () => {
  const { queue, keys } = queueOf(1, async () => ({ againAfterMs: 2 ** 33 }));
  queue.add('a');
  await jest.advanceTimersByTimeAsync(1000);
  expect(keys()).toEqual(['a']);
});

test('stop waits for the work in hand, and starts no more', async () => {
  const { queue, keys } = queueOf(1, taking(1000));
  queue.add('a');
  queue.add('b');
  await jest.advanceTimersByTimeAsync(10);
  const stoppedAt = queue.stop().then(() => Date.now());
  await jest.advanceTimersByTimeAsync(5000);
  expect(await stoppedAt).toBe(1000);
  expect(keys()).toEqual(['a']);
});

test('a background key waits behind later ones, moves up when it is added, and still gets its turn', async () => {
  const { queue, keys } = queueOf(1);
  for (const key of ['idle', 'edited']) queue.addToBackground(key);
  const busy = Array.from({ length: 12 }, (_, index) => `busy-${index}`);
  for (const key of ['edited', ...busy]) queue.add(key);
  await jest.advanceTimersByTimeAsync(100);
  expect(keys()).toEqual(['edited', ...busy.slice(0, 8), 'idle', ...busy.slice(8)]);
});

test('an unfinished key goes ahead of those that wait, for one turn', async () => {
  let turns = 0;
  const { queue, keys } = queueOf(1, async (key) => {
    await taking(100)();
    return key === 'a' ? { isUnfinished: ++turns === 1, againAfterMs: turns < 3 ? 150 : undefined } : {};
  });
  for (const key of 'abcdefgh') queue.add(key);
  await jest.advanceTimersByTimeAsync(5000);
  expect(keys().join('')).toBe('abcadefgha');
});
