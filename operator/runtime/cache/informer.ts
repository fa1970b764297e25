import { EventEmitter, once } from 'node:events';
import { matchesSelector, parseSelector } from '../../../crds/base/label-selector.ts';
import type { LabelSelector } from '../../../crds/base/label-selector.ts';
import { qualifiedPlural } from '../../../crds/base/object.ts';
import type { KubeObject } from '../../../crds/base/object.ts';
import { errorMessage } from '../../base/errors.ts';
import type { Logger } from '../../base/log.ts';
import { DeadlineExceeded, backoff, linkedAbortController, withDeadline } from '../../base/timing.ts';
import { ApiError, isStatus } from '../../kube/api-error.ts';
import type { KubeClient } from '../../kube/client.ts';
import type { WatchedType } from '../../kube/reads/reader.ts';
import { cacheTransform } from '../../kube/reads/transform.ts';
import { StaleCache } from '../../kube/reads/unavailable.ts';
import { WatchInterrupted, latestChange, listAndWatch } from '../../kube/watch.ts';
import type { Listed, WatchEvent, Watcher } from '../../kube/watch.ts';
import { Store, isNewer } from './store.ts';

export type Availability =
  | { state: 'starting' }
  | { state: 'synced' }
  /** Its watch broke. Until it has listed again, it may hold a history that an etcd restore has discarded. */
  | { state: 'stale' }
  | { state: 'absent' }
  | { state: 'forbidden' }
  | { state: 'unreachable'; cause: string };

export interface InformerOptions {
  client: KubeClient;
  log: Logger;
  signal: AbortSignal;
  watchTimeoutMs: number;
  onRestart: (resource: string, cause: 'silent' | 'expired' | 'error') => void;
  /** A watch's connection broke or fell silent, which other watches may take longer to notice. */
  onConnectionLost?: () => void;
}

const MAX_RETRY_MS = 5000;
const CATCH_UP_MS = 5000;
/**
 * This many equal errors in a row are needed before a watched type counts as unavailable. An API server that is
 * starting refuses requests briefly, until it has loaded its roles and CRDs.
 */
const REFUSAL_THRESHOLDS = { absent: 6, forbidden: 6, unreachable: 12 };

type Refusal = keyof typeof REFUSAL_THRESHOLDS;

/** Keeps a Store in step with one type: list, then watch, for as long as the signal lasts. */
export class Informer<T extends KubeObject> {
  readonly type: WatchedType<T>;
  readonly store: Store<T>;
  availability: Availability = { state: 'starting' };
  /** Resolves when `availability` leaves `starting`. */
  readonly started: Promise<void>;
  readonly stopped: Promise<void>;
  private readonly options: InformerOptions;
  private readonly log: Logger;
  private readonly transform: (object: T) => T;
  private readonly availabilityListeners: (() => void)[] = [];
  private readonly selector: LabelSelector;
  /** The store holds every change up to this resource version. It is undefined when a list must come first. */
  private version: string | undefined;
  private readonly progress = new EventEmitter().setMaxListeners(0);
  private freshness = linkedAbortController();
  /** Aborting this ends the current list or watch. */
  private attempt: AbortController | undefined;
  private refusals: { state: Refusal; count: number } | undefined;

  constructor(type: WatchedType<T>, options: InformerOptions) {
    this.type = type;
    this.options = options;
    this.store = new Store();
    this.log = options.log.child({ resource: qualifiedPlural(type) });
    this.transform = cacheTransform(type);
    this.selector = parseSelector(type.watch?.labelSelector);
    this.started = new Promise((resolve) => this.onAvailability(resolve));
    const watcher: Watcher<T> = {
      list: (attempt) => this.list(attempt),
      onOpen: () => {
        this.refusals = undefined;
        this.setAvailability({ state: 'synced' });
      },
      onEvent: (event) => this.apply(event),
      onEnd: (error, failures) => {
        if (!(error instanceof StaleCache)) this.recover(error, failures);
        const retries = this.refusals?.count ?? failures;
        return backoff(Math.max(retries - 1, 0), 100, MAX_RETRY_MS) * (0.75 + Math.random() / 4);
      },
    };
    this.stopped = listAndWatch(watcher, options.watchTimeoutMs, options.signal);
  }

  /** This signal aborts when the watch breaks, after which the store's present contents may be out of date. */
  get untilStale(): AbortSignal {
    return this.freshness.signal;
  }

  onAvailability(listener: () => void): void {
    this.availabilityListeners.push(listener);
  }

  /**
   * Puts our own write in the store at once, unless the watch is already past it and may have seen the object deleted.
   */
  noteWrite(object: T): void {
    if (this.version === undefined || !isNewer(object.metadata.resourceVersion, this.version)) return;
    if (matchesSelector(this.selector, object.metadata.labels)) this.store.put(this.transform(object));
  }

  /**
   * Whether the watch has delivered this version, and with it every earlier change to any object of the type. It waits
   * until it has, or until the signal ends.
   */
  async reaches(resourceVersion: string, signal: AbortSignal): Promise<boolean> {
    const isReached = (): boolean => this.version !== undefined && !isNewer(resourceVersion, this.version);
    while (!isReached() && !signal.aborted) await once(this.progress, 'event', { signal }).catch(() => undefined);
    return isReached();
  }

  /**
   * Whether the store has, or is being listed to have, all that was written before this call. A quiet watch may be a dead
   * one, so a second watch from the same version shows what the first must deliver.
   */
  async catchesUp(): Promise<boolean> {
    await this.started;
    const { type, version, options } = this;
    if (this.availability.state !== 'synced' || version === undefined) {
      // A list that is under way may have begun before the call.
      this.attempt?.abort(new StaleCache(type));
      return true;
    }
    const { client } = options;
    return withDeadline(CATCH_UP_MS, options.signal, async (signal) => {
      const [latest, { resourceVersion }] = await Promise.all([
        latestChange({ transport: client.transport, type, resourceVersion: version }, signal),
        client.listSummary(type, { signal }),
      ]);
      const isRestored = isNewer(version, resourceVersion);
      return !isRestored && this.reaches(latest, signal);
    }).catch(() => false);
  }

  /** Drops the watch, and lists again. */
  markStale(): void {
    if (this.availability.state !== 'synced') return;
    this.version = undefined;
    this.attempt?.abort(new StaleCache(this.type));
    this.setAvailability({ state: 'stale' });
  }

  private async list(attempt: AbortController): Promise<Listed<T>> {
    this.attempt = attempt;
    const { client } = this.options;
    const { labelSelector, metadataOnly } = this.type.watch ?? {};
    const objects: T[] = [];
    let resourceVersion = '';
    for await (const page of client.pages(this.type, { labelSelector, metadataOnly, signal: attempt.signal })) {
      objects.push(...page.items.map(this.transform));
      ({ resourceVersion } = page.metadata);
    }
    this.version = resourceVersion;
    this.store.replaceAll(objects);
    // After an error, the cache counts as synced only once the watch opens too. Otherwise a type that may be listed but
    // not watched would flap between the two states.
    if (this.availability.state === 'starting') this.setAvailability({ state: 'synced' });
    return { transport: client.transport, type: this.type, resourceVersion };
  }

  private apply({ type, object }: WatchEvent<T>): void {
    if (this.version !== undefined) this.version = object.metadata.resourceVersion ?? this.version;
    if (type === 'DELETED') this.store.remove(object);
    else if (type !== 'BOOKMARK') this.store.put(this.transform(object));
    this.progress.emit('event');
  }

  private recover(error: unknown, failures: number): void {
    const { client, onRestart, onConnectionLost } = this.options;
    const message = errorMessage(error);
    const wasWatching = this.availability.state === 'synced';
    this.version = undefined;
    if (error instanceof DeadlineExceeded) client.transport.dropIdleConnections();
    if (!wasWatching) {
      this.noteFailure(error, message);
      return;
    }
    const cause = error instanceof DeadlineExceeded ? 'silent' : isStatus(error, 410) ? 'expired' : 'error';
    onRestart(qualifiedPlural(this.type), cause);
    const level = failures === 1 && cause !== 'expired' ? 'warn' : 'debug';
    this.log[level]('Watch broke; starting it again', { cause, error: message });
    this.markStale();
    // Only the first failure in a row counts, or one type whose watch keeps breaking would keep every other cache
    // stale.
    const isConnectionLost = !(error instanceof ApiError || error instanceof WatchInterrupted);
    if (isConnectionLost && failures === 1) onConnectionLost?.();
  }

  private noteFailure(error: unknown, cause: string): void {
    const state = isStatus(error, 404) ? 'absent' : isStatus(error, 403) ? 'forbidden' : 'unreachable';
    const count = this.refusals?.state === state ? this.refusals.count + 1 : 1;
    // A request that got no answer says nothing about this type, so it resets the count.
    this.refusals = error instanceof ApiError ? { state, count } : undefined;
    const hasNoEarlierAnswer = this.availability.state === 'starting' || this.availability.state === 'unreachable';
    if (hasNoEarlierAnswer || count >= REFUSAL_THRESHOLDS[state])
      this.setAvailability(state === 'unreachable' ? { state, cause } : { state });
  }

  private setAvailability(next: Availability): void {
    const previous = this.availability.state;
    this.availability = next;
    if (next.state === previous) return;
    if (next.state === 'stale') this.freshness.abort(new StaleCache(this.type));
    if (previous === 'stale') this.freshness = linkedAbortController();
    if (next.state === 'absent') this.store.replaceAll([]);
    if (next.state === 'synced') this.log[previous === 'starting' ? 'debug' : 'info']('Watching');
    else if (next.state !== 'stale') this.log.warn('Cannot watch; trying again', next);
    for (const listener of this.availabilityListeners) listener();
  }
}
