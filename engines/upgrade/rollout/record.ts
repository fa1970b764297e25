import { annotation } from '../../../crds/base/object.ts';
import { APPROVAL_PREFIX, PAUSED, SKIP } from '../../../crds/fleet-rollout/kind.ts';
import type { FleetRollout } from '../../../crds/fleet-rollout/kind.ts';
import type { Failure, RolloutRecord } from '../../../crds/fleet-rollout/status.ts';
import { timeText } from '../../calendar/index.ts';
import { truncate } from '../../json/messages.ts';
import { isOlder } from '../../lifecycle/model/versions.ts';
import type { Member } from './member.ts';
import type { Standing } from './standing.ts';

/** What must outlive a member, its status and the FleetRollout itself: failures, the pause and the approvals. */

export const EMPTY_RECORD: RolloutRecord = { failures: [], decisions: [] };
/** The record is one annotation, which may have 256 KiB. With more failures than this, nothing starts. */
export const MAX_FAILURES = 500;
const MAX_DECISION_LENGTH = 2048;

type Decisions = RolloutRecord['decisions'];

/**
 * The pause and the approvals that are in force. Only `false` ends a pause, because a replaced object loses its
 * annotations. A missing approval has been revoked, unless it was given on an earlier FleetRollout of this name.
 */
export function decisionsOf(rollout: FleetRollout, recorded: Decisions): Decisions {
  const { uid = '' } = rollout.metadata;
  return [PAUSED, ...rollout.spec.waves.map(({ name }) => APPROVAL_PREFIX + name)].flatMap((key) => {
    const value = annotation(rollout, key);
    if (value === undefined) return recorded.filter((old) => old.key === key && (key === PAUSED || old.uid !== uid));
    return key === PAUSED && value === 'false' ? [] : [{ key, value, uid }];
  });
}

export function isPaused({ decisions }: RolloutRecord): boolean {
  return decisions.some(({ key }) => key === PAUSED);
}

export function approvedReleases({ decisions }: RolloutRecord, wave: string): string[] {
  return listIn(decisions.find(({ key }) => key === APPROVAL_PREFIX + wave)?.value);
}

/** How the rollout's SKIP annotation names one failure. It does not cover a later failure of the same cluster. */
export function failureId({ cluster, since }: Failure): string {
  return `${cluster}@${since}`;
}

export function skippedFailures(rollout: FleetRollout): string[] {
  return listIn(annotation(rollout, SKIP));
}

export function listIn(value = ''): string[] {
  return value.split(/[\s,]+/).filter(Boolean);
}

/** The recorded failures that have neither healed nor been skipped, and the new ones. */
export function failuresOf(rollout: FleetRollout, recorded: Failure[], standings: Standing[], now: number): Failure[] {
  const failures = new Map(stillOpen(rollout, recorded, standings).map((failure) => [keyOf(failure), failure]));
  for (const { member, wave, state, cause } of standings) {
    if (state !== 'failed' || wave === undefined) continue;
    const { name: cluster, clusterUID } = member;
    const { attempt, failed } = member.upgrade ?? {};
    const found = { cluster, wave, version: failed?.version ?? (attempt ? targetOf(member) : (member.running ?? '')) };
    if (failures.has(keyOf(found))) continue;
    failures.set(keyOf(found), {
      ...found,
      clusterUID,
      reason: truncate(cause?.reason ?? '', 64),
      since: timeText(now),
    });
  }
  return [...failures.values()];
}

function keyOf({ cluster, wave, version }: Pick<Failure, 'cluster' | 'wave' | 'version'>): string {
  return `${cluster} ${wave} ${version}`;
}

/** An attempt that has no admission was found under way, and does not know where it leads. */
function targetOf({ upgrade, wanted }: Member): string {
  return upgrade?.attempt?.admission === undefined ? wanted : upgrade.attempt.to;
}

function stillOpen(rollout: FleetRollout, recorded: Failure[], standings: Standing[]): Failure[] {
  if (recorded.length === 0) return recorded;
  const skipped = skippedFailures(rollout);
  const names = new Set(recorded.map(({ cluster }) => cluster));
  const byName = new Map(standings.filter(({ member }) => names.has(member.name)).map((one) => [one.member.name, one]));
  // A version that was taken back may be asked for again, so its failures are kept until the fleet has passed it.
  const isPassed = (version: string): boolean =>
    standings.length > 0 &&
    standings.every(({ member: { running, isDue, isUnobserved, wanted } }) =>
      running === undefined ? !isUnobserved : !isOlder(running, version) && !(isDue && wanted === version),
    );
  const passed = [...new Set(recorded.map(({ version }) => version))].filter(isPassed);
  return recorded.filter((failure) => {
    const standing = byName.get(failure.cluster);
    if (standing?.state === 'failed') return true;
    const isSettled = standing !== undefined && (standing.member.isSkipped || hasHealed(standing.member, failure));
    return !isSettled && !passed.includes(failure.version) && !skipped.includes(failureId(failure));
  });
}

/** Only the same cluster, seen healthy on that version or on its way there, heals a failure. */
function hasHealed(member: Member, { clusterUID, version }: Failure): boolean {
  const { health, hasReported, running, upgrade } = member;
  if (health.state !== 'healthy' || !hasReported || (clusterUID ?? member.clusterUID) !== member.clusterUID)
    return false;
  // After a lost status, an upgrade that had timed out looks like a new one that has no admission.
  if (upgrade?.attempt && upgrade.attempt.admission === undefined) return false;
  return running === version || targetOf(member) === version;
}

/** The record as it is stored. The failures that count now are the last to be cut. */
export function boundedRecord(
  { failures, decisions }: RolloutRecord,
  counts: (failure: Failure) => boolean,
): RolloutRecord {
  const kept = failures.length > MAX_FAILURES ? failures.toSorted((a, b) => +counts(b) - +counts(a)) : failures;
  const wholeNames = (value: string): string => value.slice(0, MAX_DECISION_LENGTH).replace(/[^\s,]*$/, '');
  return {
    failures: kept.slice(0, MAX_FAILURES),
    decisions: decisions.map((one) =>
      one.value.length > MAX_DECISION_LENGTH ? { ...one, value: wholeNames(one.value) } : one,
    ),
  };
}
