import path from 'node:path';
import { expect, test } from '@jest/globals';
import { modelOf, testGuards } from '../../support/mutation.ts';
import { guards } from './guards.ts';

const RUNS = 2000;

const modelWith = modelOf(path.join(import.meta.dirname, 'model.ts'), guards);

test(`no invariant breaks in ${RUNS} random interleavings of crashes, stale reads, restores, strangers and spec flips`, async () => {
  const { seen, ...violation } = await (await modelWith()).explore(RUNS);
  expect(violation).toEqual({});
  const kinds = ['ManagedCluster', 'HostedCluster', 'ClusterDeployment', 'ClusterInstance', 'Namespace', 'Secret'];
  const reasons = ['Provisioned', 'Destroyed', 'ForeignCluster', 'EtcdKeyLost', 'DestroyInProgress', 'EngineChanged'];
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...kinds.map((kind) => `deleted ${kind}`),
      ...reasons,
      'ClusterMissing',
      'SSHKeyLost',
      'upgraded a pool',
      'moved a NodePool to a named image',
    ]),
  );
}, 600_000);

testGuards(modelWith, guards, RUNS);
