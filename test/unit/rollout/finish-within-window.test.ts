import { describe, expect, test } from '@jest/globals';
import { Calendar, timeText } from '../../../engines/calendar/index.ts';
import { ownWindow, windowWarnings } from '../../../engines/upgrade/cluster/own-window.ts';
import { Decider, HOUR, NEW, NOW, arrived, memberWith } from '../../support/rollout-fixtures.ts';
import { daily, inHours, site, took } from './forecast-fixtures.ts';

const FINISH = { finishWithinWindow: true };
/** With a fifth more, it needs three hours. Half an hour of that passes before the cluster moves. */
const TIMED = { recent: [took(2.5, { startedAt: inHours(-719.5) })] };
const wave = (keys: object = {}) => [{ name: 'rest', maxConcurrent: 9, ...keys }];

describe('in a rollout', () => {
  test.each([
    ["the rollout's window", { waves: wave(), windows: daily(12, '4h') }, {}],
    ["the wave's window", { waves: wave({ windows: daily(12, '4h') }) }, {}],
    ["the cluster's own window", { waves: wave() }, { windows: daily(12, '4h') }],
    ["the rollout's freeze", { waves: wave(), freezes: [{ from: inHours(4), until: inHours(24) }] }, {}],
    ["the wave's freeze", { waves: wave({ freezes: [{ from: inHours(4), until: inHours(24) }] }) }, {}],
  ])('a member starts only while it would end before %s', (_what, spec, own) => {
    const members = [site('careful', { ...FINISH, ...own }, TIMED), site('other', own, TIMED)];
    const early = new Decider(spec).decide(members, 0.99);
    expect(early.admitted).toEqual(['careful', 'other']);
    expect(timeText(early.decision.grants[0].startBy!)).toBe(inHours(1.5));
    const late = new Decider(spec).decide(members, 1);
    expect([late.admitted, late.status.holds]).toMatchObject([
      ['other'],
      [{ reason: 'OutsideWindow', until: inHours(24) }],
    ]);
  });

  test('an admission outlasts the time for new ones by the length of its hooks, and is then withdrawn', () => {
    const admission = { id: 'a', rolloutUID: 'uid', wave: 'rest', version: NEW, startBy: inHours(4) };
    const member = memberWith('a', 'rest', TIMED, { spec: { upgrade: FINISH }, status: { admission } });
    const withdrawnAt = (hours: number) =>
      new Decider({ waves: wave(), windows: daily(12, '4h') }).decide([member], hours).withdrawn;
    expect([withdrawnAt(1.4), withdrawnAt(1.5)]).toEqual([[], ['a']]);
  });

  test("a member that was never timed is allowed what the fleet's slow ones took, or 2h a hop if none was", () => {
    const timed = [0.5, 0.5, 0.5, 2.5].map((hours, index) =>
      arrived(`old-${index}`, 700, { status: { upgrade: { recent: [took(hours)] } } }),
    );
    const admitted = (others: object[], hours: number) =>
      new Decider({ waves: wave(), windows: daily(12, '4h') }).decide([site('a', FINISH), ...others], hours).admitted;
    expect([admitted(timed, 0.9), admitted(timed, 1)]).toEqual([['a'], []]);
    expect([admitted([], 1.9), admitted([], 2)]).toEqual([['a'], []]);
  });

  test('an upgrade that fits no window stalls, even while one is shut, and each remedy ends the stall', () => {
    const decide = (duration: string, own: object, path: string[]) =>
      new Decider({ waves: wave(), windows: daily(20, duration) }).decide([site('a', own, { ...TIMED, path })]).result;
    expect(decide('4h', FINISH, ['4.20.2-rc.1', NEW])).toMatchObject({
      do: 'stall',
      reason: 'WindowTooShort',
      message: expect.stringContaining("needs 5h25m, going by the cluster's past upgrades"),
    });
    const remedies = [
      decide('6h', FINISH, ['4.20.2-rc.1', NEW]),
      decide('4h', FINISH, [NEW]),
      decide('4h', {}, [NEW, NEW]),
    ];
    expect(remedies.map(({ reason }) => reason)).toEqual(Array(3).fill('OutsideWindow'));
  });
});

describe('with no rollout', () => {
  const situation = (upgrade: object, stored: object, hours = 0, rollout?: object) => ({
    cluster: { upgrade, resource: { status: { upgrade: stored } } },
    route: { hops: [NEW] },
    observed: { now: NOW + hours * HOUR },
    rollout,
  });
  const spec = { ...FINISH, windows: daily(12, '4h') };

  test("the cluster's own past upgrades decide, and an attempt keeps the time of its hooks", () => {
    expect(ownWindow(situation(spec, TIMED))).toEqual({ isOpen: true, changesAt: NOW + HOUR });
    expect(ownWindow(situation(spec, TIMED, 1))).toMatchObject({
      changesAt: NOW + 24 * HOUR,
      cause: { reason: 'WindowClosed', message: expect.stringContaining('needs 3h') },
    });
    expect(ownWindow(situation(spec, { ...TIMED, attempt: {} }, 1.4)).isOpen).toBe(true);
  });

  test('with none, a window has to be longer than 2h a hop', () => {
    expect(ownWindow(situation({ ...FINISH, windows: daily(12, '2h') }, {})).cause).toEqual({
      reason: 'WindowTooShort',
      message: expect.stringContaining('at 2h a hop while no past upgrade is known'),
    });
  });

  test('a member leaves the question to its rollout', () => {
    expect(ownWindow(situation(spec, TIMED, 3, { name: 'prod' })).isOpen).toBe(true);
  });

  test('with no windows either, it draws a warning', () => {
    expect(windowWarnings(situation(FINISH, {}).cluster, false)).toEqual([expect.stringContaining('has no effect')]);
    expect(windowWarnings(situation(spec, {}).cluster, false)).toEqual([]);
    expect(windowWarnings(situation(FINISH, {}).cluster, true)).toEqual([]);
  });
});

describe('the next time with enough room', () => {
  const next = (hours: number, windows: object[], freezes: object[] = []) => {
    const { isOpen, changesAt } = new Calendar().openingFor(hours * HOUR, [windows], freezes, NOW);
    return isOpen ? 'now' : changesAt && timeText(changesAt);
  };

  test('windows that touch are one, however many there are', () => {
    expect(next(5, [{ schedule: '* * * * *', duration: '1m' }])).toBe('now');
  });

  test('a rare long window is found among nightly short ones', () => {
    expect(next(5, [...daily(22, '2h'), { schedule: '0 8 1 1 *', duration: '8h' }])).toBe('2028-01-01T08:00:00Z');
  });

  test('a long freeze is waited out', () => {
    expect(next(1, daily(22, '2h'), [{ from: inHours(1), until: inHours(2400) }])).toBe(inHours(2410));
  });

  test('windows that are not valid have none', () => {
    expect(next(1, [{ schedule: '61 * * * *', duration: '9h' }])).toBeUndefined();
  });
});

test('a calendar gives the same answers whatever it was asked before', () => {
  const lists = [[{ schedule: '30 2 * * *', duration: '5h', timeZone: 'Europe/Berlin' }], daily(3, '6h')];
  const shared = new Calendar();
  // The times jump back and forth across the end of summer time.
  for (let step = 0; step < 200; step++) {
    const time = Date.parse('2027-10-29T00:00:00Z') + (((step * 37) % 200) * HOUR) / 2;
    expect(shared.opening(lists, [], time)).toEqual(new Calendar().opening(lists, [], time));
    expect(shared.openingFor(HOUR, lists, [], time)).toEqual(new Calendar().openingFor(HOUR, lists, [], time));
  }
});
