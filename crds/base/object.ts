/** Kubernetes' object model as plain JSON: typed client models would drop the fields they do not know. */

export const API_GROUP = 'fleetwright.io';
export const API_VERSION = 'v1alpha1';
export const FIELD_MANAGER = 'fleetwright';
export const SHARD_LABEL = `${API_GROUP}/shard`;
/** A controller writes this annotation only to see it come back through its watch. A change to it runs nothing. */
export const READ_BARRIER = 'fleetwright.io/read-barrier';
export const RECONCILE_AT_ANNOTATION = `${API_GROUP}/reconcile-at`;
/** In this annotation kubectl keeps a copy of the whole object, including a Secret's data. */
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
/**
 * An apply that names this resourceVersion can only create: the server ignores the version for a missing object, and no
 * existing object has it.
 */
const VERSION_OF_NO_OBJECT = '1';

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
  blockOwnerDeletion?: boolean;
}

export interface FieldSet {
  [field: string]: FieldSet;
}

export interface ManagedFieldsEntry {
  manager?: string;
  operation?: string;
  subresource?: string;
  time?: string;
  fieldsV1?: FieldSet;
}

export interface ObjectMeta {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: ManagedFieldsEntry[];
}

export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
}

/** An object of any kind, with whatever fields that kind has. */
export type Manifest = KubeObject & Record<string, unknown>;

/** The fields of a kind's status that a command or another kind's controller writes. The kind's own controller leaves it alone. */
export interface StatusShare {
  readonly fieldManager: string;
  /** Top-level fields of the status. */
  readonly fields: readonly string[];
}

/** Where a kind lives in the API. */
export interface ResourceType<T extends KubeObject = Manifest> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** Shares are declared on the kind, because their writer may run in another process or be turned off. */
  readonly statusShares?: readonly StatusShare[];
  /** This field is never set. It only gives TypeScript the type of this kind's objects. */
  readonly objectType?: T;
}

export interface ObjectName {
  name: string;
  namespace?: string | undefined;
}

export function objectKey({ name, namespace }: ObjectName): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function isDnsLabel(text: string): boolean {
  return /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(text);
}

/** The body of an apply that conflicts unless the object is still as it was seen, or still missing. */
export function conditionalOn<T extends KubeObject>(live: KubeObject | undefined, object: T): T {
  const { uid, resourceVersion = VERSION_OF_NO_OBJECT } = live?.metadata ?? {};
  return { ...object, metadata: { ...object.metadata, uid, resourceVersion } };
}

export function apiGroup({ apiVersion }: { apiVersion: string }): string {
  return apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : '';
}

/** The name that kubectl, RBAC and the CRD use: `clusterdeployments.hive.openshift.io`. */
export function qualifiedPlural(type: ResourceType<KubeObject>): string {
  const group = apiGroup(type);
  return group ? `${type.plural}.${group}` : type.plural;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function annotation(object: KubeObject | undefined, name: string): string | undefined {
  return object?.metadata.annotations?.[name];
}

/** An empty label names no shard, as a missing one does. */
export function shardOf({ metadata }: KubeObject): string | undefined {
  return metadata.labels?.[SHARD_LABEL] || undefined;
}

export function isTerminating(object: KubeObject | undefined): boolean {
  return object?.metadata.deletionTimestamp !== undefined;
}

/** What we set in our last server-side apply of this object, if we ever applied it. */
export function appliedFields(live: KubeObject): FieldSet | undefined {
  return live.metadata.managedFields?.find(
    (entry) => entry.manager === FIELD_MANAGER && entry.operation === 'Apply' && !entry.subresource,
  )?.fieldsV1;
}

export function hasFinalizer({ metadata }: KubeObject, name: string | undefined): boolean {
  return name !== undefined && (metadata.finalizers?.includes(name) ?? false);
}

/** The finalizers with or without this one. It is undefined when they need no change, or may get none. */
export function finalizersWith(object: KubeObject, name: string, isWanted: boolean): string[] | undefined {
  if (hasFinalizer(object, name) === isWanted || (isWanted && isTerminating(object))) return undefined;
  const { finalizers = [] } = object.metadata;
  return isWanted ? [...finalizers, name] : finalizers.filter((other) => other !== name);
}
