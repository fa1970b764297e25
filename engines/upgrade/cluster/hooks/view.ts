import { annotation } from '../../../../crds/base/object.ts';
import type { Manifest } from '../../../../crds/base/object.ts';
import { HOOK_TIMES, RETRY_HOOK, SKIP_HOOK } from '../../../../crds/cluster-lifecycle/upgrade-hooks.ts';
import type { Hook, HookTime } from '../../../../crds/cluster-lifecycle/upgrade-hooks.ts';
import type { Attempt } from '../../../../crds/cluster-lifecycle/upgrade.ts';
import { SKIP } from '../../../../crds/fleet-rollout/kind.ts';
import { digestOf } from '../../../json/digest.ts';
import { settingsIn } from '../../../lifecycle/chain/harm/harms.ts';
import type { Cluster } from '../../../lifecycle/model/provider.ts';
import { isOlder, isVersion } from '../../../lifecycle/model/versions.ts';
import { covers, isDue } from '../handshake.ts';
import type { Assessment, StageContext, UpgradeBlocker } from '../method.ts';
import type { Pending } from './job.ts';
import { noKubeconfig } from './messages.ts';
import type { HookRecord, Run } from './record.ts';

/** Where a cluster stands with its hooks. It follows from the stored record alone, and never from a Job. */
export interface View extends StageContext {
  root: Manifest;
  record: HookRecord | undefined;
  attempt: Attempt | undefined;
  /** The version that the cluster runs. */
  running: string;
  /** Whether the record is that of the stored attempt. */
  isOwn: boolean;
  /** The attempt has hooks, and no record yet. */
  needsRecord: boolean;
  /** The attempt has something to do to the cluster, and must not do it yet. */
  isGated: boolean;
  /** The recorded upgrade has changed the cluster and has nothing left to ask for, so its `after` hooks are due. */
  hasEnded: boolean;
  /** The method and the inner stages have finished, and report no trouble. */
  isSettled: boolean;
  active: Run | undefined;
  /** The run whose failure holds or fails the upgrade now. */
  failed: Run | undefined;
  /** The first hook of each list that has yet to succeed. */
  next: Partial<Record<HookTime, Pending | undefined>>;
  /** An `after` hook has failed, and has yet to succeed on its next run. */
  isRetrying: boolean;
  kubeconfigSecret: string | undefined;
  notRunnable: UpgradeBlocker | undefined;
}

export function declaredHooks({ upgrade }: Cluster, when: HookTime): Hook[] {
  return upgrade?.hooks?.[when] ?? [];
}

export function hasHooks(cluster: Cluster): boolean {
  return HOOK_TIMES.some((when) => declaredHooks(cluster, when).length > 0);
}

export function viewOf(inner: Assessment, context: StageContext, root: Manifest, record: HookRecord | undefined): View {
  const { cluster, observed } = context;
  const { facts } = inner;
  const { running, replacesNodes = false } = facts;
  const attempt = cluster.resource.status?.upgrade?.attempt;
  const changes = { ...settingsIn(observed.harms), ...inner.settings?.changes };
  const hasWorkLeft = (plan: Pick<Attempt, 'to' | 'changes'>): boolean =>
    isOlder(running, plan.to) ||
    (running === plan.to && replacesNodes) ||
    Object.entries(changes).some(([key, digest]) => plan.changes?.[key] === digest);
  const hasWork = attempt !== undefined && hasWorkLeft(attempt);

  const open = record?.isDone ? undefined : record;
  // A cluster that has been rolled back is at `from` again, and its `after` hooks no longer say anything about it.
  const hasMoved = open?.releasedAt !== undefined && (open.from === open.to || isOlder(open.from, running));
  const isCutShort = hasMoved && isOlder(running, open.to) && isOlder(cluster.version, open.to) && !replacesNodes;
  const isOwn = attempt !== undefined && record !== undefined && belongsTo(cluster, record, attempt, hasWork, hasMoved);
  const hasLostRecord = !record && attempt?.startedAt !== undefined && attempt.from !== attempt.to;
  const needsRecord = hasHooks(cluster) && !isOwn && (hasWork || hasLostRecord);

  const [before, after] = HOOK_TIMES.map((when) => open && firstUnfinished(cluster, open, when));
  const holdsStart =
    open !== undefined &&
    open.releasedAt === undefined &&
    (isOwn || (open.to === cluster.version && covers(open.changes, changes))) &&
    isDue({ wanted: cluster.version, facts, changes });
  const kubeconfigSecret = cluster.provider.status.adminKubeconfig?.(cluster, root);
  return {
    ...context,
    root,
    record,
    attempt,
    running,
    isOwn,
    needsRecord,
    isGated: hasWork && (isOwn ? record.releasedAt === undefined : needsRecord),
    hasEnded: hasMoved && (isCutShort || !hasWorkLeft(open)),
    isSettled: !facts.isMoving && !facts.isRequested && !facts.needsCleanup && !facts.offline && !facts.failure,
    active: record?.runs.find(({ state }) => state === 'Running'),
    failed: holdsStart ? before?.failed : hasMoved ? after?.failed : undefined,
    next: { before, after },
    isRetrying: hasMoved && after !== undefined && after.retries > 0,
    kubeconfigSecret,
    notRunnable: kubeconfigSecret === undefined ? wantsKubeconfig(cluster) : undefined,
  };
}

/**
 * Status remembers which attempt a record belongs to, so any other attempt runs the hooks anew. When status has been
 * lost, the attempt that carries on with the same upgrade takes the record over, unless it is too old to rely on.
 */
function belongsTo(
  cluster: Cluster,
  record: HookRecord,
  attempt: Attempt,
  hasWork: boolean,
  hasMoved: boolean,
): boolean {
  if (record.to !== attempt.to || !covers(record.changes, attempt.changes)) return false;
  if (record.requestedAt === attempt.requestedAt) return true;
  const owner = storedOwner(cluster, record);
  if (owner !== undefined) return owner === attempt.requestedAt;
  const isRecent = Date.parse(attempt.requestedAt) < Date.parse(record.deadline);
  const isUnspent = !record.isDone && record.runs.every(({ when }) => when === 'before');
  return hasWork && (hasMoved || (isRecent && isUnspent));
}

/**
 * The attempt that status is to name as the record's owner, so that the record is spent when that attempt ends. Once
 * the cluster has made a hop, an attempt stands in for a lost one that had begun, which no hold would have ended. So it
 * becomes the owner only when it begins a hop itself, and until then the next attempt can take the record over too.
 */
export function ownerOf({ cluster, attempt, isOwn, running }: View, record: HookRecord): string | undefined {
  if (!attempt || !isOwn) return storedOwner(cluster, record);
  const hasHopped = record.releasedAt !== undefined && isOlder(record.from, running);
  const hasBegunHop = attempt.startedAt !== undefined && isOlder(attempt.from, attempt.to);
  return hasHopped && !hasBegunHop ? storedOwner(cluster, record) : attempt.requestedAt;
}

function storedOwner({ resource }: Cluster, record: HookRecord): string | undefined {
  const known = resource.status?.upgrade?.hooks;
  return known?.id === record.id ? known.attempt : undefined;
}

/** The first hook that has yet to succeed. It has `failed` if its run has failed and nobody has asked for another. */
function firstUnfinished(
  cluster: Cluster,
  record: HookRecord,
  when: HookTime,
): (Pending & { failed?: Run }) | undefined {
  for (const hook of declaredHooks(cluster, when)) {
    const run = record.runs.find((one) => one.when === when && one.name === hook.name);
    if (!run) return { when, hook, retries: 0 };
    if (run.state === 'Running') return { when, hook, retries: run.retries };
    if (run.state === 'Succeeded' || isSkipped(cluster, record, run)) continue;
    const isRetried = annotation(cluster.resource, RETRY_HOOK) === run.job || run.digest !== digestOf(hook);
    return isRetried ? { when, hook, retries: run.retries + 1 } : { when, hook, retries: run.retries, failed: run };
  }
  return undefined;
}

/**
 * A member that its rollout has skipped stays failed on that version, so that it proves nothing to later waves. It
 * goes on by itself once a later version is wanted.
 */
export function isSkipped({ resource, version }: Cluster, { to }: HookRecord, { when, state, job }: Run): boolean {
  if (when !== 'after' || state !== 'Failed') return false;
  const leftOutOf = annotation(resource, SKIP) ?? '';
  const hasMovedOn = isVersion(leftOutOf) && !isOlder(leftOutOf, to) && isOlder(leftOutOf, version);
  return hasMovedOn || annotation(resource, SKIP_HOOK) === job;
}

function wantsKubeconfig(cluster: Cluster): UpgradeBlocker | undefined {
  for (const when of HOOK_TIMES) {
    const index = declaredHooks(cluster, when).findIndex(({ adminKubeconfig }) => adminKubeconfig);
    if (index >= 0) return noKubeconfig(`spec.upgrade.hooks.${when}[${index}]`);
  }
  return undefined;
}
