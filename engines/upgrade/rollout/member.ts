import { findCondition } from '../../../crds/base/conditions.ts';
import type { Condition } from '../../../crds/base/conditions.ts';
import { annotation, isTerminating } from '../../../crds/base/object.ts';
import type { Window } from '../../../crds/base/windows.ts';
import type { ClusterLifecycle } from '../../../crds/cluster-lifecycle/kind.ts';
import type { PrecacheGrant } from '../../../crds/cluster-lifecycle/upgrade-precache.ts';
import type { Admission, UpgradeSpec, UpgradeStatus } from '../../../crds/cluster-lifecycle/upgrade.ts';
import { RETRY, SKIP } from '../../../crds/fleet-rollout/kind.ts';
import { BUILT } from '../../lifecycle/model/annotations.ts';
import { mergeShared } from '../../lifecycle/model/layers.ts';
import type { ProfileLookup } from '../../lifecycle/model/layers.ts';
import { isOlder } from '../../lifecycle/model/versions.ts';
import { goalOf } from '../cluster/handshake.ts';
import type { Cause } from '../cluster/handshake.ts';
import { releaseOf } from './release.ts';
import type { Release } from './release.ts';
import { memberSoakOf } from './soak.ts';
import type { MemberSoak } from './soak.ts';

/** What a cluster's merged layers say. A rollout merges them itself, so that it can tell when a status is out of date. */
export interface Declared {
  version: string;
  rollout: string | undefined;
  /** What a wave's selector sees: the resource's own labels over its merged `spec.labels`. */
  labels: Readonly<Record<string, string>>;
  windows: readonly Window[] | undefined;
  /** The merged `spec.upgrade`. */
  spec: UpgradeSpec | undefined;
  isSuspended: boolean;
}

export function declaredOf(resource: ClusterLifecycle, profileNamed: ProfileLookup): Declared {
  const { version, upgrade, labels, isSuspended } = mergeShared(resource, profileNamed);
  return {
    version,
    rollout: upgrade?.rollout || undefined,
    labels: { ...labels, ...resource.metadata.labels },
    windows: upgrade?.windows?.length ? upgrade.windows : undefined,
    spec: upgrade,
    isSuspended,
  };
}

export interface Health {
  /** `doubtful`: it has a fault that has not yet lasted long enough to count. */
  state: 'healthy' | 'doubtful' | 'degraded' | 'unreachable' | 'hibernating';
  /** When the Healthy condition last changed, by the clock of the member's own operator. */
  since: number;
  cause?: Cause | undefined;
}

/** All that a rollout knows of one cluster. It depends on neither the time nor the waves, so it can be cached. */
export interface Member extends Pick<Declared, 'labels' | 'windows' | 'spec' | 'isSuspended'> {
  name: string;
  uid: string | undefined;
  resourceVersion: string;
  /** Tells this cluster from one that is built later under the same name. */
  clusterUID: string | undefined;
  provider: string;
  /** It no longer names the rollout, or is being destroyed, and only has one of its admissions. */
  hasLeft: boolean;
  wanted: string;
  /** Undefined until the cluster is built. */
  running: string | undefined;
  /** Where its path begins. In mid-upgrade this is the last hop that the control plane completed. */
  reached: string | undefined;
  /** What an admission must name. */
  release: Release;
  isDue: boolean;
  /** No operator has written its status, because it is new or its status was lost. */
  isUnobserved: boolean;
  /** Its `status.upgrade` is about the version and the rollout that it has now. */
  hasReported: boolean;
  isSkipped: boolean;
  /** It has begun and timed out, and a person has asked for a new deadline. */
  wantsRetry: boolean;
  /** Its chain is stalled, so its `status.upgrade` may be out of date. */
  stall: Cause | undefined;
  health: Health;
  /** Undefined unless it is current. */
  soak: MemberSoak | undefined;
  upgrade: UpgradeStatus | undefined;
  admission: Admission | undefined;
  /** It has an admission whose upgrade has not begun. */
  isAdmitted: boolean;
  precacheGrant: PrecacheGrant | undefined;
  deadline: number;
  settledAt: number;
}

/** With these reasons, the member's operator has yet to see that it belongs to an existing rollout. */
const OUTSIDE_ROLLOUT = ['RolloutNotFound', 'LeavingRollout'];
/** These stalls do not keep a member from upgrading. A destructive change that is held holds only itself. */
const HARMLESS_STALLS = [...OUTSIDE_ROLLOUT, 'DestroyNeedsApproval', 'DeletionProtected'];

/** The part of a member that no profile can change, so that an edit of one need not work it out again for a whole fleet. */
export type Reported = Pick<Member, 'stall' | 'health' | 'soak' | 'deadline' | 'settledAt'>;

/** `failedCheck` is why the rollout's own `healthy` does not hold for the cluster. */
export function reportedOf(resource: ClusterLifecycle, failedCheck?: Cause): Reported {
  const { metadata, status } = resource;
  const { upgrade } = status ?? {};
  const stalled = findCondition(resource, 'Stalled');
  const isStalled = stalled?.status === 'True' && stalled.observedGeneration === metadata.generation;
  const health = healthOf(findCondition(resource, 'Healthy'), failedCheck);
  return {
    stall: isStalled && !HARMLESS_STALLS.includes(stalled.reason) ? stalled : undefined,
    health,
    soak:
      upgrade?.state === 'Current'
        ? memberSoakOf({ ...status, upgrade }, health.state === 'healthy' ? health.since : undefined)
        : undefined,
    deadline: upgrade?.attempt ? Date.parse(upgrade.attempt.deadline) : 0,
    settledAt: upgrade?.settled ? Date.parse(upgrade.settled.at) : Infinity,
  };
}

export function memberOf(
  resource: ClusterLifecycle,
  declared: Declared,
  rollout: string,
  reported = reportedOf(resource),
  isBehind = isOlder,
): Member {
  const { metadata, spec, status } = resource;
  const { upgrade, admission, engine: provider = '' } = status ?? {};
  const { attempt, settled, reason = '' } = upgrade ?? {};
  const wanted = declared.version;
  const running = settled?.version ?? attempt?.from ?? status?.version;
  const hasBegun = attempt?.startedAt !== undefined;
  const hasLeft = declared.rollout !== rollout || spec.state === 'absent' || isTerminating(resource);
  const hasTimedOut = upgrade?.state === 'TimedOut';
  const isRetried = hasTimedOut && annotation(resource, RETRY) === attempt?.deadline;
  // The admission of a request that timed out counts as used. Withdrawing it would clear the failure without a retry.
  const hasLapsed = hasTimedOut && attempt?.to === wanted && !isRetried && !hasLeft;
  const isUsed =
    admission?.id === settled?.admission || ((hasBegun || hasLapsed) && admission?.id === attempt.admission);
  const hasReported = upgrade?.target === wanted && upgrade.rollout === rollout && !OUTSIDE_ROLLOUT.includes(reason);
  const isReportedDue = attempt !== undefined || (upgrade?.target === wanted && upgrade.state !== 'Current');
  const isDue = isReportedDue || (running !== undefined && isBehind(running, wanted));
  return {
    name: metadata.name,
    uid: metadata.uid,
    resourceVersion: metadata.resourceVersion ?? '',
    clusterUID: annotation(resource, BUILT),
    provider,
    labels: declared.labels,
    windows: declared.windows,
    spec: declared.spec,
    hasLeft,
    wanted,
    running,
    reached: attempt ? (status?.version ?? running) : running,
    release: releaseOf(goalOf(wanted, upgrade), changesOf(upgrade), provider, hasBegun),
    isDue,
    isUnobserved: !upgrade && !status?.conditions,
    hasReported,
    isSuspended: declared.isSuspended,
    isSkipped: annotation(resource, SKIP) === wanted,
    wantsRetry: hasBegun && isRetried,
    stall: reported.stall,
    health: reported.health,
    soak: hasReported && !isDue ? reported.soak : undefined,
    upgrade,
    admission,
    isAdmitted: admission !== undefined && !isUsed,
    precacheGrant: status?.precacheGrant,
    deadline: reported.deadline,
    settledAt: reported.settledAt,
  };
}

/** An upgrade that has begun makes only the changes that it was admitted to. */
function changesOf(upgrade: UpgradeStatus | undefined): Release['changes'] {
  const { attempt, changes, settings } = upgrade ?? {};
  if (!changes || attempt?.startedAt) return attempt?.changes;
  return { ...attempt?.changes, ...Object.fromEntries(changes.map((key) => [key, settings?.[key] ?? ''])) };
}

function healthOf(condition: Condition | undefined, failedCheck: Cause | undefined): Health {
  if (!condition) return { state: 'unreachable', since: Infinity };
  const since = Date.parse(condition.lastTransitionTime);
  if (condition.status === 'True') return { state: failedCheck ? 'degraded' : 'healthy', since, cause: failedCheck };
  if (condition.reason === 'Hibernating') return { state: 'hibernating', since, cause: condition };
  if (condition.reason === 'FaultUnconfirmed') return { state: 'doubtful', since, cause: condition };
  const isUnreachable = condition.reason === 'Unreachable' || condition.status === 'Unknown';
  return { state: isUnreachable ? 'unreachable' : 'degraded', since, cause: condition };
}

/** A fleet has few versions, and parsing them for each member would be much of what an edit of its profile costs. */
export function rememberingOrder(): typeof isOlder {
  const answers = new Map<string, boolean>();
  return (version, than) => {
    const key = `${version} ${than}`;
    const answer = answers.get(key) ?? isOlder(version, than);
    answers.set(key, answer);
    return answer;
  };
}
