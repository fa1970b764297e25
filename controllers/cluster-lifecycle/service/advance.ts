import { READ_BARRIER, SHARD_LABEL, annotation, isTerminating } from '../../../crds/base/object.ts';
import type { KubeObject } from '../../../crds/base/object.ts';
import type { ClusterLifecycle } from '../../../crds/cluster-lifecycle/kind.ts';
import { textAt } from '../../../engines/json/paths.ts';
import {
  BUILT,
  POST_INSTALL_DONE,
  REBUILD,
  REMOVAL,
  clusterLifecycleKind,
  isAction,
  lifecycleProfileKind,
} from '../../../engines/lifecycle/index.ts';
import type { Action, Decision, HubReader, Step, Target, Write } from '../../../engines/lifecycle/index.ts';
import { decide } from '../../../engines/upgrade/index.ts';
import type { UpgradeSettings } from '../../../engines/upgrade/index.ts';
import type { WriteResult, Writer } from './writer.ts';

export interface Dependencies {
  cached: HubReader;
  /** The caller's decision from `cached`, if it has just made one. It stands for that of the first round. */
  first?: Decision | undefined;
  /** Makes a reader that asks the API server, and not the cache. */
  fresh: (barrier?: Barrier) => HubReader;
  writer: Writer;
  settings: UpgradeSettings;
  now: () => number;
  onRemove: (target: Target) => void;
  /** Records a destroy for the destroy limit, before its first delete. */
  recordDestroy?: ((cluster: string) => Promise<void>) | undefined;
  /** The clusters that this process has deleted from. The cache shows our writes at once, but not our deletes. */
  deletedFrom?: Set<string>;
}

/** Makes a write that changes nothing of meaning, and returns the resource as written, unless it has changed. */
export type Barrier = () => Promise<ClusterLifecycle | undefined>;

export interface Settled extends Decision {
  step: Exclude<Step, Action>;
}

// A whole chain takes about six rounds. Many more mean that someone else keeps undoing our writes.
const MAX_ROUNDS = 20;
/** One fresh read of the declaration serves a step's harmless writes for this long. */
const BATCH_MS = 1000;

/** Takes steps until one must wait. It returns `stale` when the hub or the declaration differed from the cache. */
export async function advance(declared: ClusterLifecycle, dependencies: Dependencies): Promise<Settled | 'stale'> {
  const { name } = declared.metadata;
  const hasDeleted = dependencies.deletedFrom?.has(name) === true || annotation(declared, REMOVAL) !== undefined;
  const isComingBack = declared.spec.state !== 'absent' && hasDeleted;
  let resource = declared;
  let isFresh = false;
  const barrier: Barrier = async () => {
    const written = await dependencies.writer.record(resource, {
      annotations: { [READ_BARRIER]: resource.metadata.resourceVersion ?? '' },
    });
    if (written === 'stale') return undefined;
    resource = written;
    return written;
  };
  // The first round always reads the cache, because cached reads are what queue the resource when an object changes.
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const reader = isFresh ? dependencies.fresh(barrier) : dependencies.cached;
    const decision =
      (round === 0 ? dependencies.first : undefined) ??
      (await decide(reader, resource, dependencies.settings, dependencies.now()));
    const { step, history } = decision;
    // A delete or any other destructive change, a rebuild, and the annotations that later allow one, are never decided from a cache.
    const isRebuilding = !decision.observed?.root && annotation(resource, REBUILD) !== undefined;
    const isIrreversible =
      step.do === 'remove' ||
      (step.do === 'mark' && !step.labels) ||
      decision.isDestructive === true ||
      history?.annotations?.[REMOVAL] !== undefined;
    // The end of an attempt frees a rollout's slot, and the cache may lack a request whose answer was lost.
    const plan = decision.observed?.upgrade;
    const endsAttempt = plan !== undefined && resource.status?.upgrade?.attempt !== undefined && !plan.status?.attempt;
    if (!isFresh && (isIrreversible || isRebuilding || isComingBack || endsAttempt)) {
      isFresh = true;
      continue;
    }
    if (step.name === 'ready') dependencies.deletedFrom?.delete(name);
    if (decision.isDestructive) await dependencies.recordDestroy?.(name);
    if (history) {
      const recorded = await dependencies.writer.record(resource, history);
      if (recorded === 'stale') return recorded;
      resource = recorded;
    }
    if (!isAction(step)) return { ...decision, step };
    const result = await act(step, resource, decision, dependencies);
    if (result === 'stale' && isFresh) return result;
    if (result === 'stale') isFresh = true;
    else if (result !== 'done') return { ...decision, step: { name: step.name, ...result } };
  }
  throw new Error("Something else keeps changing this cluster's objects as they are written. Stop the other writer.");
}

async function act(
  action: Action,
  resource: ClusterLifecycle,
  { cluster, observed }: Decision,
  dependencies: Dependencies,
): Promise<WriteResult> {
  const { writer, fresh, now, onRemove, deletedFrom } = dependencies;
  switch (action.do) {
    case 'apply': {
      const answer = await inTurn(action.dryRuns ?? [], (write) => writer.dryRun(write));
      if (answer !== 'done') return answer;
      let declaredAt = -Infinity;
      return inTurn(action.writes, async (write) => {
        const hub = fresh();
        // The root and an upgrade's writes hold the install and the image, which a profile can change as much as the resource can.
        const isWeighty =
          write.harms.length > 0 ||
          write.type === cluster?.provider.rootType ||
          observed?.upgrade?.status?.attempt !== undefined;
        const profiles = isWeighty ? (cluster?.profiles ?? []) : [];
        const isCovered = !isWeighty && !write.generate && now() - declaredAt < BATCH_MS;
        if (!isCovered) declaredAt = now();
        const checks = await Promise.all([
          preconditionsHold(write, hub),
          areUnchanged(profiles, hub),
          isCovered || isStillDeclared(resource, hub),
        ]);
        return checks.every(Boolean) ? applyOrFallBack(writer, write) : 'stale';
      });
    }
    case 'mark':
      return action.labels && !(await isStillDeclared(resource, fresh())) ? 'stale' : writer.annotate(action);
    case 'remove':
      return inTurn(action.targets, async (target) => {
        if (!(await areUnchanged(cluster?.profiles ?? [], fresh()))) return 'stale';
        if (!(await isStillDeclared(resource, fresh()))) return 'stale';
        deletedFrom?.add(resource.metadata.name);
        const result = await writer.remove(target);
        if (result === 'done') onRemove(target);
        return result;
      });
  }
}

async function applyOrFallBack(writer: Writer, write: Write): Promise<WriteResult> {
  const result = await writer.apply(write);
  // The API server has no reason of its own for an unknown field. A refusal with another cause meets the fallback too.
  const isRefused = typeof result !== 'string' && result.reason === 'ChangeRefused';
  return isRefused && write.fallback ? writer.apply({ ...write, object: write.fallback }) : result;
}

async function inTurn<T>(items: T[], write: (item: T) => Promise<WriteResult>): Promise<WriteResult> {
  for (const item of items) {
    const result = await write(item);
    if (result !== 'done') return result;
  }
  return 'done';
}

async function preconditionsHold({ preconditions }: Write, hub: HubReader): Promise<boolean> {
  const current = await Promise.all(preconditions.map(({ ref }) => hub.get(ref.type, ref)));
  return preconditions.every(({ seen }, index) => preconditionState(seen) === preconditionState(current[index]));
}

/**
 * What a precondition compares. The resourceVersion would never match, because an engine writes status all the time.
 */
function preconditionState(object: KubeObject | undefined): string {
  return [object?.metadata.uid, isTerminating(object), annotation(object, POST_INSTALL_DONE)].join();
}

async function areUnchanged(profiles: KubeObject[], hub: HubReader): Promise<boolean> {
  const current = await Promise.all(profiles.map(({ metadata }) => hub.get(lifecycleProfileKind, metadata)));
  return profiles.every((profile, index) => revisionOf(profile) === revisionOf(current[index]));
}

/** The last read before writing or deleting: the resource may have been edited, suspended, deleted or moved. */
async function isStillDeclared(resource: ClusterLifecycle, hub: HubReader): Promise<boolean> {
  return revisionOf(resource) === revisionOf(await hub.get(clusterLifecycleKind, resource.metadata));
}

/** Everything about a declaration that a decision rests on. Its resourceVersion would also change with its status. */
function revisionOf(object: KubeObject | undefined): string {
  const { uid, generation, deletionTimestamp, labels } = object?.metadata ?? {};
  const requests = ['admission', 'installRetry'].map((field) => textAt(object, 'status', field, 'id'));
  const history = [BUILT, REMOVAL, REBUILD].map((name) => annotation(object, name));
  const grant = textAt(object, 'status', 'precacheGrant', 'grantedAt');
  return JSON.stringify([uid, generation, deletionTimestamp, labels?.[SHARD_LABEL], history, requests, grant]);
}
