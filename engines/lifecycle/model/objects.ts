import { apiGroup, objectKey } from '../../../crds/base/object.ts';
import type { KubeObject, Manifest, ObjectName } from '../../../crds/base/object.ts';
import type { AnyBlocker } from './blocker.ts';
import type { HubType } from './kinds.ts';
import type { Settings } from './settings.ts';

/** The objects of one cluster: how they are named, what the hub holds, and what it should hold. */

export interface Ref extends ObjectName {
  type: HubType;
  /** The hub need not serve the kind, because this cluster does not use it. */
  isOptional?: boolean;
  /** It is deleted together with the root, so cleanup leaves it alone. */
  goesWithRoot?: boolean;
  /** The spec no longer asks for it, so only cleanup needs to know whether it exists. */
  isOnlyCleanedUp?: boolean;
  /** Its contents exist nowhere else, so a backup of the hub must have it. */
  isIrreplaceable?: boolean;
}

/** Keys of a Secret that the user keeps, and the field that names it. */
export interface Source extends ObjectName {
  field: string;
  keys: string[];
  /** The Project Syn tenant that the Secret must name. */
  tenant?: string | undefined;
  /** What is wrong with the values, as a clause such as `has a "ca" that is no certificate`. It never quotes one. */
  check?: (() => string | undefined) | undefined;
}

/** A Secret of the cluster's that follows some keys of a source. */
export interface Copy {
  from: Source;
  to: Ref;
  /** The copy's name for a key, where it differs from the source's. */
  renamed?: Record<string, string>;
  /** The engine reads another Secret, so a rotation does not reach the cluster through this one. */
  isUnused?: boolean;
  /** Another tool made the Secret, and may have spaced the same values in another way. */
  isAdopted?: boolean;
}

/** What the hub holds for one cluster. */
export interface Live extends Settings {
  /** The name of the hub's own ManagedCluster. */
  hubCluster: string | undefined;
  /** The object whose deletion destroys the cluster. */
  root: Manifest | undefined;
  /** Every root, of any provider, that stands for a cluster of this name. */
  roots: Manifest[];
  /** Milliseconds since the epoch. */
  now: number;
  /** What the provider's `related` found. */
  related: Manifest[];
  /** Any object of the inventory, the sources or the manifests, by `refKey`. */
  objects: ReadonlyMap<string, Manifest>;
  release?: Release | undefined;
}

/** What an upgrade lets the chain write now. Without it, a built cluster keeps its images and its nodes. */
export interface Release {
  /** A new image for the control plane. */
  controlPlane?: { image: string; version: string };
  /** Whether pools may take the control plane's image. */
  mayMovePools?: boolean;
  /** The disruptive settings that may be written: the digest of each one's new value, by its key. */
  settings?: Record<string, string> | undefined;
}

export interface Desired {
  type: HubType;
  object: Manifest;
  /** The object is created if it is missing, and never compared or updated. */
  once?: boolean;
  /** The Secret's data is random, and made at the moment of the write. */
  generate?: 'etcd-key' | 'ssh-key-pair';
  /** The user's own values. Their digest is stored, because a comparison cannot see a key that left a list's item. */
  declared?: unknown;
  /** One of `install.manifests`, which several clusters may share. */
  isManifest?: boolean;
  /** For a path that the engine will not let change, the field of the ClusterLifecycle to revert. */
  immutable?: (path: string) => string | undefined;
  /** A merge patch to send first, for a change that an apply cannot make. The apply follows in the next round. */
  patch?: Record<string, unknown> | undefined;
  /** Writing it is safe only if an uncached read finds each of these as the cache has it. */
  preconditions?: Ref[];
  /** What to write instead if the hub's CRD is too old to have one of this object's fields. */
  fallback?: Desired | undefined;
}

export interface Rendering {
  objects: Desired[];
  /** Why the step does not hold even after the objects are written, as when a key is lost. */
  held?: AnyBlocker | undefined;
}

/** Objects that must be listed, because their names are not known. */
export interface Related {
  type: HubType;
  namespace: string;
  /** Only those whose `spec.clusterName` is this. */
  clusterName?: string;
  /** They only explain a wait, so the chain does without them if their kind cannot be read. */
  optional?: boolean;
  /** The engine deletes them with the root, which a plan then shows. */
  goesWithRoot?: boolean;
}

export function refKey(type: { apiVersion: string; kind: string }, name: ObjectName): string {
  return `${type.kind}.${apiGroup(type)}/${objectKey(name)}`;
}

export function keyOf(object: KubeObject): string {
  return refKey(object, object.metadata);
}

export function liveObject(live: Pick<Live, 'objects'>, ref: Ref): Manifest | undefined {
  return live.objects.get(refKey(ref.type, ref));
}

export function desire({ type, name, namespace }: Ref, body: Record<string, unknown> = {}): Desired {
  const metadata = Object.assign({}, body.metadata as object | undefined, namespace ? { name, namespace } : { name });
  return { type, object: { apiVersion: type.apiVersion, kind: type.kind, ...body, metadata } };
}
