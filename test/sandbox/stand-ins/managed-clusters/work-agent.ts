import { annotation, apiGroup } from '../../../../crds/base/object.ts';
import type { Manifest, ResourceType } from '../../../../crds/base/object.ts';
import { digestOf } from '../../../../engines/json/digest.ts';
import { errorMessage } from '../../../../operator/base/errors.ts';
import { condition, conditionOf, withConditions } from '../engines/support/conditions.ts';
import type { Condition } from '../engines/support/resources.ts';
import { feedbackOf } from './feedback.ts';
import type { ClusterApi } from './memory-api.ts';
import { typeOf } from './resources.ts';
import type { ManifestConfig, ManifestStatus, ManifestWork } from './resources.ts';

/**
 * OCM's work agent (open-cluster-management-io/ocm, pkg/work/spoke). As there, applying and reporting are separate, so
 * a work can be Applied at a new generation while its values still answer the old one.
 */

export const WORK_FINALIZER = 'cluster.open-cluster-management.io/manifest-work-cleanup';
const OBJECT_HASH = 'open-cluster-management.io/object-hash';

export function isApplied(work: ManifestWork): boolean {
  const applied = conditionOf(work, 'Applied');
  return applied?.status === 'True' && applied.observedGeneration === work.metadata.generation;
}

/** Applies each manifest, and returns the work with its new status. */
export async function applyWork(api: ClusterApi, work: ManifestWork): Promise<ManifestWork> {
  const { generation: observedGeneration } = work.metadata;
  const manifests: ManifestStatus[] = [];
  for (const [ordinal, manifest] of work.spec.workload.manifests.entries()) {
    const { plural: resource } = manifestType(manifest);
    const { name, namespace = '' } = manifest.metadata;
    const [group, version = ''] = [apiGroup(manifest), manifest.apiVersion.split('/').at(-1)];
    const resourceMeta = { ordinal, group, version, kind: manifest.kind, resource, namespace, name };
    const applied = await applyManifest(api, manifest, configOf(work, resourceMeta)).then(
      () => condition('Applied', true, 'AppliedManifestComplete', 'Apply manifest complete'),
      (error: unknown) =>
        condition('Applied', false, 'AppliedManifestFailed', `Failed to apply manifest: ${errorMessage(error)}`),
    );
    const earlier = work.status?.resourceStatus?.manifests?.find(
      ({ resourceMeta: other }) => other.kind === manifest.kind && other.name === name && other.namespace === namespace,
    );
    const conditions = withConditions(earlier?.conditions, [{ ...applied, observedGeneration }]);
    manifests.push({ ...earlier, resourceMeta, conditions });
  }
  const applied = manifests.every(
    ({ conditions }) => conditionOf({ status: { conditions } }, 'Applied')?.status === 'True',
  )
    ? condition('Applied', true, 'AppliedManifestWorkComplete', 'Apply manifest work complete')
    : condition('Applied', false, 'AppliedManifestWorkFailed', 'Failed to apply manifest work');
  const conditions = withConditions(work.status?.conditions, [{ ...applied, observedGeneration }]);
  return { ...work, status: { conditions, resourceStatus: { manifests } } };
}

/** Reads each object back. One that cannot be read keeps its old values. */
export async function reportWork(api: ClusterApi, work: ManifestWork): Promise<ManifestWork> {
  const manifests: ManifestStatus[] = [];
  for (const status of work.status?.resourceStatus?.manifests ?? []) {
    const { group, version, kind, namespace, name } = status.resourceMeta;
    const type = typeOf(group ? `${group}/${version}` : version, kind, namespace !== '');
    const update = (conditions: Condition[], rest = {}): void =>
      void manifests.push({ ...status, ...rest, conditions: withConditions(status.conditions, conditions) });
    try {
      const object = await api.get(type, { name, namespace: namespace || undefined });
      if (object) {
        const { conditions, statusFeedback } = feedbackOf(object, configOf(work, status.resourceMeta));
        const available = condition('Available', true, 'ResourceAvailable', 'Resource is available');
        update([available, ...conditions], { statusFeedback });
      } else update([condition('Available', false, 'ResourceNotAvailable', 'Resource is not available')]);
    } catch (error) {
      const message = `Failed to fetch resource: ${errorMessage(error)}`;
      update([condition('Available', 'Unknown', 'FetchingResourceFailed', message)]);
    }
  }
  return { ...work, status: { ...work.status, resourceStatus: { manifests } } };
}

/** What a deleted work leads to. It throws, and the work stays, while the agent may not read one of its objects. */
export async function releaseWork(api: ClusterApi, work: ManifestWork): Promise<void> {
  for (const manifest of work.spec.workload.manifests) {
    const type = manifestType(manifest);
    const object = await api.get(type, manifest.metadata);
    const { name, namespace = '' } = manifest.metadata;
    const config = configOf(work, { group: apiGroup(manifest), resource: type.plural, namespace, name });
    const isOwned =
      work.spec.deleteOption?.propagationPolicy !== 'Orphan' && config.updateStrategy?.type !== 'ReadOnly';
    if (object && isOwned) await api.delete(type, object);
  }
}

function manifestType({ apiVersion, kind, metadata }: Manifest): ResourceType {
  return typeOf(apiVersion, kind, metadata.namespace !== undefined);
}

/** A name or a namespace may be `*`. Of the entries that match, the first that has a setting gives it. */
function configOf(work: ManifestWork, meta: ManifestConfig['resourceIdentifier']): ManifestConfig {
  const matching = (work.spec.manifestConfigs ?? []).filter(
    ({ resourceIdentifier: { group = '', resource, namespace = '', name } }) =>
      group === meta.group &&
      resource === meta.resource &&
      fits(meta.namespace ?? '', namespace) &&
      fits(meta.name, name),
  );
  return {
    resourceIdentifier: meta,
    updateStrategy: matching.find(({ updateStrategy }) => updateStrategy)?.updateStrategy,
    feedbackRules: matching.find(({ feedbackRules }) => feedbackRules?.length)?.feedbackRules,
    conditionRules: matching.find(({ conditionRules }) => conditionRules?.length)?.conditionRules,
  };
}

function fits(text: string, pattern: string): boolean {
  if (pattern !== '*' && pattern.includes('*')) throw new Error('the stand-in plays only a wildcard that stands alone');
  return pattern === '*' || pattern === text;
}

async function applyManifest(api: ClusterApi, manifest: Manifest, config: ManifestConfig): Promise<void> {
  const { type: strategy = 'Update', serverSideApply = {} } = config.updateStrategy ?? {};
  if (strategy === 'ReadOnly') return;
  const type = manifestType(manifest);
  const existing = await api.get(type, manifest.metadata);
  if (strategy !== 'ServerSideApply') {
    const metadata = { ...manifest.metadata, resourceVersion: existing?.metadata.resourceVersion };
    if (!existing) await api.apply(type, manifest, { fieldManager: 'work-agent' });
    else if (strategy === 'Update') await api.replace(type, { ...manifest, metadata }, { fieldManager: 'work-agent' });
    return;
  }
  const { force, fieldManager = 'work-agent', ignoreFields = [] } = serverSideApply;
  if (!force || ignoreFields.some((field) => field.condition !== 'OnSpokeChange'))
    throw new Error('the stand-in plays only forced applies, and only OnSpokeChange');
  // With ignoreFields, a manifest is applied once. The hash stays on the object after the work has gone.
  const hash = ignoreFields.length > 0 ? digestOf(manifest) : undefined;
  if (hash && annotation(existing, OBJECT_HASH) === hash) return;
  const annotations = { ...manifest.metadata.annotations, ...(hash && { [OBJECT_HASH]: hash }) };
  await api.apply(type, { ...manifest, metadata: { ...manifest.metadata, annotations } }, { fieldManager });
}
