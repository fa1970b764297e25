import { annotation, apiGroup } from '../../../crds/base/object.ts';
import type { Manifest, ObjectName, ResourceType } from '../../../crds/base/object.ts';
import { stall } from '../../../crds/base/result.ts';
import { describe } from '../../json/messages.ts';
import { at, fieldsAt, listAt, parseJson, textAt } from '../../json/paths.ts';
import { quoted } from '../../lifecycle/model/blocker.ts';
import type { Blocker } from '../../lifecycle/model/blocker.ts';
import { hubType } from '../../lifecycle/model/kinds.ts';
import { UPGRADE_WORK_LABEL, manifestWorkType } from './kind.ts';
import { desire, liveObject } from '../../lifecycle/model/objects.ts';
import type { Desired, Ref } from '../../lifecycle/model/objects.ts';
import type { Cluster } from '../../lifecycle/model/provider.ts';
import type { Observed } from '../../lifecycle/model/step.ts';

/**
 * A standalone cluster is upgraded through three ManifestWorks, which need no credential and no route to the cluster.
 * `access` gives its work agent a role, `watch` reads its objects back, and `act` exists only while we change them.
 * A feature that the cluster's spec turns on has a further work, which says what the role must also allow.
 */

/** In the order in which they are created. They are removed in the reverse order. */
export const PURPOSES = [
  'access',
  'watch',
  'image',
  'image-request',
  'operators',
  'operators-act',
  'act',
  'precache',
] as const;
export type Purpose = (typeof PURPOSES)[number];

/** An object on the managed cluster. */
export interface RemoteRef extends ObjectName {
  type: ResourceType;
}

const CONFIG = 'config.openshift.io/v1';
const configMapType = hubType('v1', 'ConfigMap', 'namespaced');
export const poolType = hubType('machineconfiguration.openshift.io/v1', 'MachineConfigPool', 'cluster');

export const CLUSTER_VERSION: RemoteRef = { type: hubType(CONFIG, 'ClusterVersion', 'cluster'), name: 'version' };
export const MACHINE_CONFIG: RemoteRef = {
  type: hubType(CONFIG, 'ClusterOperator', 'cluster'),
  name: 'machine-config',
};
export const ADMIN_ACKS: RemoteRef = { type: configMapType, namespace: 'openshift-config', name: 'admin-acks' };
export const ADMIN_GATES: RemoteRef = {
  type: configMapType,
  namespace: 'openshift-config-managed',
  name: 'admin-gates',
};
const ROLE: RemoteRef = {
  type: hubType('rbac.authorization.k8s.io/v1', 'ClusterRole', 'cluster'),
  name: 'fleetwright-upgrade',
};

/** On each object that `act` changes. When `watch` returns its new value, the other values also show the change. */
export const REVISION = 'fleetwright.io/revision';
/** On a pool: whether we paused it. It outlives the work, so a pool is unpaused even if the hub lost that. */
export const PAUSED_BY_US = 'fleetwright.io/paused';
/** On a pool that we paused: the version that its machines stay at. */
export const PAUSED_AT = 'fleetwright.io/paused-at';

/** On a work: the RBAC rules, as JSON, that it adds to the agent's role. */
export const AGENT_RULES = 'fleetwright.io/agent-rules';

export function poolRef(name: string): RemoteRef {
  return { type: poolType, name };
}

export function workRef({ name }: Cluster, purpose: Purpose): Ref {
  return { type: manifestWorkType, name: `fleetwright-${purpose}`, namespace: name };
}

export interface WorkItem {
  ref: RemoteRef;
  body?: Record<string, unknown>;
  config: object;
}

export interface TypeConfig {
  type: ResourceType;
  config: object;
}

/**
 * The agent applies the manifest once. Otherwise it would force an admin's later change back every few minutes. Changes
 * that share an `id` share a field manager, and a later one erases the fields of an earlier one that it leaves out.
 */
export function appliedOnce(id: string): object {
  const ignoreFields = [{ condition: 'OnSpokeChange', jsonPaths: ['.spec'] }];
  const serverSideApply = { force: true, fieldManager: `work-agent-fleetwright-${id}`, ignoreFields };
  return { updateStrategy: { type: 'ServerSideApply', serverSideApply } };
}

interface WorkOptions {
  annotations?: Record<string, unknown>;
  propagationPolicy?: string;
  /** What the agent must be allowed for this work. Its role has these rules for as long as the work exists. */
  rules?: object[] | undefined;
  /**
   * Each fills in what the items of its type leave out of their own config. It must not give their strategy, because an
   * agent before multicluster engine 2.8 knows no wildcard, and would replace the objects.
   */
  typeConfigs?: TypeConfig[];
}

/** Every work orphans its objects unless told otherwise: a work that owned the ClusterVersion would delete it. */
export function desiredWork(
  cluster: Cluster,
  purpose: Purpose,
  items: WorkItem[],
  { annotations = {}, propagationPolicy = 'Orphan', rules, typeConfigs = [] }: WorkOptions = {},
): Desired {
  const wildcards = typeConfigs.map(({ type, config }): WorkItem => ({ ref: { type, name: '*' }, config }));
  const spec = {
    deleteOption: { propagationPolicy },
    workload: { manifests: items.map(({ ref, body }) => desire(ref, body).object) },
    // An identifier that matches no manifest would silently select the strategy Update, which replaces the object.
    manifestConfigs: [...items, ...wildcards].map(({ ref: { type, name, namespace }, config }) => ({
      resourceIdentifier: { group: apiGroup(type) || undefined, resource: type.plural, namespace, name },
      ...config,
    })),
  };
  const metadata = {
    labels: { [UPGRADE_WORK_LABEL]: purpose },
    annotations: { ...annotations, ...(rules && { [AGENT_RULES]: JSON.stringify(rules) }) },
  };
  return { ...desire(workRef(cluster, purpose), { metadata, spec }), declared: spec };
}

/** A reference with an empty name stands for every object of its kind. */
export function agentRule({ type, name }: RemoteRef, verbs: string[]): object {
  return { apiGroups: [apiGroup(type)], resources: [type.plural], ...(name && { resourceNames: [name] }), verbs };
}

/**
 * The role has no `create`, so a misspelt pool fails instead of coming into being. It is orphaned until the other works
 * have gone: the agent cannot release a work whose objects it may not read, and a detach deletes all works at once.
 */
export function accessWork(cluster: Cluster, observed: Observed, isLeaving = false): Desired {
  const further = PURPOSES.flatMap((purpose) =>
    listAt(parseJson(annotation(liveObject(observed, workRef(cluster, purpose)), AGENT_RULES) ?? '[]')),
  );
  const body = {
    metadata: { labels: { 'open-cluster-management.io/aggregate-to-work': 'true' } },
    rules: [
      agentRule(CLUSTER_VERSION, ['get', 'patch']),
      agentRule(MACHINE_CONFIG, ['get']),
      agentRule(poolRef(''), ['get', 'patch']),
      ...further,
    ],
  };
  const items = [{ ref: ROLE, body, config: { updateStrategy: { type: 'Update' } } }];
  return desiredWork(cluster, 'access', items, { propagationPolicy: isLeaving ? 'Foreground' : 'Orphan' });
}

function isOf({ type, name, namespace = '' }: RemoteRef, kind: unknown, metadata: unknown): boolean {
  return type.kind === kind && name === at(metadata, 'name') && namespace === (at(metadata, 'namespace') ?? '');
}

export function manifestsOf(work: Manifest | undefined): unknown[] {
  return listAt(work, 'spec', 'workload', 'manifests');
}

export function manifestIn(work: Manifest | undefined, ref: RemoteRef): unknown {
  return manifestsOf(work).find((manifest) => isOf(ref, at(manifest, 'kind'), at(manifest, 'metadata')));
}

/** The agent's entry for one object of a work. */
export function statusIn(work: Manifest | undefined, ref: RemoteRef): unknown {
  return listAt(work, 'status', 'resourceStatus', 'manifests').find((entry) =>
    isOf(ref, at(entry, 'resourceMeta', 'kind'), at(entry, 'resourceMeta')),
  );
}

export function conditionIn(
  status: unknown,
  type: string,
): Partial<Record<'status' | 'message', string>> & {
  observedGeneration?: unknown;
} {
  return fieldsAt(listAt(status, 'conditions').find((entry) => textAt(entry, 'type') === type));
}

/** The agent's message, if it has tried to apply this object as the work is now, and failed. */
export function applyError(work: Manifest | undefined, ref: RemoteRef): string | undefined {
  const { status, message = '', observedGeneration } = conditionIn(statusIn(work, ref), 'Applied');
  const generation = observedGeneration ?? conditionIn(work?.status, 'Applied').observedGeneration;
  return status === 'False' && generation === work?.metadata.generation ? message : undefined;
}

export function workFailed(
  verb: 'read' | 'apply',
  { type, ...metadata }: RemoteRef,
  error: string,
): Blocker<'WorkFailed'> {
  const object = describe({ kind: type.kind, metadata });
  return stall('WorkFailed', `The cluster's work agent cannot ${verb} ${object}: ${quoted(error) ?? ''}.`);
}

export function accessError(work: Manifest | undefined): string | undefined {
  return applyError(work, ROLE);
}

export function isApplied(work: Manifest): boolean {
  const { status, observedGeneration } = conditionIn(work.status, 'Applied');
  return status === 'True' && observedGeneration === work.metadata.generation;
}
