import { isDeepStrictEqual } from 'node:util';
import { findCondition } from '../../crds/base/conditions.ts';
import { READ_BARRIER, hasFinalizer, isTerminating, objectKey, shardOf } from '../../crds/base/object.ts';
import type { RuntimeReason } from '../../crds/base/reasons.ts';
import { ResultError, SUSPENDED, retry } from '../../crds/base/result.ts';
import type { Result } from '../../crds/base/result.ts';
import { omit } from '../../engines/json/paths.ts';
import { errorMessage } from '../base/errors.ts';
import type { Logger } from '../base/log.ts';
import { withDeadline } from '../base/timing.ts';
import { isStatus } from '../kube/api-error.ts';
import { StaleCache } from '../kube/reads/unavailable.ts';
import { CacheView } from './cache/cache-view.ts';
import type { Caches } from './cache/caches.ts';
import { Dependent } from './cache/dependencies.ts';
import type { Informer } from './cache/informer.ts';
import { TrackingReader } from './cache/tracking-reader.ts';
import type { Controller, Leadership, Reconcilable, ReconcileContext, Reconciled } from './controller.ts';
import type { EventRecorder } from './events.ts';
import type { RuntimeMetrics } from './metrics.ts';
import { ResultRecorder } from './result-recorder.ts';
import { StatusOwnership } from './status-ownership.ts';
import { StatusWriter } from './status-writer.ts';
import { STATE_NAMES, isRunRequested, isSuspended } from './status.ts';
import { WorkQueue } from './work-queue.ts';
import type { WorkResult } from './work-queue.ts';

export interface RunnerDependencies {
  leadership: Leadership;
  caches: Caches;
  events: EventRecorder;
  metrics: RuntimeMetrics;
  shard: string | undefined;
}

type Processed = WorkResult & { result?: Result };

const RECONCILE_DEADLINE_MS = 120_000;

/**
 * The resource changed while its status was being written, so it runs again. It does so with back-off, in case
 * something else keeps writing its status.
 */
const SUPERSEDED: WorkResult = { failed: true };

const byShard = (resource: Reconcilable): string[] => [shardOf(resource) ?? ''];

/** Gives one controller the resources of this shard, and records its results. */
export class ControllerRunner {
  readonly controller: Controller<Reconcilable>;
  readonly informer: Informer<Reconcilable>;
  readonly queue: WorkQueue;
  readonly recorder: ResultRecorder;
  private readonly dependencies: RunnerDependencies;
  private readonly ownership: StatusOwnership;
  private readonly statusWriter: StatusWriter;
  /** The resources that the controller has been given and not been told to release. */
  private readonly served = new Map<string, { uid: string | undefined; dependent: Dependent; isRewound?: boolean }>();

  constructor(controller: Controller<Reconcilable>, dependencies: RunnerDependencies) {
    this.controller = controller;
    this.dependencies = dependencies;
    this.ownership = new StatusOwnership(controller.type);
    this.queue = new WorkQueue({ workers: controller.workers, work: (key) => this.work(key) });
    this.informer = dependencies.caches.of(controller.type).informer;
    this.statusWriter = new StatusWriter(dependencies.leadership.client, this.informer, this.ownership);
    this.recorder = new ResultRecorder(controller, {
      ...dependencies,
      writer: this.statusWriter,
      ownership: this.ownership,
      hasBacklog: () => this.queue.depth > controller.workers,
    });
    this.informer.store.onChange((key, before, after) => {
      const served = this.served.get(key);
      if (served && before && after && isRewound(before, after)) served.isRewound = true;
      // The resources of the first list are queued once it is complete, each by how urgent it is.
      if (this.informer.availability.state === 'starting') return;
      if ((this.isOurs(before) || this.isOurs(after)) && this.needsWork(key, before, after)) this.queue.add(key);
    });
    // Work was dropped while the cache was stale, and a restore can change a resource without a new generation.
    this.informer.onAvailability(() => this.queueAll());
    this.queueAll();
  }

  async releaseAll(): Promise<void> {
    await Promise.allSettled([...this.served.keys()].map((key) => this.release(key)));
  }

  resources(): Reconcilable[] {
    return this.informer.store.find(byShard, this.dependencies.shard ?? '').filter((resource) => this.isOurs(resource));
  }

  private queueAll(): void {
    if (this.informer.availability.state !== 'synced') return;
    for (const resource of this.resources()) {
      const key = objectKey(resource.metadata);
      if (isSettled(resource)) this.queue.addToBackground(key);
      else this.queue.add(key);
    }
  }

  private isOurs(resource: Reconcilable | undefined): resource is Reconcilable {
    if (!resource || shardOf(resource) !== this.dependencies.shard) return false;
    return (
      !isTerminating(resource) || this.controller.unowned === true || hasFinalizer(resource, this.controller.finalizer)
    );
  }

  /** A controller's own status write does not run the resource again, because that would defeat its back-off. */
  private needsWork(key: string, before: Reconcilable | undefined, after: Reconcilable | undefined): boolean {
    if (!before || !after || this.controller.unowned) return true;
    const inputs = (resource: Reconcilable): unknown => [
      resource.metadata.uid,
      resource.metadata.generation,
      resource.metadata.deletionTimestamp,
      resource.metadata.labels,
      omit(resource.metadata.annotations ?? {}, [READ_BARRIER]),
      this.isOurs(resource),
      this.ownership.others(resource.status),
    ];
    const [ownBefore, ownAfter] = [this.ownership.own(before.status), this.ownership.own(after.status)];
    const wasStatusLost = findCondition(before, 'Ready') !== undefined && !findCondition(after, 'Ready');
    // The resource's previous shard may still add a status field that only it knew, and this shard must then see it.
    const hasNewField = Object.keys(ownAfter).some((field) => !Object.hasOwn(ownBefore, field));
    const wasStatusAddedTo = hasNewField && !this.statusWriter.isWriting(key);
    return wasStatusLost || wasStatusAddedTo || !isDeepStrictEqual(inputs(before), inputs(after));
  }

  private async work(key: string): Promise<WorkResult> {
    const { leadership, metrics } = this.dependencies;
    const { kind } = this.controller.type;
    const log = leadership.log.child({ kind, name: key });
    const stopTimer = metrics.reconcileSeconds.startTimer({ kind });
    try {
      const { result, ...next } = await this.process(key, log);
      if (result) metrics.reconciles.inc({ kind, result: STATE_NAMES[result.do] });
      return next;
    } catch (error) {
      // The resource runs again when the stale cache has listed, so it needs no retry.
      if (error instanceof StaleCache) return {};
      metrics.reconciles.inc({ kind, result: 'error' });
      // A conflict or a resource that is gone only means that the cache was behind.
      const level = leadership.signal.aborted || isStatus(error, 404, 409) ? 'debug' : 'warn';
      log[level]('Reconcile did not finish; trying again', { error: errorMessage(error) });
      return { failed: true };
    } finally {
      stopTimer();
    }
  }

  private async process(key: string, log: Logger): Promise<Processed> {
    const served = this.served.get(key);
    if (served && (served.isRewound || served.uid !== this.informer.store.get(key)?.metadata.uid))
      await this.release(key);
    const resource = this.informer.store.get(key);
    if (!this.isOurs(resource)) {
      await this.release(key);
      return {};
    }
    if (this.informer.availability.state !== 'synced') return {};
    if (isSuspended(resource) && !this.controller.handlesSuspend) {
      await this.release(key);
      return this.record(resource, { result: SUSPENDED }, log);
    }
    return this.record(resource, await this.reconcile(key, resource, log), log);
  }

  private async record(resource: Reconcilable, reconciled: Reconciled<Reconcilable>, log: Logger): Promise<Processed> {
    const { result, requeueAfterMs } = reconciled;
    if (!result) {
      this.recorder.forget(objectKey(resource.metadata));
      return { againAfterMs: requeueAfterMs };
    }
    const recorded = await this.recorder.record(resource, result, reconciled, log);
    if (recorded === 'superseded') return SUPERSEDED;
    if (recorded === 'recorded') return { result, failed: result.do === 'retry', againAfterMs: requeueAfterMs };
    return { result, isUnfinished: true, againAfterMs: Math.min(recorded.heldForMs, requeueAfterMs ?? Infinity) };
  }

  private async reconcile(key: string, resource: Reconcilable, log: Logger): Promise<Reconciled<Reconcilable>> {
    const { leadership, caches, events } = this.dependencies;
    const dependent = this.served.get(key)?.dependent ?? new Dependent(() => this.queue.add(key));
    this.served.set(key, { uid: resource.metadata.uid, dependent });
    dependent.leaveAll();
    try {
      return await withDeadline(RECONCILE_DEADLINE_MS, leadership.signal, async (deadline) => {
        const view = new CacheView(deadline);
        try {
          view.include(this.informer.untilStale);
          const context: ReconcileContext = {
            read: new TrackingReader(caches, dependent, view),
            log,
            signal: view.signal,
            runNow: isRunRequested(resource),
            event: (type, reason, message) => events.record(resource, { type, reason, message }),
          };
          return await this.controller.reconcile(resource, context);
        } finally {
          view.close();
          // A result or an error that came from a cache that has since gone stale may be wrong, so it is discarded.
          view.signal.throwIfAborted();
        }
      });
    } catch (error) {
      return this.failure(resource, error, log);
    }
  }

  /** Turns an error into a result for the status, and throws it again when it says nothing about the resource. */
  private async failure(resource: Reconcilable, error: unknown, log: Logger): Promise<Reconciled<Reconcilable>> {
    const { signal, client } = this.dependencies.leadership;
    if (signal.aborted || error instanceof StaleCache || isStatus(error, 409)) throw error;
    // The resource itself may have been deleted before the cache knew, and then it has no status to write.
    if (isStatus(error, 404) && !(await client.get(this.controller.type, resource.metadata))) throw error;
    if (!(error instanceof ResultError))
      log.debug('Reconcile failed', { stack: error instanceof Error ? error.stack : undefined });
    return { result: resultOf(error) };
  }

  private async release(key: string): Promise<void> {
    this.recorder.forget(key);
    const served = this.served.get(key);
    if (!served) return;
    served.dependent.leaveAll();
    await withDeadline(RECONCILE_DEADLINE_MS, undefined, async () => this.controller.release?.(key));
    this.served.delete(key);
  }
}

/** Whether status shows that this spec has been carried out, so that the resource only needs checking. */
function isSettled(resource: Reconcilable): boolean {
  const ready = findCondition(resource, 'Ready');
  return (
    ready?.status === 'True' && ready.observedGeneration === resource.metadata.generation && !isRunRequested(resource)
  );
}

/** After an etcd restore a generation may stand for another spec, so what a controller keeps by generation is wrong. */
function isRewound(before: Reconcilable, after: Reconcilable): boolean {
  const { generation = Infinity } = after.metadata;
  return generation <= (before.metadata.generation ?? 0) && !isDeepStrictEqual(before.spec, after.spec);
}

function resultOf(error: unknown): Result {
  if (error instanceof ResultError) return error.result;
  const reason: RuntimeReason = isStatus(error, 403) ? 'Forbidden' : 'ReconcileError';
  return retry(reason, errorMessage(error));
}
