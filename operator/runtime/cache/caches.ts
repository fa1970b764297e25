import { secretType } from '../../../crds/base/core-types.ts';
import type { KubeObject, ResourceType } from '../../../crds/base/object.ts';
import { linkedAbortController } from '../../base/timing.ts';
import type { WatchedType } from '../../kube/reads/reader.ts';
import { cacheTransform } from '../../kube/reads/transform.ts';
import { Dependencies } from './dependencies.ts';
import { Informer } from './informer.ts';
import type { InformerOptions } from './informer.ts';
import { RecentContents } from './recent-contents.ts';

export interface Cache<T extends KubeObject> {
  informer: Informer<T>;
  dependencies: Dependencies<T>;
}

const METADATA_ONLY = { metadataOnly: true };

/** Holds every informer of one leadership and of the wait for it. Each starts at first use, and all controllers share it. */
export class Caches {
  private readonly options: InformerOptions;
  private readonly byType = new Map<string, Map<unknown, Cache<KubeObject>>>();
  private readonly lifetime = linkedAbortController();
  private recent = new RecentContents();

  constructor(options: Omit<InformerOptions, 'signal' | 'onConnectionLost'>) {
    this.options = { ...options, signal: this.lifetime.signal, onConnectionLost: () => this.markStale() };
  }

  /**
   * One lost connection makes every cache list again. Otherwise one could show a restored etcd while another, on a
   * silent connection, still showed what the restore discarded.
   */
  markStale(): void {
    for (const informer of this.informers()) informer.markStale();
  }

  /** Makes sure that no cache will show the hub as it was before this call, such as before the last leader's writes. */
  async catchUp(): Promise<void> {
    const areCurrent = await Promise.all(this.informers().map((informer) => informer.catchesUp()));
    if (!areCurrent.every(Boolean)) this.markStale();
  }

  of<T extends KubeObject>(requested: WatchedType<T>): Cache<T> {
    const isSecret = typeKey(requested) === typeKey(secretType);
    const { metadataOnly = isSecret, labelSelector, trim, hasChanged } = requested.watch ?? {};
    const isPlainMetadata = (metadataOnly || isSecret) && !labelSelector && !trim && !hasChanged;
    const variant = isPlainMetadata ? METADATA_ONLY : requested.watch;
    const variants = this.byType.get(typeKey(requested)) ?? new Map<unknown, Cache<KubeObject>>();
    const known = variants.get(variant);
    if (known) return known as unknown as Cache<T>;

    const watch = { metadataOnly: metadataOnly || isSecret, labelSelector, trim, hasChanged };
    const informer = new Informer<T>({ ...requested, watch }, this.options);
    if (isPlainMetadata) {
      informer.store.onChange((_key, before) => before && this.recent.forget(before));
      // After a restore, the same version may stand for other contents.
      informer.onAvailability(() => {
        if (informer.availability.state === 'stale') this.recent = new RecentContents();
      });
    }
    const cache = { informer, dependencies: new Dependencies(informer) };
    this.byType.set(typeKey(requested), variants.set(variant, cache as unknown as Cache<KubeObject>));
    return cache;
  }

  metadataOf<T extends KubeObject>(type: ResourceType<T>): Cache<T> {
    return this.of<T>({ ...type, watch: METADATA_ONLY });
  }

  /** Returns the whole of an object of which only the metadata is cached. */
  async contentsOf<T extends KubeObject>(type: ResourceType<T>, seen: T): Promise<T | undefined> {
    const fetch = async (): Promise<T | undefined> => {
      const object = await this.options.client.get(type, seen.metadata, { signal: this.options.signal });
      return object && transformWhole(type, object);
    };
    return (await this.recent.get(seen, fetch)) as T | undefined;
  }

  noteWrite(type: ResourceType<KubeObject>, object: KubeObject): void {
    const variants = this.byType.get(typeKey(type));
    for (const { informer } of variants?.values() ?? []) informer.noteWrite(object);
    if (variants?.get(METADATA_ONLY)?.informer.availability.state === 'synced')
      this.recent.put(transformWhole(type, object));
  }

  informers(): Informer<KubeObject>[] {
    return [...this.byType.values()].flatMap((variants) => [...variants.values()].map(({ informer }) => informer));
  }

  async stop(): Promise<void> {
    this.lifetime.abort();
    await Promise.all(this.informers().map((informer) => informer.stopped));
  }
}

function transformWhole<T extends KubeObject>(type: ResourceType<T>, object: T): T {
  return cacheTransform<T>({ ...type, watch: {} })(object);
}

function typeKey({ apiVersion, plural }: ResourceType<KubeObject>): string {
  return `${apiVersion}/${plural}`;
}
