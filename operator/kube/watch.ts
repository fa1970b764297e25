import type { IncomingMessage } from 'node:http';
import type { KubeObject } from '../../crds/base/object.ts';
import { DeadlineExceeded, linkedAbortController, sleep, startTimer } from '../base/timing.ts';
import { ApiError } from './api-error.ts';
import { collectionPath } from './paths.ts';
import type { WatchedType } from './reads/reader.ts';
import { StaleCache } from './reads/unavailable.ts';
import type { Transport } from './transport.ts';

export interface WatchEvent<T> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: T;
}

/** A list gives the collection that it read, and the version from which to watch it. */
export interface Listed<T extends KubeObject> {
  transport: Transport;
  type: WatchedType<T>;
  /** Without a namespace, a namespaced type is watched in all of them. */
  namespace?: string | undefined;
  resourceVersion: string;
}

export interface Watcher<T extends KubeObject> {
  /** Aborting `attempt` ends this list and the watches after it. With a StaleCache, that counts as no failure. */
  list(attempt: AbortController): Promise<Listed<T>>;
  /** Is called each time a watch request is answered. */
  onOpen?(): void;
  /** A promise holds the next event back until it resolves. */
  onEvent(event: WatchEvent<T>): Promise<void> | void;
  /** Returns the milliseconds to wait before the next list, or throws to give up. `failures` counts those in a row. */
  onEnd(error: unknown, failures: number): number;
}

interface WatchRequest {
  /** When the previous watch timed out, by `performance.now()`. It is undefined after a list. */
  timedOutAt: number | undefined;
  timeoutMs: number;
  signal: AbortSignal;
  onOpen: () => void;
}

/** The connection works, but the server behind it may have been restarted since it gave the resource version. */
export class WatchInterrupted extends Error {}

const CLOCK_TOLERANCE = 0.95;
/** A watch that stays open for this long has worked, so the failures before it are forgotten. */
const HEALTHY_MS = 5000;

/** Lists and then watches until the signal ends. Any broken watch may hide an etcd restore, so a new list follows it. */
export async function listAndWatch<T extends KubeObject>(
  watcher: Watcher<T>,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<void> {
  const isStopped = (): boolean => signal?.aborted === true;
  for (let failures = 0; !isStopped();) {
    const attempt = linkedAbortController(signal);
    let openedAt = Infinity;
    const onOpen = (): void => {
      openedAt = Math.min(openedAt, performance.now());
      watcher.onOpen?.();
    };
    try {
      const listed = { ...(await watcher.list(attempt)) };
      for (let timedOutAt: number | undefined; ;) {
        timedOutAt = await watchOnce(listed, { timedOutAt, timeoutMs, signal: attempt.signal, onOpen }, (event) => {
          listed.resourceVersion = event.object.metadata.resourceVersion ?? listed.resourceVersion;
          return watcher.onEvent(event);
        });
      }
    } catch (thrown) {
      const error: unknown = attempt.signal.aborted ? attempt.signal.reason : thrown;
      attempt.abort();
      if (isStopped()) return;
      // After a deadline, enough time has passed already, so the back-off starts over.
      const hasWorked = performance.now() - openedAt > Math.min(timeoutMs / 2, HEALTHY_MS);
      if (hasWorked || error instanceof DeadlineExceeded) failures = 0;
      if (!(error instanceof StaleCache)) failures++;
      await sleep(watcher.onEnd(error, failures), signal);
    }
  }
}

/** Watches for the shortest time that a server allows, and returns the version of the last change that it has. */
export async function latestChange<T extends KubeObject>(listed: Listed<T>, signal: AbortSignal): Promise<string> {
  let latest = listed.resourceVersion;
  const request = { timedOutAt: undefined, timeoutMs: 1000, signal, onOpen: () => undefined };
  await watchOnce(listed, request, ({ type, object }) => {
    if (type !== 'BOOKMARK') latest = object.metadata.resourceVersion ?? latest;
  });
  return latest;
}

/**
 * Makes one watch request, and returns the time at which it timed out. The server is asked to end it after `timeoutMs`, so a connection
 * that has been quiet for longer is dead, however open it looks: that throws DeadlineExceeded.
 *
 * An API server that was started on a restored etcd accepts a version from the lost history without complaint. So a
 * watch is only resumed after one that ran its full time, and on a connection that was already open by then.
 */
async function watchOnce<T extends KubeObject>(
  { transport, type, namespace, resourceVersion }: Listed<T>,
  { timedOutAt, timeoutMs, signal, onOpen }: WatchRequest,
  onEvent: (event: WatchEvent<T>) => Promise<void> | void,
): Promise<number> {
  const sentAt = performance.now();
  const timeoutSeconds = Math.ceil(timeoutMs / 1000);
  const silenceMs = timeoutSeconds * 1000 + Math.max(1000, timeoutMs / 4);
  const request = linkedAbortController(signal);
  const silence = startTimer(() => request.abort(new DeadlineExceeded(silenceMs)), silenceMs);
  try {
    const response = await transport.stream({
      path: collectionPath(type, namespace),
      query: {
        watch: true,
        allowWatchBookmarks: true,
        resourceVersion,
        timeoutSeconds,
        labelSelector: type.watch?.labelSelector,
      },
      accept: type.watch?.metadataOnly ? 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1' : undefined,
      signal: request.signal,
    });
    if (timedOutAt !== undefined && transport.connectedSince(response) > timedOutAt)
      throw new WatchInterrupted('the connection closed between two watches');
    onOpen();
    for await (const lines of lineBatches(response)) {
      request.signal.throwIfAborted();
      silence.refresh();
      for (const line of lines) {
        const event = JSON.parse(line) as WatchEvent<T> | { type: 'ERROR'; object: { code?: number } };
        if (event.type === 'ERROR') throw new ApiError(event.object.code ?? 500, event.object);
        const pause = onEvent(event);
        if (pause) await pause;
      }
    }
    request.signal.throwIfAborted();
    if (performance.now() - sentAt < timeoutSeconds * 1000 * CLOCK_TOLERANCE)
      throw new WatchInterrupted('the server ended the watch early');
    // This is when the watch was due to end. The present time would be much later if this process had been paused.
    return sentAt + timeoutSeconds * 1000;
  } catch (error) {
    throw request.signal.aborted ? request.signal.reason : error;
  } finally {
    clearTimeout(silence);
    request.abort();
  }
}

async function* lineBatches(response: IncomingMessage): AsyncGenerator<string[]> {
  let partial = '';
  for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = partial + (lines[0] ?? '');
    partial = lines.pop() ?? '';
    yield lines.filter((line) => line !== '');
  }
}
