import { errorMessage } from '../base/errors.ts';
import type { Logger } from '../base/log.ts';
import { linkedAbortController, sleep } from '../base/timing.ts';
import type { KubeClient } from '../kube/client.ts';
import { CacheView } from './cache/cache-view.ts';
import type { Caches } from './cache/caches.ts';
import { Dependent } from './cache/dependencies.ts';
import { TrackingReader } from './cache/tracking-reader.ts';
import type { ControllerDefinition, Settings } from './controller.ts';

interface StandbyOptions {
  client: KubeClient;
  log: Logger;
  definitions: ControllerDefinition[];
  settings: Settings;
}

/** A fleet may come to use other kinds while a replica stands by. */
const WARM_EVERY_MS = 30_000;

/** Keeps the caches full while another replica leads, so that a failover need not wait for lists of the whole fleet. */
export class Standby {
  /** A rolling update waits for readiness, so it stops the leader only once its successor can take over quickly. */
  readinessError: string | undefined = 'the caches are filling';
  private readonly options: StandbyOptions;
  private readonly caches: Caches;
  private readonly lifetime = linkedAbortController();
  private warming: Promise<void> | undefined;

  constructor(options: StandbyOptions, caches: Caches) {
    this.options = options;
    this.caches = caches;
  }

  /** Is called after each attempt to get the Lease that failed. */
  wait(hasAnswered: boolean): void {
    // An API server that did not answer may come back on a restored etcd, before a silent watch has been noticed.
    if (hasAnswered) this.warming ??= this.keepWarm();
    else this.caches.markStale();
  }

  stop(): void {
    this.lifetime.abort();
  }

  private async keepWarm(): Promise<void> {
    const { signal } = this.lifetime;
    while (!signal.aborted) {
      await Promise.all(this.options.definitions.map((definition) => this.warm(definition)));
      this.readinessError = undefined;
      await sleep(WARM_EVERY_MS, signal);
    }
  }

  private async warm(definition: ControllerDefinition): Promise<void> {
    const { client, log, settings } = this.options;
    const pass = linkedAbortController(this.lifetime.signal);
    const view = new CacheView(pass.signal);
    const dependent = new Dependent(() => undefined);
    try {
      await definition.warm?.(new TrackingReader(this.caches, dependent, view), client, settings);
    } catch (error) {
      // The leader reports whatever is wrong. Here it only means that a cache starts later.
      log.debug('A cache was not filled', { controller: definition.name, error: errorMessage(error) });
    } finally {
      dependent.leaveAll();
      view.close();
      pass.abort();
    }
  }
}
