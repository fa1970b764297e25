import { describe, expect, test } from '@jest/globals';
import { resolveCluster } from '../../../engines/lifecycle/index.ts';
import { inspectWatch } from '../../../engines/upgrade/cluster/checks/watch.ts';
import { manifestWorkType } from '../../../engines/upgrade/index.ts';
import { watchWork } from '../../../engines/upgrade/methods/manifest-work/watch.ts';
import { readingWorksOnce } from '../../../engines/upgrade/works/read.ts';
import { MemoryApi } from '../../sandbox/stand-ins/managed-clusters/memory-api.ts';
import { typeOf } from '../../sandbox/stand-ins/managed-clusters/resources.ts';
import { applyWork, reportWork } from '../../sandbox/stand-ins/managed-clusters/work-agent.ts';
import { declaration } from '../../support/lifecycle-fixtures.ts';

test('a turn reads each work once, and the next turn reads it again', async () => {
  let reads = 0;
  const hub = { get: async () => ++reads };
  const read = (reader, name) => reader.get(manifestWorkType, { name, namespace: 'shop' });
  const turn = readingWorksOnce(hub);
  expect([await read(turn, 'act'), await read(turn, 'watch'), await read(turn, 'act')]).toEqual([1, 2, 1]);
  expect(await read(readingWorksOnce(hub), 'act')).toBe(3);
});

describe('the checks of a watch work', () => {
  const checks = { onlineSince: '', removedAPIs: {} };
  const cluster = resolveCluster(declaration('shop', { install: { engine: 'imported' } }), () => undefined);
  const { object: work } = watchWork({ cluster, checks, questions: { acks: [], pools: [] } });
  const conditions = [
    { type: 'Available', status: 'True' },
    { type: 'Degraded', status: 'True' },
  ];

  async function answer(manifestConfigs) {
    const api = new MemoryApi();
    const put = (kind: string, name: string) =>
      api.replace(typeOf('config.openshift.io/v1', kind), { metadata: { name }, status: { conditions } });
    await put('ClusterVersion', 'version');
    for (const name of ['etcd', 'machine-config']) await put('ClusterOperator', name);
    const answered = await reportWork(api, await applyWork(api, { ...work, spec: { ...work.spec, manifestConfigs } }));
    return inspectWatch(answered, checks).troubles.map(({ kind, subject }) => `${kind}/${subject}`);
  }

  test('ask every operator through one wildcard', async () => {
    expect(JSON.stringify(work).match(/Degraded-status/g)).toHaveLength(1);
    expect(await answer(work.spec.manifestConfigs)).toEqual([
      'ClusterOperatorDegraded/etcd',
      'ClusterOperatorDegraded/machine-config',
    ]);
  });

  test('hold the upgrade, and write nothing, where the agent knows no wildcard', async () => {
    const named = work.spec.manifestConfigs.filter(({ resourceIdentifier }) => resourceIdentifier.name !== '*');
    expect(named.map(({ resourceIdentifier, updateStrategy }) => [resourceIdentifier.name, updateStrategy])).toEqual(
      work.spec.workload.manifests.map(({ metadata }) => [metadata.name, { type: 'ReadOnly' }]),
    );
    expect(await answer(named)).toEqual(['CheckUnavailable/clusterOperators']);
  });
});
