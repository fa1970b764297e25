import { SHARD_LABEL } from '../../../crds/base/object.ts';
import { clusterLifecycleKind } from '../../../engines/lifecycle/index.ts';
import { callEtcd } from '../servers/etcd.ts';
import type { Hub } from './hub.ts';

const NAMED_AFTER_CLUSTER = ['clusterlifecycles', 'managedclusters', 'namespaces'];
/** etcd refuses a longer transaction. */
const MAX_OPERATIONS = 128;

/**
 * Takes a finished suite's clusters off the shared hub, where every later operator, stand-in and command would list them.
 * They go straight from etcd, because nothing is left to remove their finalizers, and deleting a namespace is costly.
 */
export async function sweepClusters({ client }: Hub, etcdUrl: string, suite: string): Promise<void> {
  const declared = await client.list(clusterLifecycleKind, { labelSelector: `${SHARD_LABEL}=${suite}` });
  // A test may declare a cluster under a name that is not the suite's own, to see it refused.
  const clusters = declared.map(({ metadata }) => metadata.name).filter((name) => name.startsWith(`${suite}-`));
  if (clusters.length === 0) return;
  // A hosted cluster's control plane has a namespace of its own.
  const names = new Set(clusters.flatMap((name) => [name, `${suite}-${name}`]));
  const everything = { key: btoa('/registry/'), range_end: btoa('/registry0'), keys_only: true };
  const { kvs = [] } = await callEtcd(etcdUrl, 'range', everything);
  const deletes = kvs.flatMap(({ key }) => {
    // A key ends with the namespace and the name, or without a namespace with the plural and the name.
    const [parent = '', name = ''] = atob(key).split('/').slice(-2);
    const isSwept = parent === suite || names.has(NAMED_AFTER_CLUSTER.includes(parent) ? name : parent);
    return isSwept ? [{ request_delete_range: { key } }] : [];
  });
  while (deletes.length > 0) await callEtcd(etcdUrl, 'txn', { success: deletes.splice(0, MAX_OPERATIONS) });
}
