import { objectKey, qualifiedPlural } from '../../crds/base/object.ts';
import type { KubeObject, ObjectName, ResourceType } from '../../crds/base/object.ts';
import { ObjectIndex } from '../../engines/json/object-index.ts';
import { hubSecretType, rootTypes } from '../../engines/lifecycle/index.ts';
import type { HubReader, Query } from '../../engines/lifecycle/index.ts';
import type { KubeClient } from '../../operator/kube/client.ts';

/** An object costs about this many times as much when it is read alone as when it comes in a list. */
const READS_PER_LISTED = 5;
/** A command that reads no more clusters than this lists nothing. */
export const FEW_CLUSTERS = 16;
/** A kind that is asked for no more often than this, as profiles may be, is not listed. */
const FEW_READS = 3;

export interface ListingReader extends HubReader {
  /** Says how many clusters will be read. If they are many, the kinds that each of them needs are listed at once. */
  expect: (clusters: number) => void;
}

/**
 * A reader for one command. Once it has been asked for many objects of a kind, it lists the kind and answers from that. It
 * gives up on a list that is much longer than `clusters`, as on a large hub of which few clusters are read, and on
 * one that it may not make. It never lists Secrets, so that only those that are needed leave the hub. Even their
 * metadata can hold their data, in the annotation that kubectl adds.
 */
export function listingReader(real: HubReader, client: KubeClient, clusters: number): ListingReader {
  let expected = clusters;
  const asked = new Map<string, { count: number; listing?: Promise<ObjectIndex | undefined> }>();
  const listingOf = async (type: ResourceType<KubeObject>, reads = 1): Promise<ObjectIndex | undefined> => {
    const kind = asked.get(qualifiedPlural(type)) ?? { count: 0 };
    asked.set(qualifiedPlural(type), kind);
    if (type.plural === hubSecretType.plural || expected <= FEW_CLUSTERS || (kind.count += reads) <= FEW_READS)
      return undefined;
    return (kind.listing ??= listUpTo(client, type, expected * READS_PER_LISTED).catch(() => undefined));
  };
  return {
    ...real,
    expect(count) {
      expected = Math.max(expected, count);
      for (const type of rootTypes) void listingOf(type, count);
    },
    async list<T extends KubeObject>(type: ResourceType<T>): Promise<T[]> {
      const listing = await asked.get(qualifiedPlural(type))?.listing;
      return listing ? (listing.list() as T[]) : real.list(type);
    },
    async get<T extends KubeObject>(type: ResourceType<T>, name: ObjectName): Promise<T | undefined> {
      const listing = await listingOf(type);
      if (!listing) return real.get(type, name);
      return listing.get(type.namespaced ? objectKey(name) : name.name) as T | undefined;
    },
    async find<T extends KubeObject>(type: ResourceType<T>, query: Query<T>, value: string): Promise<T[]> {
      const listing = await listingOf(type);
      return listing ? listing.find(query, value) : real.find(type, query, value);
    },
  };
}

async function listUpTo(
  client: KubeClient,
  type: ResourceType<KubeObject>,
  most: number,
): Promise<ObjectIndex | undefined> {
  const listing = new ObjectIndex();
  let listed = 0;
  for await (const { items, metadata } of client.pages(type, {})) {
    for (const object of items) listing.set(objectKey(object.metadata), object);
    listed += items.length;
    if (metadata.continue && listed + (metadata.remainingItemCount ?? 0) > most) return undefined;
  }
  return listing;
}
