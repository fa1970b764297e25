import { expect, test } from '@jest/globals';
import { isJoiningQueue } from '../../../controllers/cluster-lifecycle/routine.ts';
import { nextStatus } from '../../../operator/runtime/status.ts';

const member = { rollout: 'fleet' };
const resultOf = (text: string) => ({ do: text.split(' ')[0], reason: text.split(' ')[1], message: '' });

test.each([
  ['done Provisioned', 'wait UpgradePreparing', member, true],
  ['done Provisioned', 'wait AwaitingAdmission', member, true],
  ['wait UpgradePreparing', 'wait AwaitingAdmission', member, true],
  ['done Provisioned', 'wait UpgradePreparing', {}, false],
  ['done Provisioned', 'stall UpgradePreparing', member, false],
  ['stall UpgradePreparing', 'wait AwaitingAdmission', member, false],
  ['stall CheckHolds', 'wait AwaitingAdmission', member, false],
  ['wait Upgrading', 'wait AwaitingAdmission', member, false],
  ['wait AwaitingAdmission', 'wait Upgrading', member, false],
  ['wait AwaitingAdmission', 'wait UpgradePreparing', { ...member, attempt: {} }, false],
])('going from "%s" to "%s" with %j needs no Event: %s', (before, after, upgrade, expected) => {
  const status = nextStatus({ metadata: {} }, resultOf(before), { status: { upgrade } }, new Date());
  expect(isJoiningQueue({ status }, resultOf(after), { upgrade })).toBe(expected);
});
