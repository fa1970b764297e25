import { splitRemedy, withRemedy } from '../../../crds/base/result.ts';
import type { Admission, Attempt, Soak, UpgradeState, UpgradeStatus } from '../../../crds/cluster-lifecycle/upgrade.ts';
import { timeText, timeTextAfter } from '../../calendar/index.ts';
import { truncate } from '../../json/messages.ts';
import { isOlder } from '../../lifecycle/model/versions.ts';
import type { Opening } from '../../calendar/index.ts';

/**
 * The cluster's side of an upgrade: whether it may be asked to move, and what it tells its rollout.
 *
 * A cluster is asked to start only from a view of its ClusterLifecycle that holds both the rollout's admission and our
 * own stored `attempt` for it. The rollout counts either as a slot. The attempt is dropped only when the upgrade is
 * over, or when the admission is gone and nothing is outstanding, so no slot is reused while a start is still possible.
 */

export interface Cause {
  reason: string;
  message: string;
}

/** What a method has found out about a built cluster. */
export interface ClusterFacts {
  /** The last version that the control plane completed. */
  running: string;
  /** Pools have yet to be given the release that the control plane runs. */
  replacesNodes?: boolean | undefined;
  /** A request of ours has not begun, and its withdrawal is not confirmed. */
  isRequested: boolean;
  /** A hop is running, or pools are following one, whoever asked for it. */
  isMoving: boolean;
  /** Something of ours is left to undo, such as a paused pool. */
  needsCleanup: boolean;
  /** The spec has changed so that the attempt cannot go on. It ends, and the new release needs an admission of its own. */
  isSuperseded?: boolean | undefined;
  /** The method has taken the cluster back, or given up. The attempt ends, and another needs a window and an admission. */
  isUndone?: boolean | undefined;
  /** The cluster is unreachable or hibernating. The other facts are then the last that were known. */
  offline?: Cause | undefined;
  /** Why the next hop towards `goalOf` cannot be asked for. */
  blocker?: Cause | undefined;
  /** The cluster itself reports a failure, or refuses our request. */
  failure?: Cause | undefined;
}

type Changes = Record<string, string>;

/** The rollout that the layers name, or named until lately. Without a `uid`, it admits nothing. */
export interface Membership {
  name: string;
  uid: string | undefined;
  /** Set once the layers no longer name it: when they stopped, and until when it still holds the cluster. */
  left?: { at: string; until: number };
}

export interface HandshakeInput {
  /** The merged `spec.version`. */
  wanted: string;
  /** The disruptive settings that the cluster has yet to be given: the digest of each new value, by its key. */
  changes?: Changes | undefined;
  /** Every disruptive setting that the spec declares, in the same form. */
  declared?: Changes | undefined;
  rollout?: Membership | undefined;
  /** False when `upgrade.enabled` is. What has begun is still seen to its end. */
  isEnabled: boolean;
  /** These two must come from one read of the ClusterLifecycle. */
  stored: UpgradeStatus | undefined;
  admission: Admission | undefined;
  facts: ClusterFacts;
  /** The cluster's own windows. `cause` says why they are shut, where `finishWithinWindow` has a part in that. */
  window: Opening & { cause?: Cause };
  /** For the whole upgrade. */
  timeoutMs: number;
  now: number;
}

export interface Handshake {
  /**
   * - `record`: store `status` and decide again. Write nothing else.
   * - `proceed`: prepare and request the next hop towards `status.attempt.to`, or finish the pools.
   * - `hold`: leave everything as it is, paused pools included, but take back a request that has not begun.
   * - `stop`: take back a request that has not begun, let a running hop finish, and then undo what is ours.
   */
  action: 'record' | 'proceed' | 'hold' | 'stop';
  /** The state machine adds `path`, `hop`, `progress` and `pausedPools`. */
  status: UpgradeStatus;
  /** What stopped the stored attempt, if anything has. It is given also in the turn that drops the attempt. */
  stoppedBy?: Cause | undefined;
  /** When time alone changes the answer. */
  recheckAt?: number | undefined;
}

export const DEFAULT_HOP_TIMEOUT_MS = 4 * 3_600_000;
const MAX_RECORDED_LENGTH = 200;

/** A member is not told why its admission went. */
export const NO_LONGER_ALLOWED: Cause = {
  reason: 'UpgradeWithdrawn',
  message: 'Its rollout was paused or halted, a window shut, or the release changed, before it was done.',
};

/** A cause as it is recorded: short, and without a remedy that will be out of date. */
export function recordedCause({ reason, message }: Cause): Cause {
  return { reason, message: truncate(splitRemedy(message).explanation.trim(), MAX_RECORDED_LENGTH) };
}

/** A key that moves between two files is missing for a moment, and the cluster must not take that chance to start. */
export function formerRollout(stored: UpgradeStatus | undefined, delayMs: number, now: number): Membership | undefined {
  if (stored?.rollout === undefined || delayMs === 0) return undefined;
  const at = stored.leftRolloutAt ?? timeTextAfter(now);
  const until = Date.parse(at) + delayMs;
  return now < until ? { name: stored.rollout, uid: undefined, left: { at, until } } : undefined;
}

/** Where the path leads. An upgrade that has begun keeps its version when a later one is asked for meanwhile. */
export function goalOf(wanted: string, stored: UpgradeStatus | undefined): string {
  const attempt = stored?.attempt;
  return attempt?.startedAt && isOlder(attempt.to, wanted) ? attempt.to : wanted;
}

/** Identifies the upgrade, or the install, after which a member soaks. */
export function arrivalOf({ rollout, settled }: UpgradeStatus): string {
  return `${rollout ?? ''} ${settled?.version ?? ''} ${settled?.at ?? ''}`;
}

/** Whether a member's soak needs its checks. Until the rollout has heard of the arrival, the admission says so. */
export function isSoakChecked(status: { upgrade: UpgradeStatus; admission?: Admission; soak?: Soak }): boolean {
  const { upgrade, admission, soak } = status;
  if (soak?.arrival === arrivalOf(upgrade)) return soak.checks?.wanted === true;
  return (
    admission?.soaks === true && admission.rollout === upgrade.rollout && admission.id === upgrade.settled?.admission
  );
}

export function handshake(input: HandshakeInput): Handshake {
  const { facts, stored, now } = input;
  let attempt = stored?.attempt;
  if (!attempt) return facts.isMoving || facts.isRequested ? unplanned(input) : atRest(input, settledOf(input));
  if (!attempt.startedAt && (facts.isMoving || facts.running !== attempt.from))
    attempt = { ...attempt, startedAt: timeText(now) };
  if (hasWrittenSettings(input, attempt)) attempt = { ...attempt, hasWrittenSettings: true };
  const mayGoOn = attempt.startedAt ? !facts.isUndone && mayContinue(input, attempt) : mayStart(input, attempt);
  const stoppedBy = mayGoOn ? undefined : (attempt.stoppedBy ?? recordedCause(causeOfStop(input, attempt)));
  return { ...withAttempt(input, { ...attempt, stoppedBy }, mayGoOn), stoppedBy };
}

function withAttempt(input: HandshakeInput, attempt: Attempt, mayGoOn: boolean): Handshake {
  const { facts, stored, now } = input;
  const isQuiet = !facts.isMoving && !facts.isRequested && !facts.needsCleanup;
  const hasWorkLeft =
    facts.replacesNodes === true || Object.keys(coveredChanges(input.changes, attempt, facts)).length > 0;
  const hasArrived = !isOlder(facts.running, attempt.to) && !(hasWorkLeft && mayGoOn);
  const isOver = attempt.startedAt ? hasArrived || !mayGoOn : hasArrived && mayGoOn;
  if (isQuiet && isOver && !facts.offline && !facts.failure)
    return atRest(input, {
      version: facts.running,
      at: timeTextAfter(now),
      admission: attempt.admission ?? stored?.settled?.admission,
    });
  if (attempt.startedAt) return underWay(input, confirmRenewal(input, attempt), mayGoOn);
  // The slot is given back only once the admission is gone, because until then an older view could still use it.
  const isAdmitted = attempt.admission !== undefined && attempt.admission === input.admission?.id;
  if (isQuiet && !mayGoOn && !isAdmitted) return atRest(input, settledOf(input));
  return beforeStart(input, attempt, mayGoOn);
}

export function isDue({ wanted, facts, changes = {} }: Pick<HandshakeInput, 'wanted' | 'facts' | 'changes'>): boolean {
  const isBehind = isOlder(facts.running, wanted) || (facts.running === wanted && facts.replacesNodes === true);
  return isBehind || Object.keys(changes).length > 0;
}

/** An attempt's settings come after its last hop. One that has been written is still declared, and is no longer a change. */
function hasWrittenSettings({ facts, changes = {}, declared = {} }: HandshakeInput, attempt: Attempt): boolean {
  const hasHopped = isOlder(attempt.from, attempt.to) && !isOlder(facts.running, attempt.to);
  const isWritten = ([key, digest]: [string, string]): boolean => !(key in changes) && (declared[key] ?? '') === digest;
  return hasHopped && Object.entries(attempt.changes ?? {}).some(isWritten);
}

/**
 * The changes that an attempt may make: those that it was decided for. A later edit waits for an attempt of its own,
 * unless this one's settings have left the cluster failing, when it may be the correction.
 */
export function coveredChanges(
  changes: Changes = {},
  attempt: Attempt | undefined,
  { failure }: ClusterFacts,
): Changes {
  const isWritten =
    attempt?.startedAt !== undefined && (attempt.hasWrittenSettings ?? !isOlder(attempt.from, attempt.to));
  const mayCorrect = failure !== undefined && isWritten && attempt.changes !== undefined;
  return Object.fromEntries(
    Object.entries(changes).filter(([key, digest]) => mayCorrect || attempt?.changes?.[key] === digest),
  );
}

export function covers(allowed: Changes | undefined, changes: Changes = {}): boolean {
  return Object.entries(changes).every(([key, digest]) => allowed?.[key] === digest);
}

/** The admission, if it allows a start towards this version now. */
function validAdmission({ admission, rollout, stored, now }: HandshakeInput, version: string): Admission | undefined {
  if (!admission || admission.rolloutUID !== rollout?.uid || admission.version !== version) return undefined;
  if (admission.startBy !== undefined && now >= Date.parse(admission.startBy)) return undefined;
  return admission.id === stored?.settled?.admission ? undefined : admission;
}

type Obstacle = Cause & { state: 'Offline' | 'Held' };

function held(reason: string, message: string): Obstacle {
  return { state: 'Held', reason, message };
}

/** What keeps a due cluster from starting, other than the lack of an admission. */
function obstacle(input: HandshakeInput): Obstacle | undefined {
  return disabled(input) ?? clusterObstacle(input.facts) ?? rolloutObstacle(input) ?? shutWindow(input);
}

function disabled({ isEnabled, facts, wanted }: HandshakeInput): Obstacle | undefined {
  const message = `The cluster runs ${facts.running}. Set spec.upgrade.enabled to true to move it to ${wanted}.`;
  return isEnabled ? undefined : held('UpgradeDisabled', message);
}

function clusterObstacle(facts: ClusterFacts): Obstacle | undefined {
  if (facts.offline) return { state: 'Offline', ...facts.offline };
  // A refused request is kept and counts as a failure. Withdrawing it would clear the refusal, and it would be made again.
  const cause = facts.blocker ?? (facts.isRequested ? undefined : facts.failure);
  return cause && held(cause.reason, cause.message);
}

function rolloutObstacle({ rollout }: HandshakeInput): Obstacle | undefined {
  if (rollout?.left)
    return held(
      'LeavingRollout',
      `The cluster no longer names FleetRollout ${rollout.name}, and upgrades without it from ${timeText(rollout.left.until)}, after --destroy-delay. If that is a mistake, put spec.upgrade.rollout back.`,
    );
  if (!rollout || rollout.uid) return undefined;
  return held(
    'RolloutNotFound',
    `FleetRollout ${rollout.name} does not exist, so no upgrade starts. Create it, or correct spec.upgrade.rollout.`,
  );
}

function shutWindow({ window, rollout }: HandshakeInput): Obstacle | undefined {
  if (window.isOpen) return undefined;
  if (window.cause) return held(window.cause.reason, window.cause.message);
  const next = window.changesAt === undefined ? '' : ` The next opens at ${timeText(window.changesAt)}.`;
  return held(
    'WindowClosed',
    `No window of spec.upgrade.windows is open.${next}${rollout ? " Its rollout's windows must be open too." : ''}`,
  );
}

/**
 * Is asked in the first turn in which an attempt may not go on. By then the method may be taking its request back, and
 * what it reports may be an effect of that, so the cluster is named only when every permission still holds.
 */
function causeOfStop(input: HandshakeInput, attempt: Attempt): Cause {
  if (attempt.startedAt) return disabled(input) ?? NO_LONGER_ALLOWED;
  const ofCluster = isPermitted(input, attempt) ? clusterObstacle(input.facts) : undefined;
  return disabled(input) ?? rolloutObstacle(input) ?? shutWindow(input) ?? ofCluster ?? NO_LONGER_ALLOWED;
}

function mayStart(input: HandshakeInput, attempt: Attempt): boolean {
  return !obstacle(input) && isPermitted(input, attempt);
}

/** Whether the attempt is for the release that is wanted, and has the admission that it needs. */
function isPermitted(input: HandshakeInput, attempt: Attempt): boolean {
  if (attempt.to !== input.wanted || !covers(attempt.changes, input.changes)) return false;
  if (!input.rollout) return attempt.admission === undefined;
  return attempt.admission !== undefined && validAdmission(input, attempt.to)?.id === attempt.admission;
}

/** An upgrade that has begun outlasts its window and its admission, but not a version that is taken back. */
function mayContinue(input: HandshakeInput, attempt: Attempt): boolean {
  const { wanted, isEnabled, facts } = input;
  return isEnabled && !isOlder(wanted, attempt.to) && !facts.isSuperseded && !isOvertaken(input, attempt);
}

/**
 * Past its deadline a member needs a new admission for a further hop. If a later version is wanted by then, it asks for
 * that one: a failure of the old version would otherwise halt the rollout for good, although nobody wants that version.
 */
function isOvertaken({ wanted, rollout, facts, now }: HandshakeInput, { to, deadline }: Attempt): boolean {
  const isBetweenHops = isOlder(facts.running, to) && !facts.isMoving;
  return rollout !== undefined && isBetweenHops && now >= Date.parse(deadline) && isOlder(to, wanted);
}

function settledOf({ stored, facts, now }: HandshakeInput): UpgradeStatus['settled'] {
  const settled = stored?.settled;
  return settled?.version === facts.running ? settled : { ...settled, version: facts.running, at: timeTextAfter(now) };
}

function newAttempt({ facts, now, timeoutMs }: HandshakeInput, to: string, admission: string | undefined): Attempt {
  return { from: facts.running, to, admission, requestedAt: timeText(now), deadline: timeTextAfter(now + timeoutMs) };
}

function atRest(input: HandshakeInput, settled: UpgradeStatus['settled']): Handshake {
  const { wanted, rollout, window, stored, changes = {} } = input;
  if (!isDue(input)) return { action: 'stop', status: statusOf(input, 'Current', { settled }) };
  const hold = obstacle(input);
  const recheckAt = rollout?.left?.until ?? window.changesAt;
  if (hold) return { action: 'stop', status: statusOf(input, hold.state, { settled }, hold), recheckAt };
  // An attempt that has just ended is stored as ended first, so that its admission cannot serve the next one.
  const admission =
    stored?.attempt || !covers(input.admission?.changes, changes) ? undefined : validAdmission(input, wanted);
  if (rollout && !admission)
    return {
      action: stored?.attempt && input.admission ? 'record' : 'stop',
      status: statusOf(input, 'Waiting', { settled }, waitingFor(rollout.name, wanted)),
      recheckAt,
    };
  const attempt = { ...newAttempt(input, wanted, admission?.id), ...(Object.keys(changes).length > 0 && { changes }) };
  return { action: 'record', status: statusOf(input, 'Requested', { settled, attempt }) };
}

function waitingFor(rollout: string, version: string): Cause {
  return {
    reason: 'AwaitingAdmission',
    message: withRemedy(
      `FleetRollout ${rollout} has not admitted the upgrade to ${version} yet.`,
      `fleetwright rollout status ${rollout}`,
    ),
  };
}

/** Someone else moved the cluster, or a restore lost our status. It takes a slot, and no further hop is asked for. */
function unplanned(input: HandshakeInput): Handshake {
  const { facts, stored, now } = input;
  const startedAt = facts.isMoving ? timeText(now) : undefined;
  const attempt = { ...newAttempt(input, facts.running, undefined), startedAt };
  const status = statusOf(input, startedAt ? 'Upgrading' : 'Requested', { settled: stored?.settled, attempt });
  return { action: 'record', status };
}

function beforeStart(input: HandshakeInput, attempt: Attempt, mayGoOn: boolean): Handshake {
  const { stored, facts, window, admission, now } = input;
  const kept = { settled: stored?.settled, attempt };
  const deadline = Date.parse(attempt.deadline);
  const hold = obstacle(input);
  // Past its deadline the attempt has no slot, so its request must not start any more.
  if (now >= deadline) {
    if (!facts.isRequested && !facts.needsCleanup && !input.rollout) return atRest(input, settledOf(input));
    return { action: 'stop', status: statusOf(input, 'TimedOut', kept, timedOut(attempt, hold)) };
  }
  const times = [deadline, window.changesAt, admission?.startBy ? Date.parse(admission.startBy) : undefined];
  const recheckAt = Math.min(...times.filter((time): time is number => time !== undefined && time > now));
  const state = facts.failure ? 'Failing' : 'Requested';
  if (mayGoOn) return { action: 'proceed', status: statusOf(input, state, kept, facts.failure), recheckAt };
  const cause = hold ?? {
    reason: 'UpgradeWithdrawn',
    message: `The upgrade to ${attempt.to} may no longer start, and is being withdrawn.`,
  };
  return { action: 'stop', status: statusOf(input, hold?.state ?? 'Requested', kept, cause), recheckAt };
}

/** A new deadline is dropped again if its admission was withdrawn while the deadline was being stored. */
function confirmRenewal(input: HandshakeInput, attempt: Attempt): Attempt {
  const isRenewal = input.stored?.state === 'Requested' && input.stored.attempt?.startedAt !== undefined;
  const isLost = isRenewal && validAdmission(input, attempt.to)?.id !== attempt.admission;
  return isLost ? { ...attempt, deadline: timeText(input.now) } : attempt;
}

function underWay(input: HandshakeInput, attempt: Attempt, mayGoOn: boolean): Handshake {
  const { stored, facts, rollout, now } = input;
  const settled = stored?.settled;
  const hasHopsLeft = isOlder(facts.running, attempt.to);
  const blocker = hasHopsLeft && !facts.isMoving ? facts.blocker : undefined;
  const cause = facts.offline ?? facts.failure ?? blocker;
  const isClear = !facts.offline && !(hasHopsLeft && !facts.isMoving && cause);
  const isOurs = attempt.to !== attempt.from || attempt.admission !== undefined || !rollout;
  const action = !mayGoOn || !isOurs ? 'stop' : isClear ? 'proceed' : 'hold';
  const deadline = Date.parse(attempt.deadline);
  if (now < deadline) {
    const status = statusOf(input, facts.failure ? 'Failing' : 'Upgrading', { settled, attempt }, cause);
    return { action, status, recheckAt: deadline };
  }
  const admission = validAdmission(input, attempt.to);
  if (admission && admission.id !== attempt.admission) {
    const renewed = { ...attempt, admission: admission.id, deadline: timeTextAfter(now + input.timeoutMs) };
    return { action: 'record', status: statusOf(input, 'Requested', { settled, attempt: renewed }) };
  }
  // Past its deadline a member has no slot, so it needs a new admission for a further hop.
  const needsSlot = rollout !== undefined && action === 'proceed' && hasHopsLeft;
  const status =
    needsSlot && !facts.isMoving && !facts.isRequested
      ? statusOf(input, 'Waiting', { settled, attempt }, waitingFor(rollout.name, attempt.to))
      : statusOf(input, 'TimedOut', { settled, attempt }, timedOut(attempt, cause));
  return { action: needsSlot ? 'hold' : action, status, recheckAt: rollout?.left?.until };
}

function timedOut({ to, deadline }: Attempt, cause: Cause | undefined): Cause {
  const message = `The upgrade to ${to} was not done by ${deadline}. ${cause?.message ?? 'It is still watched.'}`;
  return { reason: 'UpgradeTimedOut', message };
}

function statusOf(
  { wanted, rollout, stored, now }: HandshakeInput,
  state: UpgradeState,
  records: Pick<UpgradeStatus, 'settled' | 'attempt'>,
  cause?: Cause,
): UpgradeStatus {
  const since = stored?.state === state ? stored.since : timeText(now);
  return {
    state,
    since,
    target: wanted,
    rollout: rollout?.name,
    leftRolloutAt: rollout?.left?.at,
    reason: cause?.reason,
    message: cause?.message,
    ...records,
  };
}
