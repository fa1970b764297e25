import { isDeepStrictEqual } from 'node:util';
import { standardStatusFields } from '../../crds/base/conditions.ts';
import { objectKey, shardOf } from '../../crds/base/object.ts';
import { isStatus } from '../kube/api-error.ts';
import type { KubeClient } from '../kube/client.ts';
import type { Informer } from './cache/informer.ts';
import type { Reconcilable } from './controller.ts';
import type { StatusOwnership } from './status-ownership.ts';

const MAX_ATTEMPTS = 5;

/** Writes one kind's status, and never over a status that the reconcile did not see. */
export class StatusWriter {
  private readonly client: KubeClient;
  private readonly informer: Informer<Reconcilable>;
  private readonly ownership: StatusOwnership;
  private readonly writing = new Set<string>();

  constructor(client: KubeClient, informer: Informer<Reconcilable>, ownership: StatusOwnership) {
    this.ownership = ownership;
    this.client = client;
    this.informer = informer;
  }

  isWriting(key: string): boolean {
    return this.writing.has(key);
  }

  /**
   * Returns false when the resource has since been replaced, moved to another shard, or given another status. An edit
   * of the spec does not stop the write, because the status names the generation that it describes, and may record
   * something that no later reconcile can know.
   */
  async write(seen: Reconcilable, status: object): Promise<boolean> {
    const key = objectKey(seen.metadata);
    const seenStatus = this.ownership.own(seen.status);
    // The cache already knows of most changes, which saves a conflict.
    let live = this.informer.store.get(key);
    for (let attempt = 1; live && live.metadata.uid === seen.metadata.uid; attempt++) {
      const liveStatus = this.ownership.own(live.status);
      const isCurrent = shardOf(live) === shardOf(seen) && isDeepStrictEqual(liveStatus, seenStatus);
      const next = isCurrent ? status : { ...firstRecords(seenStatus, status), ...liveStatus };
      try {
        if (!isDeepStrictEqual(next, liveStatus)) await this.apply(live, next);
        return isCurrent;
      } catch (error) {
        if (!isStatus(error, 404, 409) || attempt === MAX_ATTEMPTS) throw error;
      }
      live = await this.client.get(this.informer.type, seen.metadata);
      if (live) this.informer.noteWrite(live);
    }
    return false;
  }

  private async apply({ apiVersion, kind, metadata }: Reconcilable, status: object): Promise<void> {
    const { name, namespace, uid, resourceVersion } = metadata;
    const update = { apiVersion, kind, metadata: { name, namespace, uid, resourceVersion }, status };
    this.writing.add(objectKey(metadata));
    try {
      await this.client.apply(this.informer.type, update, { subresource: 'status' });
    } finally {
      this.writing.delete(objectKey(metadata));
    }
  }
}

/**
 * Returns the status fields that this reconcile was the first to fill, such as the record that a cluster was built.
 * They are written even when the rest is out of date, because they would otherwise be lost.
 */
function firstRecords(seenStatus: object, status: object): object {
  const known = { ...standardStatusFields, ...seenStatus };
  return Object.fromEntries(Object.entries(status).filter(([field]) => !Object.hasOwn(known, field)));
}
