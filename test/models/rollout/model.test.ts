import path from 'node:path';
import { expect, test } from '@jest/globals';
import { modelOf } from '../../support/mutation.ts';

const RUNS = 2000;
/** For each kind of cluster. One of these takes about fifty times as long. */
const WHOLE_RUNS = Number(process.env.FLEETWRIGHT_TEST_WHOLE_RUNS ?? 10);

const modelWith = modelOf(path.join(import.meta.dirname, 'model.ts'));

test(`no invariant breaks in ${RUNS} random interleavings of crashes, stale caches, failures, removals, lost status, restores, partial commits and changes of the clock`, async () => {
  const { seen, violated, seed } = await (await modelWith()).explore(RUNS);
  expect({ violated, seed }).toEqual({});
  const reasons = ['UpToDate', 'Paused', 'Suspended', 'FailureBudgetExceeded', 'Soaking', 'VersionUnproven'];
  const more = [
    'AwaitingApproval',
    'OutsideWindow',
    'Frozen',
    'MembersLeftBehind',
    'NoWave',
    'EmptyWave',
    'LeavingRollout',
    'a change of settings',
    ...['Succeeded', 'Failed', 'TimedOut', 'Withdrawn'].map((outcome) => `history: ${outcome}`),
  ];
  expect([...seen]).toEqual(expect.arrayContaining([...reasons, ...more, 'Offline', 'Held', 'Failing', 'TimedOut']));
}, 600_000);

test.each([
  ['standalone', []],
  ['hosted', ['a change of settings']],
  ['checked', ['Holding', 'Accepted'].map((state) => `a finding that is ${state}`)],
])(
  `nor in ${WHOLE_RUNS} whose %s members are upgraded by the whole chain`,
  async (whole, more) => {
    const { seen, violated, seed } = await (await modelWith()).explore(WHOLE_RUNS, 1, { whole });
    expect({ violated, seed }).toEqual({});
    expect([...seen]).toEqual(expect.arrayContaining(['Upgrading', 'Offline', 'Soaking', 'UpToDate', ...more]));
  },
  3_600_000,
);
