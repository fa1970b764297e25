import type { AttemptRecord, Outcome } from '../../../crds/base/attempt-record.ts';
import type { Admission, Attempt, UpgradeStatus } from '../../../crds/cluster-lifecycle/upgrade.ts';
import { timeText } from '../../calendar/index.ts';
import { digestOf } from '../../json/digest.ts';
import { at } from '../../json/paths.ts';
import { isOlder } from '../../lifecycle/model/versions.ts';
import { NO_LONGER_ALLOWED, recordedCause } from './handshake.ts';
import type { Cause, ClusterFacts } from './handshake.ts';

/**
 * What became of a cluster's last attempts. It changes only together with the rest of `status.upgrade`, so it costs no
 * write, and a crash cannot store the end of an attempt without its outcome.
 */

const KEPT_ATTEMPTS = 3;

export interface Turn {
  stored: UpgradeStatus | undefined;
  /** The status that is about to be stored. */
  next: UpgradeStatus;
  admission: Admission | undefined;
  facts: ClusterFacts;
  /** The handshake's record of what stopped the stored attempt. */
  stoppedBy?: Cause | undefined;
  now: number;
}

/** The next `status.upgrade.recent`. */
export function recentAttempts(turn: Turn): AttemptRecord[] | undefined {
  const { stored, next, now } = turn;
  const before = stored?.recent ?? [];
  const last = before.at(-1);
  const records = last ? before.with(-1, last.endedAt ? afterItsEnd(last, turn) : whileOpen(last, turn)) : [];
  const isOpen = last !== undefined && records.at(-1)?.endedAt === undefined;
  const opened = next.attempt && !isOpen ? open(next.attempt, last, turn) : undefined;
  if (opened) records.push(followed(opened, turn));
  const undone = next.failed?.reason === 'RolledBack' ? next.failed : undefined;
  const left = records.findLast(({ to }) => to === undone?.version);
  const stamped = records
    .map((record) => (record === left ? concluded(record, 'RolledBack', undone) : record))
    .map((record, index) => (isSame(record, before[index]) ? record : { ...record, changedAt: timeText(now) }));
  return stamped.length > 0 ? stamped.slice(-KEPT_ATTEMPTS) : undefined;
}

function open(attempt: Attempt, previous: AttemptRecord | undefined, turn: Turn): AttemptRecord | undefined {
  const { stored, next, admission, facts, now } = turn;
  const { from } = attempt;
  // A cluster also moves when somebody edits a MachineConfig, or when it rolls back, and neither is an upgrade.
  const isFound = from === attempt.to && attempt.admission === undefined && attempt.changes === undefined;
  // A cluster that is ahead of its spec keeps its version through a change of settings.
  const to = isFound ? (next.hop ?? facts.running) : isOlder(attempt.to, from) ? from : attempt.to;
  // A request that is found before it has begun is taken back, and is no upgrade unless the cluster begins all the same.
  if (isFound && !(attempt.startedAt && isOlder(from, to))) return undefined;
  const isRenewed = stored?.attempt !== undefined && attempt.startedAt !== undefined && !isStillOn(turn);
  const requestedAt = isRenewed ? timeText(now) : attempt.requestedAt;
  return {
    id: digestOf([previous?.id, requestedAt, attempt.admission, from, to]),
    rollout: next.rollout,
    wave: admission?.id === attempt.admission ? admission?.wave : undefined,
    from: isRenewed ? facts.running : from,
    to,
    hops: isFound || attempt.startedAt ? undefined : (next.path?.length ?? 0),
    isFound: isFound || undefined,
    requestedAt,
    startedAt: isRenewed ? requestedAt : undefined,
    changedAt: requestedAt,
  };
}

/** A retry keeps the attempt and gives it a new admission. That counts as another attempt, so that the timeout stays. */
function isStillOn({ stored, next }: Turn): boolean {
  const keys = ['requestedAt', 'to', 'admission'] as const;
  return next.attempt !== undefined && keys.every((key) => stored?.attempt?.[key] === next.attempt?.[key]);
}

function whileOpen(record: AttemptRecord, turn: Turn): AttemptRecord {
  if (isStillOn(turn)) return followed(record, turn);
  const { stored, next, facts, now } = turn;
  const { admission, deadline } = stored?.attempt ?? {};
  const ended = { ...record, endedAt: timeText(now) };
  // A change of settings has no version to arrive at. The handshake marks its admission as used once it is made.
  const isUsed = admission === undefined || admission === next.settled?.admission;
  const isRenewed = next.attempt?.startedAt !== undefined;
  if (!isRenewed && isUsed && !isOlder(facts.running, record.to)) return concluded(ended, 'Succeeded');
  if (record.outcome) return ended;
  if (next.failed?.version === record.to) return concluded(ended, 'Failed', next.failed);
  if (deadline !== undefined && now >= Date.parse(deadline))
    return concluded(ended, 'TimedOut', lateness(deadline, stored));
  return concluded(ended, 'Withdrawn', withdrawal(record, turn));
}

function followed(old: AttemptRecord, { next, facts, now }: Turn): AttemptRecord {
  const { startedAt, deadline = '' } = next.attempt ?? {};
  const reached = next.hop ?? facts.running;
  const to = old.isFound && isOlder(old.to, reached) ? reached : old.to;
  const record = { ...old, to, startedAt: old.startedAt ?? startedAt };
  const failure = facts.failure ?? (next.failed?.version === to ? next.failed : undefined);
  if (failure) return concluded(record, 'Failed', failure);
  if (now >= Date.parse(deadline))
    return record.outcome ? record : concluded(record, 'TimedOut', lateness(deadline, next));
  const hasHealed = record.outcome === 'Failed' && next.state === 'Upgrading' && !facts.offline;
  return hasHealed ? { ...record, outcome: undefined } : record;
}

/** The checks go on through the soak, and what they find there belongs to the upgrade before it. */
function afterItsEnd(record: AttemptRecord, { next, facts }: Turn): AttemptRecord {
  const { running, failure, offline } = facts;
  if (next.attempt || offline || running !== record.to) return record;
  if (record.outcome === 'Succeeded' && failure?.reason === 'CheckFailed') return concluded(record, 'Failed', failure);
  const hasHealed = record.outcome === 'Failed' && record.reason === 'CheckFailed' && !failure;
  return hasHealed ? concluded(record, 'Succeeded') : record;
}

/** A cause keeps its first message, because the later ones often differ only in a count or a time. */
function concluded(record: AttemptRecord, outcome: Outcome, cause?: Cause): AttemptRecord {
  if (record.outcome === 'RolledBack') return record;
  if (!cause || cause.reason === record.reason) return { ...record, outcome };
  return { ...record, outcome, ...recordedCause(cause) };
}

function lateness(deadline: string, status: UpgradeStatus | undefined): Cause {
  const message = status?.reason === 'UpgradeTimedOut' ? status.message : undefined;
  return { reason: 'UpgradeTimedOut', message: message ?? `The upgrade was not done by ${deadline}.` };
}

function withdrawal(record: AttemptRecord, { stored, next, stoppedBy }: Turn): Cause {
  const to = record.isFound ? record.to : (stored?.attempt?.to ?? record.to);
  if (next.target !== to) return { reason: 'UpgradeWithdrawn', message: `spec.version became ${next.target}.` };
  return stoppedBy ?? NO_LONGER_ALLOWED;
}

/** A stored record lacks the keys that a new one has as undefined. */
function isSame(record: AttemptRecord, stored: AttemptRecord | undefined): boolean {
  return stored !== undefined && Object.entries(record).every(([key, value]) => at(stored, key) === value);
}
