import type { IncomingMessage } from 'node:http';
import { FIELD_MANAGER } from '../../crds/base/object.ts';
import type { KubeObject, ObjectName, ResourceType } from '../../crds/base/object.ts';
import { ApiError, isStatus } from './api-error.ts';
import { applyBody } from './apply-body.ts';
import { collectionPath, groupVersionPath, objectPath } from './paths.ts';
import type { ApiRequest, Transport } from './transport.ts';

export interface CallOptions {
  signal?: AbortSignal | undefined;
}

export interface ListOptions extends CallOptions {
  namespace?: string | undefined;
  labelSelector?: string | undefined;
  fieldSelector?: string | undefined;
  metadataOnly?: boolean | undefined;
  /** A smaller page than the default bounds the memory that large objects take. */
  pageSize?: number | undefined;
}

export interface WriteOptions extends CallOptions {
  dryRun?: boolean;
  fieldManager?: string;
  subresource?: 'status';
}

export interface ListPage<T> {
  metadata: { resourceVersion: string; continue?: string; remainingItemCount?: number };
  items: T[];
}

export interface ClientHooks {
  /** This signal aborts every call that has no signal of its own. */
  signal?: AbortSignal;
  /** Runs just before each write is sent, and throws to stop it. */
  beforeWrite?: () => void;
  afterWrite?: (type: ResourceType<KubeObject>, object: KubeObject) => void;
}

const PAGE_SIZE = 500;

/**
 * Exchanges plain JSON with the API server, with no cache. Every call has a deadline, and every write is validated
 * strictly.
 */
export class KubeClient {
  readonly transport: Transport;
  private readonly hooks: ClientHooks;

  constructor(transport: Transport, hooks: ClientHooks = {}) {
    this.transport = transport;
    this.hooks = hooks;
  }

  /** Returns undefined when the object, or its whole type, does not exist. */
  async get<T extends KubeObject>(
    type: ResourceType<T>,
    name: ObjectName,
    options: CallOptions = {},
  ): Promise<T | undefined> {
    return (await this.getPath(objectPath(type, name), options)) as T | undefined;
  }

  /** Works as `get` does, but tells an object that does not exist from a type that is not served. */
  async lookUp<T extends KubeObject>(
    type: ResourceType<T>,
    name: ObjectName,
    { signal }: CallOptions = {},
  ): Promise<T | undefined | 'no such type'> {
    try {
      return (await this.call({ path: objectPath(type, name), signal })) as T;
    } catch (error) {
      if (isStatus(error, 404)) return error.objectName === undefined ? 'no such type' : undefined;
      throw error;
    }
  }

  /** Gets any JSON path, such as `/version`, and returns undefined on 404. */
  async getPath(path: string, { signal }: CallOptions = {}): Promise<unknown> {
    try {
      return await this.call({ path, signal });
    } catch (error) {
      if (isStatus(error, 404)) return undefined;
      throw error;
    }
  }

  /** Throws an ApiError with status 404 when the type does not exist. */
  async list<T extends KubeObject>(type: ResourceType<T>, options: ListOptions = {}): Promise<T[]> {
    const items: T[] = [];
    for await (const page of this.pages(type, options)) items.push(...page.items);
    return items;
  }

  async *pages<T extends KubeObject>(type: ResourceType<T>, options: ListOptions = {}): AsyncGenerator<ListPage<T>> {
    let next: string | undefined;
    do {
      const page = await this.page(type, options, next);
      yield page;
      next = page.metadata.continue;
    } while (next);
  }

  /** A list's version and length, for the cost of one item. The length is undefined if the API server does not tell it. */
  async listSummary(
    type: ResourceType<KubeObject>,
    { signal }: CallOptions = {},
  ): Promise<{ resourceVersion: string; length: number | undefined }> {
    const { items, metadata } = await this.page(type, { pageSize: 1, metadataOnly: true, signal });
    const remaining = metadata.continue ? metadata.remainingItemCount : 0;
    return {
      resourceVersion: metadata.resourceVersion,
      length: remaining === undefined ? undefined : items.length + remaining,
    };
  }

  /** Server-side apply, taking over conflicting fields. `metadata.uid` or `resourceVersion` make it conditional. */
  apply<T extends KubeObject>(type: ResourceType<T>, object: KubeObject, options: WriteOptions = {}): Promise<T> {
    const contentType = 'application/apply-patch+yaml';
    const path = objectPath(type, object.metadata, options.subresource);
    const body = applyBody(object);
    return this.write(type, { method: 'PATCH', path, contentType, query: { force: true }, body }, options);
  }

  /** Fails with 409 when the object exists, so use it for an object that must be created only once. */
  create<T extends KubeObject>(type: ResourceType<T>, object: KubeObject, options: WriteOptions = {}): Promise<T> {
    return this.write(
      type,
      { method: 'POST', path: collectionPath(type, object.metadata.namespace), body: object },
      options,
    );
  }

  /** Fails with 409 when `metadata.resourceVersion` is no longer current. */
  replace<T extends KubeObject>(type: ResourceType<T>, object: KubeObject, options: WriteOptions = {}): Promise<T> {
    const path = objectPath(type, object.metadata, options.subresource);
    return this.write(type, { method: 'PUT', path, body: object }, options);
  }

  mergePatch<T extends KubeObject>(
    type: ResourceType<T>,
    name: ObjectName,
    patch: object,
    options: WriteOptions = {},
  ): Promise<T> {
    const path = objectPath(type, name, options.subresource);
    return this.write(
      type,
      { method: 'PATCH', path, contentType: 'application/merge-patch+json', body: patch },
      options,
    );
  }

  /**
   * Deletes an object only if a fresh read shows the same UID and passes `stillWanted`, and only if it has not changed
   * since that read. After `accepted`, finalizers may still keep the object for a long time.
   */
  async delete<T extends KubeObject>(
    type: ResourceType<T>,
    seen: KubeObject,
    options: CallOptions & { stillWanted?: (fresh: T) => boolean } = {},
  ): Promise<'accepted' | 'gone' | 'changed'> {
    const fresh = await this.get(type, seen.metadata, options);
    if (!fresh) return 'gone';
    const { uid, resourceVersion, deletionTimestamp } = fresh.metadata;
    if (uid !== seen.metadata.uid || options.stillWanted?.(fresh) === false) return 'changed';
    if (deletionTimestamp) return 'accepted';
    try {
      await this.call({
        method: 'DELETE',
        path: objectPath(type, fresh.metadata),
        body: { preconditions: { uid, resourceVersion }, propagationPolicy: 'Background' },
        beforeSend: this.hooks.beforeWrite,
        signal: options.signal,
      });
      return 'accepted';
    } catch (error) {
      if (isStatus(error, 404)) return 'gone';
      if (isStatus(error, 409)) return 'changed';
      throw error;
    }
  }

  /** Looks up a kind that only a user's manifest names. Returns undefined when the server has no such kind. */
  async resolveType(apiVersion: string, kind: string, options: CallOptions = {}): Promise<ResourceType | undefined> {
    const group = (await this.getPath(groupVersionPath(apiVersion), options)) as
      { resources?: { name: string; kind: string; namespaced: boolean }[] } | undefined;
    const found = group?.resources?.find((resource) => resource.kind === kind && !resource.name.includes('/'));
    return found && { apiVersion, kind, plural: found.name, namespaced: found.namespaced };
  }

  /** Streams a body, such as a pod's log. Only `signal` limits how long that takes. */
  stream(path: string, query: ApiRequest['query'], signal: AbortSignal): Promise<IncomingMessage> {
    return this.transport.stream({ path, query, accept: '*/*', signal });
  }

  private async page<T extends KubeObject>(
    type: ResourceType<T>,
    options: ListOptions,
    next?: string,
  ): Promise<ListPage<T>> {
    const { namespace, labelSelector, fieldSelector, metadataOnly, pageSize = PAGE_SIZE, signal } = options;
    const page = (await this.call({
      path: collectionPath(type, namespace),
      query: { labelSelector, fieldSelector, limit: pageSize, continue: next },
      accept: metadataOnly ? 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1' : undefined,
      signal,
    })) as Omit<ListPage<T>, 'items'> & { items: T[] | null };
    const items = page.items ?? [];
    // A list of a built-in kind leaves apiVersion and kind out of its items.
    for (const item of items) Object.assign(item, { apiVersion: type.apiVersion, kind: type.kind });
    return { metadata: page.metadata, items };
  }

  private async write<T extends KubeObject>(
    type: ResourceType<T>,
    request: ApiRequest,
    options: WriteOptions,
  ): Promise<T> {
    const { dryRun, fieldManager = FIELD_MANAGER, signal } = options;
    const query = { ...request.query, fieldManager, fieldValidation: 'Strict', dryRun: dryRun ? 'All' : undefined };
    const written = (await this.call({ ...request, query, signal, beforeSend: this.hooks.beforeWrite })) as T;
    if (!dryRun) this.hooks.afterWrite?.(type, written);
    return written;
  }

  private call(request: ApiRequest): Promise<unknown> {
    return this.transport.json({ ...request, signal: request.signal ?? this.hooks.signal });
  }
}

export { ApiError, isStatus };
