import { Registry } from 'prom-client';
import { qualifiedPlural } from '../../crds/base/object.ts';
import type { Logger } from '../base/log.ts';
import { abortable, linkedAbortController, sleep, withDeadline } from '../base/timing.ts';
import { KubeClient } from '../kube/client.ts';
import type { ClientHooks } from '../kube/client.ts';
import type { WatchedType } from '../kube/reads/reader.ts';
import type { Transport } from '../kube/transport.ts';
import type { Routes } from '../net/http-server.ts';
import type { Caches } from './cache/caches.ts';
import { ControllerRunner } from './controller-runner.ts';
import type { ControllerDefinition, Leadership, Reconcilable, Settings } from './controller.ts';
import type { HeldLease } from './election.ts';
import { EventRecorder } from './events.ts';
import type { ControllerSnapshot, RuntimeMetrics } from './metrics.ts';
import { STATE_NAMES } from './status.ts';

export interface LeadershipOptions {
  transport: Transport;
  log: Logger;
  metrics: RuntimeMetrics;
  routes: Routes;
  metricsPort: number;
  definitions: ControllerDefinition[];
  settings: Settings;
  identity: string;
  namespace: string;
  shard: string | undefined;
  watchTimeoutMs: number;
}

const DRAIN_MS = 5000;

/** Everything that runs while this replica may act. Nothing of it survives into the next leadership. */
export class ActiveLeadership {
  readonly registry = new Registry();
  private readonly options: LeadershipOptions;
  private readonly lifetime: AbortController;
  private readonly leadership: Omit<Leadership, 'wake' | 'resources'>;
  private readonly caches: Caches;
  private readonly events: EventRecorder;
  private readonly runners: ControllerRunner[] = [];
  private isStarted = false;

  constructor(options: LeadershipOptions, lease: HeldLease, caches: Caches) {
    const { transport, log, routes, identity, namespace, watchTimeoutMs } = options;
    this.options = options;
    this.caches = caches;
    this.lifetime = linkedAbortController(lease.lost);
    const { signal } = this.lifetime;
    const assertLeading = (): void => {
      lease.assertHeld();
      signal.throwIfAborted();
    };
    const afterWrite: ClientHooks['afterWrite'] = (type, object) => this.caches.noteWrite(type, object);
    const client = new KubeClient(transport, { signal, beforeWrite: assertLeading, afterWrite });
    const leaseClient = new KubeClient(transport, { signal: lease.lost, beforeWrite: lease.assertHeld, afterWrite });
    const serve: Leadership['serve'] = (prefix, handler) => {
      routes.set(prefix, handler);
      signal.addEventListener('abort', () => routes.delete(prefix), { once: true });
    };
    this.leadership = {
      client,
      log,
      signal,
      identity,
      namespace,
      watchTimeoutMs,
      assertLeading,
      lease: { lost: lease.lost, remainingMs: lease.remainingMs, client: leaseClient },
      serve,
      metricsPort: options.metricsPort,
      metrics: this.registry,
      now: () => new Date(),
    };
    this.events = new EventRecorder(this.leadership);
  }

  /**
   * Resolves once everything has stopped. Losing the Lease stops work at once, while `stop` lets running work finish.
   */
  async run(stop: AbortSignal): Promise<void> {
    const ended = linkedAbortController(stop, this.lifetime.signal);
    try {
      await abortable(this.caches.catchUp(), ended.signal);
      for (const definition of this.options.definitions) await this.start(definition);
      this.isStarted = true;
      while (!ended.signal.aborted) await sleep(3_600_000, ended.signal);
    } catch (error) {
      if (!ended.signal.aborted) throw error;
    } finally {
      ended.abort();
      await this.stop();
    }
  }

  /** Why this replica is not ready, or undefined when it is. */
  readinessError(): string | undefined {
    if (!this.isStarted) return 'the controllers are starting';
    const stale = this.caches.informers().filter(({ availability }) => availability.state === 'stale');
    if (stale.length > 0)
      return `cannot watch ${[...new Set(stale.map(({ type }) => qualifiedPlural(type)))].join(', ')}: the watch broke, and no new list has succeeded yet`;
    for (const { controller, informer } of this.runners) {
      const { state } = informer.availability;
      const name = qualifiedPlural(controller.type);
      if (state === 'absent' && !controller.unowned)
        return `the CRD ${name} is not installed; run: fleetwright crds | kubectl apply -f -`;
      if (state !== 'synced' && state !== 'absent') return `cannot watch ${name}: ${state}`;
    }
    return undefined;
  }

  snapshots(): ControllerSnapshot[] {
    return this.runners.map(({ controller, queue, recorder }) => ({
      kind: controller.type.kind,
      queueDepth: queue.depth,
      results: [...recorder.results.values()].map(({ do: disposition, reason }) => ({
        state: STATE_NAMES[disposition],
        reason,
      })),
    }));
  }

  private async start(definition: ControllerDefinition): Promise<void> {
    const { settings, metrics, shard, log } = this.options;
    const own: ControllerRunner[] = [];
    const leadership: Leadership = {
      ...this.leadership,
      log: log.child({ controller: definition.name }),
      wake: (key) => own.forEach((runner) => runner.queue.add(key)),
      resources: <T extends Reconcilable>(type: WatchedType<T>) =>
        (own.find(({ controller }) => controller.type === type)?.resources() ?? []) as T[],
    };
    for (const controller of await definition.start(leadership, settings)) {
      own.push(
        new ControllerRunner(controller, { leadership, caches: this.caches, events: this.events, metrics, shard }),
      );
    }
    this.runners.push(...own);
  }

  private async stop(): Promise<void> {
    const idle = Promise.all(this.runners.map((runner) => runner.queue.stop()));
    await withDeadline(DRAIN_MS, this.lifetime.signal, () => idle.then(() => this.events.flushed())).catch(
      () => undefined,
    );
    this.lifetime.abort(new Error('the operator is stopping'));
    const released = idle.then(() => Promise.all(this.runners.map((runner) => runner.releaseAll())));
    await withDeadline(DRAIN_MS, undefined, () => released).catch(() => {
      this.options.log.warn('Some background work did not stop in time');
    });
  }
}
