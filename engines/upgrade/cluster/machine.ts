import { splitRemedy, stall, wait } from '../../../crds/base/result.ts';
import { parseDuration } from '../../../crds/base/units.ts';
import type { UpgradeStatus } from '../../../crds/cluster-lifecycle/upgrade.ts';
import { rolloutPresenceType } from '../../../crds/fleet-rollout/type.ts';
import { shortList, truncateMessage } from '../../json/messages.ts';
import { listed } from '../../lifecycle/chain/harm/brake-messages.ts';
import { declaredSettings, settingsIn } from '../../lifecycle/chain/harm/harms.ts';
import { whileCreatesHeld } from '../../lifecycle/chain/history.ts';
import { ifServed } from '../../lifecycle/chain/reader.ts';
import type { HubReader } from '../../lifecycle/chain/reader.ts';
import { soonest } from '../../lifecycle/model/blocker.ts';
import type { AnyBlocker } from '../../lifecycle/model/blocker.ts';
import { isDestructive } from '../../lifecycle/model/harm/rules.ts';
import type { UpgradeResult } from '../../lifecycle/model/step.ts';
import { isUpgradeEnabled } from '../../lifecycle/model/upgrade.ts';
import type { DecideUpgrade } from '../../lifecycle/model/upgrade.ts';
import { isOlder } from '../../lifecycle/model/versions.ts';
import { readingWorksOnce } from '../works/read.ts';
import { withReading } from './checks/stage.ts';
import { withTolerance } from './failures.ts';
import { forecast } from './forecast.ts';
import { DEFAULT_HOP_TIMEOUT_MS, coveredChanges, formerRollout, handshake } from './handshake.ts';
import type { Handshake } from './handshake.ts';
import { lookAhead } from './look-ahead.ts';
import type { Assessment, Method, UpgradeSettings } from './method.ts';
import { recentAttempts } from './outcomes.ts';
import { ownWindow, windowWarnings } from './own-window.ts';
import { phaseOf } from './phases.ts';
import { findRoute } from './route.ts';
import type { Situation } from './route.ts';
import { stages } from './stages.ts';

/** A rollout lists examples of its members' troubles, and has to keep its own status small. */
const MAX_MESSAGE_LENGTH = 2048;
/** How long a cluster may take to begin before status says that it has not. */
const BEGIN_MS = 10_000;
const HANDSHAKE_STALLS = ['RolloutNotFound', 'UpgradeTimedOut', 'WindowTooShort'];

/** One turn of one cluster's upgrade: observe, find the route, ask the handshake, and have the method carry out the phase. */
export function upgradeDecider(
  methods: readonly Method[],
  reader: HubReader,
  settings: UpgradeSettings,
): DecideUpgrade {
  return async (observed, cluster, hindrance) => {
    const hub = readingWorksOnce(reader);
    const sighting =
      observed.root && (await methods.find((one) => one.serves(cluster, observed))?.observe(hub, cluster, observed));
    if (!sighting) return undefined;
    const { location, noAccess } = sighting;
    const isEnabled = isUpgradeEnabled(cluster);
    const found = await findRoute(cluster, location, isEnabled && !noAccess, settings.updateGraph);
    const route = { ...found, isEnabled };
    const name = cluster.upgrade?.rollout;
    const stored = name === undefined ? undefined : await ifServed(hub, hub.get(rolloutPresenceType, { name }));
    const rollout =
      name === undefined
        ? formerRollout(cluster.resource.status?.upgrade, observed.destroyDelayMs ?? 0, observed.now)
        : { name, uid: stored?.metadata.uid };
    let assessment = withTolerance(sighting.assess(route), cluster.resource.status?.upgrade?.attempt);
    for (const { stage } of stages) assessment = await stage(assessment, { hub, settings, cluster, observed, route });
    assessment = sighting.conclude?.(assessment, route) ?? assessment;
    const changes = { ...settingsIn(observed.harms), ...assessment.settings?.changes };
    const situation = { cluster, observed, route, rollout, changes };
    // On a hub that is being restored, the record of an upgrade that is under way may only be late.
    const held = hindrance ?? whileCreatesHeld(cluster, observed, 'no upgrade starts');
    const result = observed.isForecast ? forecast(situation, assessment) : turn(situation, assessment, held);
    const warnings = [...(noAccess && !result.blocker ? [noAccess.message] : []), ...(assessment.warnings ?? [])];
    warnings.push(...windowWarnings(cluster, rollout !== undefined));
    return { ...result, blocker: result.blocker ?? notEnabled(situation), warnings };
  };
}

function turn(
  situation: Situation,
  assessment: Assessment,
  hindrance: AnyBlocker | undefined,
): Omit<UpgradeResult, 'warnings'> {
  const { cluster, observed, route, rollout, changes } = situation;
  const { now } = observed;
  const { upgrade: stored, admission } = cluster.resource.status ?? {};
  const blocker = hindrance ? soonest(hindrance, assessment.facts.blocker?.recheckAfterMs) : assessment.facts.blocker;
  const facts = { ...assessment.facts, blocker };
  const window = ownWindow(situation);
  const declared =
    (rollout ?? stored?.attempt?.changes)
      ? { ...declaredSettings(cluster, observed), ...assessment.settings?.declared, ...changes }
      : {};
  const decided = handshake({
    wanted: cluster.version,
    changes,
    declared,
    rollout,
    isEnabled: route.isEnabled,
    stored,
    admission,
    facts,
    window,
    timeoutMs: parseDuration(cluster.upgrade?.timeout ?? '') ?? Math.max(route.hops.length, 1) * DEFAULT_HOP_TIMEOUT_MS,
    now,
  });
  const { attempt } = decided.status;
  // Once upgrades are off, the method removes its objects. It would make them again for an attempt that status still
  // has, so the end of the attempt is stored before anything else is done.
  const hasEnded = stored?.attempt !== undefined && !attempt;
  const action = hasEnded && !route.isEnabled ? 'record' : decided.action;
  const phase = action === 'record' ? undefined : phaseOf(action, attempt, facts, route.hops[0]);
  const move = phase ? assessment.carryOut(phase) : {};
  const known = [facts.offline, facts.failure, facts.blocker].find((cause) => cause?.reason === decided.status.reason);
  const found = causeOf(decided.status, known, move.awaited);
  const whole = phase?.name === 'withdraw' ? withWithdrawal(found, move.awaited) : found;
  const beginning = phase?.name === 'follow' ? whileBeginning(stored, decided.status, whole, now) : undefined;
  const cause = beginning ?? withPausedPools(whole, assessment.status.pausedPools);
  const status: UpgradeStatus = {
    ...decided.status,
    ...assessment.status,
    ...releaseStatus(situation, declared),
    ...lookAhead(situation, assessment.status.gates),
    reason: cause?.reason,
    message: cause && truncateMessage(cause.message, MAX_MESSAGE_LENGTH),
    path: route.hops.length > 0 ? route.hops : undefined,
    hop: route.heading,
    ...(beginning && { hop: undefined, risks: stored?.risks }),
  };
  status.recent = recentAttempts({ stored, next: status, admission, facts, stoppedBy: decided.stoppedBy, now });
  const isOff = cause?.reason === 'UpgradeDisabled' && !attempt && action !== 'record';
  const settings = move.takesSettings ? coveredChanges(changes, attempt, facts) : {};
  const hasSettings = Object.keys(settings).length > 0;
  const read = withReading(assessment, situation, status);
  return {
    running: route.running,
    status: cluster.upgrade || rollout || route.isEnabled || status.usesManifestWorks ? read.status : undefined,
    action: move.action,
    recheckAt: read.recheckAt,
    isUndoing: phase?.name === 'withdraw' || phase?.name === 'cleanUp',
    release: hasSettings ? { ...move.release, settings } : move.release,
    needsFinalizer: assessment.needsFinalizer === true || move.pausesPools === true || status.pausedPools !== undefined,
    blocker: isOff ? undefined : timed(cause, { ...decided, action }, now),
    failure: facts.failure ?? assessment.toleratedFailure,
    checks: read.checks,
  };
}

/** What a rollout compares between its members, to know that a canary has proved the same release. */
function releaseStatus(
  { rollout, changes }: Situation,
  declared: Record<string, string>,
): Pick<UpgradeStatus, 'settings' | 'changes'> {
  const settings = Object.entries(declared).filter(([, digest]) => digest !== '');
  const keys = Object.keys(changes).sort();
  return {
    // An empty map tells the rollout that there are none. A status from release 0.2.0 has no map, and proves no setting.
    settings: rollout && Object.fromEntries(settings),
    changes: keys.length > 0 ? keys : undefined,
  };
}

/** A cluster that will never get what its spec asks for is not Ready, unless the spec itself says that upgrades are off. */
function notEnabled({ cluster, observed, route: { running, isEnabled } }: Situation): AnyBlocker | undefined {
  const disruptions = observed.harms.filter((harm) => !isDestructive(harm));
  const isBehind = isOlder(running, cluster.version);
  if (isEnabled || cluster.upgrade?.enabled === false || (!isBehind && disruptions.length === 0)) return undefined;
  const finding = isBehind
    ? `The cluster runs ${running} and spec.version is ${cluster.version}`
    : `A change that may replace or reboot nodes is made only as an upgrade (${listed(disruptions)})`;
  return stall(
    'UpgradeDisabled',
    `${finding}, but upgrades are not enabled. To go ahead, set spec.upgrade.enabled to true, or name a rollout. To leave the cluster as it is, set it to false.`,
  );
}

/** What holds the cluster, from the handshake if it names a cause, and otherwise from the method. */
function causeOf(
  { state, reason, message = '', attempt, target }: UpgradeStatus,
  known: AnyBlocker | undefined,
  awaited: AnyBlocker | undefined,
): AnyBlocker | undefined {
  if (known) return known;
  if (state === 'TimedOut' && awaited) {
    const { explanation, command } = splitRemedy(awaited.message);
    return stall('UpgradeTimedOut', `${splitRemedy(message).explanation} ${explanation}`, command);
  }
  if (reason) return { do: HANDSHAKE_STALLS.includes(reason) ? 'stall' : 'wait', reason, message };
  if (awaited || state === 'Current') return awaited;
  return state === 'Requested'
    ? wait('Upgrading', `The upgrade to ${attempt?.to ?? target} is about to start.`)
    : wait('Upgrading', 'The cluster is upgrading.');
}

/**
 * A request follows the status that says that the upgrade is about to start. That status stands for a little while, and so
 * saves a write, because the request is news only if the cluster refuses it or is slow to begin.
 */
function whileBeginning(
  stored: UpgradeStatus | undefined,
  next: UpgradeStatus,
  cause: AnyBlocker | undefined,
  now: number,
): AnyBlocker | undefined {
  if (stored?.state !== 'Requested' || next.state !== 'Requested' || stored.hop !== undefined) return undefined;
  const leftMs = Date.parse(stored.since) + BEGIN_MS - now;
  if (leftMs <= 0 || stored.reason !== 'Upgrading' || cause?.reason !== 'Upgrading') return undefined;
  return soonest({ ...cause, message: stored.message ?? '' }, leftMs);
}

/** A request cannot always be withdrawn at once, so status says both why it is unwanted and what has become of it. */
function withWithdrawal(cause: AnyBlocker | undefined, awaited: AnyBlocker | undefined): AnyBlocker | undefined {
  if (!cause || !awaited || cause === awaited) return cause;
  const message = cause.reason === 'UpgradeTimedOut' ? cause.message : `${awaited.message} ${cause.message}`;
  return soonest({ ...cause, message }, awaited.recheckAfterMs);
}

/** Whatever else holds the cluster, nobody should have to find out by themselves that its workers are paused. */
function withPausedPools(cause: AnyBlocker | undefined, pools: string[] = []): AnyBlocker | undefined {
  if (!cause || pools.length === 0) return cause;
  return { ...cause, message: `This upgrade has paused MachineConfigPool ${shortList(pools)}. ${cause.message}` };
}

function timed(cause: AnyBlocker | undefined, { action, recheckAt }: Handshake, now: number): AnyBlocker | undefined {
  // Our own status write queues nothing, and the next step may be taken only once that status is stored.
  if (action === 'record') return { ...(cause ?? wait('Upgrading', 'The upgrade has ended.')), recheckAfterMs: 1 };
  const delay = Math.min(cause?.recheckAfterMs ?? Infinity, (recheckAt ?? Infinity) - now);
  return cause && { ...cause, recheckAfterMs: Number.isFinite(delay) ? Math.max(delay, 1) : undefined };
}
