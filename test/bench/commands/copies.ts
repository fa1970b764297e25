import { randomUUID } from 'node:crypto';
import { namespaceType, secretType } from '../../../crds/base/core-types.ts';
import { API_GROUP, appliedFields } from '../../../crds/base/object.ts';
import type { KubeObject, Manifest } from '../../../crds/base/object.ts';
import type { ClusterLifecycle } from '../../../crds/cluster-lifecycle/kind.ts';
import type { LifecycleProfile } from '../../../crds/cluster-lifecycle/profile.ts';
import { digestOf } from '../../../engines/json/digest.ts';
import { fieldsAt, pick } from '../../../engines/json/paths.ts';
import {
  DEFAULT_SETTINGS,
  clusterLifecycleKind,
  emptyHub,
  encode,
  mergeCluster,
} from '../../../engines/lifecycle/index.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { callEtcd } from '../../sandbox/servers/etcd.ts';
import { withOwnHosts } from '../../support/lifecycle-fixtures.ts';
import { applyAll } from '../lifecycle/rig.ts';

/** Clusters that differ only in their names and their hosts' addresses. The hub has the original. */
export interface Family {
  original: ClusterLifecycle;
  copies: ClusterLifecycle[];
}

const decode = (text: unknown): string => Buffer.from(String(text), 'base64').toString();

/**
 * Gives each copy all that the hub holds for its original, which is many times faster than building it. Custom resources
 * go straight into etcd, because no single request can write an object with its status and its field managers.
 */
export async function copyClusters(
  { hub: { client }, controlPlane: { etcd } }: Sandbox,
  families: Family[],
  profiles: LifecycleProfile[],
): Promise<void> {
  const { kvs = [] } = await callEtcd(etcd.url, 'range', {
    key: encode('/registry/'),
    range_end: encode('/registry0'),
  });
  // Built-in kinds are stored as protocol buffers.
  const custom = kvs
    .map(({ key, value }) => ({ key: decode(key), json: decode(value) }))
    .filter(({ json }) => json.startsWith('{'));
  const builtIn: Manifest[] = [...(await client.list(namespaceType)), ...(await client.list(secretType))].map(
    (one) => ({ ...one }),
  );
  const applied: Manifest[][] = [];
  for (const { original, copies } of families) {
    const name = new RegExp(`${original.metadata.name}(?!\\d)`, 'g');
    const resources = custom.filter(({ key }) => key.search(name) >= 0);
    const objects = builtIn.filter(({ metadata }) => metadata.name.search(name) >= 0);
    const uids = resources.map(({ json }) => (JSON.parse(json) as KubeObject).metadata.uid ?? '');
    const before = [...derivedValues(original, profiles), ...uids];
    for (const copy of copies) {
      const after = [...derivedValues(copy, profiles), ...uids.map(() => randomUUID())];
      const rename = (text: string): string =>
        before.reduce(
          (all, from, index) => all.replaceAll(from, after[index] ?? ''),
          text.replace(name, copy.metadata.name),
        );
      const puts = resources.map(({ key, json }) => ({ key: encode(rename(key)), value: encode(rename(json)) }));
      await callEtcd(etcd.url, 'txn', { success: puts.map((put) => ({ request_put: put })) });
      applied.push(objects.map((object) => renamed(object, rename)));
    }
  }
  await applyAll(client, applied);
}

/** Through the API server, deleting thousands of ClusterLifecycles would outlast a request's deadline. */
export async function removeDeclarations({ controlPlane: { etcd } }: Sandbox): Promise<void> {
  const prefix = `/registry/${API_GROUP}/${clusterLifecycleKind.plural}`;
  const range = { key: encode(`${prefix}/`), range_end: encode(`${prefix}0`) };
  await callEtcd(etcd.url, 'txn', { success: [{ request_delete_range: range }] });
}

/** What follows from a cluster's name without holding it: the start of its MAC addresses, and its objects' digests. */
function derivedValues(resource: ClusterLifecycle, profiles: LifecycleProfile[]): string[] {
  const cluster = mergeCluster(resource, (name) => profiles.find(({ metadata }) => metadata.name === name));
  const { objects } = cluster.provider.objects(cluster, emptyHub(DEFAULT_SETTINGS));
  return [withOwnHosts(cluster.name, '00:11:22:33:'), ...objects.map(({ declared = null }) => digestOf(declared))];
}

function renamed(object: Manifest, rename: (text: string) => string): Manifest {
  // A default that is applied becomes ours, and the next apply would remove it.
  const ownType = appliedFields(object)?.['f:type'] ? ['type'] : [];
  const metadata = pick({ ...object.metadata }, ['name', 'namespace', 'labels', 'annotations']);
  const copy = JSON.parse(
    rename(JSON.stringify({ ...pick(object, ['apiVersion', 'kind', ...ownType]), metadata })),
  ) as Manifest;
  const data = Object.entries(fieldsAt(object, 'data')).map(([key, value]) => [key, btoa(rename(atob(String(value))))]);
  return data.length > 0 ? { ...copy, data: Object.fromEntries(data) as object } : copy;
}
