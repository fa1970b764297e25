import { isDeepStrictEqual } from 'node:util';
import { findCondition } from '../../crds/base/conditions.ts';
import { objectKey } from '../../crds/base/object.ts';
import type { Result } from '../../crds/base/result.ts';
import type { Logger } from '../base/log.ts';
import type { EventText } from '../kube/event.ts';
import type { Controller, Leadership, Reconcilable, Reconciled } from './controller.ts';
import type { EventRecorder } from './events.ts';
import { ProgressHolds } from './progress-holds.ts';
import type { StatusOwnership } from './status-ownership.ts';
import type { StatusWriter } from './status-writer.ts';
import { STATE_NAMES, nextStatus } from './status.ts';

interface Dependencies {
  leadership: Leadership;
  events: EventRecorder;
  writer: StatusWriter;
  ownership: StatusOwnership;
  hasBacklog: () => boolean;
}

/** Records a reconcile's result in the status, and each change of the result as an Event and a log line. */
export class ResultRecorder {
  /** Each resource's latest result, by key. */
  readonly results = new Map<string, Result>();
  private readonly controller: Controller<Reconcilable>;
  private readonly dependencies: Dependencies;
  private readonly holds: ProgressHolds;

  constructor(controller: Controller<Reconcilable>, dependencies: Dependencies) {
    this.controller = controller;
    this.dependencies = dependencies;
    this.holds = new ProgressHolds(dependencies.hasBacklog);
  }

  /** The result is `superseded` when the resource has changed so that it no longer applies. StatusWriter says when. */
  async record(
    resource: Reconcilable,
    result: Result,
    reconciled: Reconciled<Reconcilable>,
    log: Logger,
  ): Promise<'recorded' | 'superseded' | { heldForMs: number }> {
    const { leadership, events, writer, ownership } = this.dependencies;
    const key = objectKey(resource.metadata);
    const isWarning = result.do === 'retry' || result.do === 'stall';
    const event: EventText = { type: isWarning ? 'Warning' : 'Normal', reason: result.reason, message: result.message };
    const status = this.controller.unowned
      ? undefined
      : ownership.own(nextStatus(resource, result, reconciled, leadership.now()));
    const changesStatus = status !== undefined && !isDeepStrictEqual(status, ownership.own(resource.status));
    const heldForMs = changesStatus ? this.holds.delayOf(key, reconciled.isOnlyProgress === true) : 0;
    if (heldForMs > 0) return { heldForMs };
    this.holds.forget(key);
    if (changesStatus && !(await writer.write(resource, status))) return 'superseded';
    const isTransition = await this.isTransition(resource, result, event);
    this.results.set(key, result);
    if (isTransition) {
      if (!reconciled.isRoutine) events.record(resource, event);
      log[isWarning ? 'warn' : 'info'](result.message, { state: STATE_NAMES[result.do], reason: result.reason });
    }
    return 'recorded';
  }

  forget(key: string): void {
    this.results.delete(key);
    this.holds.forget(key);
  }

  private async isTransition(resource: Reconcilable, result: Result, event: EventText): Promise<boolean> {
    const before = this.results.get(objectKey(resource.metadata));
    if (this.controller.unowned) {
      // No status remembers the result from before a restart, so it is read from the Events.
      if (!before) return !(await this.dependencies.events.isLatest(resource, event));
      return before.reason !== result.reason || before.message !== result.message;
    }
    const ready = findCondition(resource, 'Ready');
    return ready?.reason !== result.reason || (ready.status === 'True') !== (result.do === 'done');
  }
}
