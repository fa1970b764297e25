import { expect, test } from '@jest/globals';
import { clusterLifecycleKind, managedClusterType } from '../../../engines/lifecycle/index.ts';
import { machinePoolType } from '../../../engines/lifecycle/providers/hive/kinds.ts';
import { hostedClusterType, nodePoolType } from '../../../engines/lifecycle/providers/hypershift/kinds.ts';
import { clusterDeploymentType } from '../../../engines/lifecycle/providers/shared/cluster-deployment.ts';
import { fleetwright } from '../../sandbox/command.ts';
import { useLifecycle } from '../../support/lifecycle-suite.ts';
import { eventually } from '../../support/suite.ts';

const fleet = useLifecycle('health', { engines: { adminKubeconfig: 'apiVersion: v1\nkind: Config\n' } });
const { suite } = fleet;
const [cloud, hosted, edge] = ['health-aws', 'health-kubevirt', 'health-ai'];
const AVAILABLE = 'ManagedClusterConditionAvailable';

const health = (cluster: string, status: string, reason: string, part = '') =>
  suite.waitCondition(clusterLifecycleKind, cluster, {
    type: 'Healthy',
    status,
    reason,
    message: expect.stringContaining(part),
  });

/** Writes a condition as its engine would, beside the ones that the object has. */
async function report(type, name, namespace, conditionType, status, message, more = {}) {
  const others = (await suite.get(type, name, namespace)).status.conditions.filter((one) => one.type !== conditionType);
  const condition = {
    type: conditionType,
    status,
    reason: 'Test',
    message,
    lastTransitionTime: '2026-01-01T00:00:00Z',
  };
  await fleet.patch(type, name, namespace, { status: { conditions: [...others, condition], ...more } });
}

test('health is unknown during an install, and true once the agent reports', async () => {
  const release = fleet.engines.hold(cloud, 'install');
  await fleet.declare('aws', 'aws', { install: { hive: { machinePool: { replicas: 3 } } } });
  await health(cloud, 'Unknown', 'NotInstalled');
  const early = await fleetwright(['kubeconfig', cloud], { env: suite.hub.env });
  expect(early).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('has no admin kubeconfig') });
  release();
  await Promise.all([fleet.build('kubevirt', 'kubevirt'), fleet.build('ai', 'ai')]);
  for (const cluster of [cloud, hosted, edge]) await health(cluster, 'True', 'ClusterAvailable');
  // From here on the test writes what the engines would.
  await fleet.engines.stop();
});

test.each([cloud, hosted, edge])('%s: kubeconfig prints the Secret that status names', async (cluster) => {
  const { namespace, name } = (await fleet.status(cluster)).kubeconfigSecret;
  const { kubeconfig } = await fleet.secretData(namespace, name);
  expect(await fleetwright(['kubeconfig', cluster], { env: suite.hub.env })).toMatchObject({
    code: 0,
    stdout: kubeconfig,
  });
});

test.each([cloud, hosted, edge])(
  '%s: an agent that falls silent is unhealthy, and the cluster stays Ready',
  async (cluster) => {
    await report(managedClusterType, cluster, undefined, AVAILABLE, 'Unknown', 'stopped updating its lease');
    await health(cluster, 'False', 'Unreachable', 'stopped updating its lease');
    await fleet.reaches(cluster, 'Provisioned');
    await eventually(async () =>
      expect(await suite.operator.metrics()).toContain(
        `fleetwright_cluster_healthy{name="${cluster}",reason="Unreachable"} 0`,
      ),
    );
    await report(managedClusterType, cluster, undefined, AVAILABLE, 'True', '');
    await health(cluster, 'True', 'ClusterAvailable');
  },
);

test('status shows an unreachable cluster as unhealthy, with its addresses, and --exit-code fails it', async () => {
  const status = (...args) => fleetwright(['status', ...args], { env: suite.hub.env });
  const ofSuite = '--selector=fleetwright.io/shard=health';
  const [apiURL, consoleURL] = ['https://api.shop.example.com:6443', 'https://console.shop.example.com'];
  await fleet.patch(clusterDeploymentType, cloud, cloud, { status: { apiURL, webConsoleURL: consoleURL } });
  await eventually(async () => (await fleet.status(cloud)).consoleURL === consoleURL);
  await report(managedClusterType, cloud, undefined, AVAILABLE, 'Unknown', 'stopped updating its lease');
  await health(cloud, 'False', 'Unreachable');
  const [table, chain, json] = await Promise.all([
    status(ofSuite, '--unhealthy', '--exit-code'),
    status(cloud),
    status(ofSuite, '--not-ready', '--unhealthy', '-o', 'json'),
  ]);
  expect(table).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^NAME.*\nhealth-aws .* ready +Unhealthy +Unreachable +\S+\n$/),
    stderr: `3 clusters: 2 ready, 1 unhealthy. To see why, run: fleetwright status ${cloud}\n`,
  });
  const { kubeconfigSecret } = await fleet.status(cloud);
  expect(chain.stdout).toMatch(/Ready: Provisioned[^]*Not healthy for \w+: Unreachable\n.*stopped updating its lease/);
  for (const part of [apiURL, consoleURL, `fleetwright kubeconfig ${cloud}`]) expect(chain.stdout).toContain(part);
  expect(JSON.parse(json.stdout)).toMatchObject([
    { health: 'Ready', healthy: { status: 'False', reason: 'Unreachable' }, apiURL, consoleURL, kubeconfigSecret },
  ]);
  await fleet.patch(clusterDeploymentType, cloud, cloud, { status: { webConsoleURL: null } });
  await report(managedClusterType, cloud, undefined, AVAILABLE, 'True', '');
  await health(cloud, 'True', 'ClusterAvailable');
});

test("a Hive cluster's missing nodes show, and hibernation explains everything else", async () => {
  const machineSets = [{ name: 'a', replicas: 3, minReplicas: 3, maxReplicas: 3, readyReplicas: 1 }];
  await fleet.patch(machinePoolType, `${cloud}-worker`, cloud, { status: { machineSets } });
  await health(cloud, 'False', 'NodesMissing', 'has 1 of its 3 nodes');
  await report(clusterDeploymentType, cloud, cloud, 'Unreachable', 'True', 'no route');
  await health(cloud, 'False', 'Unreachable', 'no route');
  await fleet.patch(clusterDeploymentType, cloud, cloud, { status: { powerState: 'Hibernating' } });
  expect((await health(cloud, 'False', 'Hibernating')).message).not.toContain('no route');
});

test("a hosted cluster's pools and control plane show", async () => {
  const [{ name, namespace }] = (await suite.hub.client.list(nodePoolType))
    .filter(({ spec }) => spec.clusterName === hosted)
    .map(({ metadata }) => metadata);
  await fleet.patch(nodePoolType, name, namespace, { status: { replicas: 0 } });
  await health(hosted, 'False', 'NodesMissing', 'has 0 of its');
  const controlPlaneEndpoint = { host: 'fd00::1', port: 6443 };
  await report(hostedClusterType, hosted, namespace, 'Degraded', 'True', 'etcd has 1 unavailable', {
    controlPlaneEndpoint,
  });
  await health(hosted, 'False', 'Degraded', 'etcd has 1 unavailable');
  expect((await fleet.status(hosted)).apiURL).toBe('https://[fd00::1]:6443');
});

test.each([cloud, edge])(
  '%s: the version and the addresses are those of the running cluster, even when stalled',
  async (cluster) => {
    await fleet.edit(cluster, { version: '4.21.3', profiles: ['health-missing'] });
    await fleet.reaches(cluster, 'ProfileNotFound');
    const claim = (version: string, url: string) => {
      const clusterClaims = [
        { name: 'version.openshift.io', value: version },
        { name: 'consoleurl.cluster.open-cluster-management.io', value: url },
      ];
      return fleet.patch(managedClusterType, cluster, undefined, { status: { clusterClaims } });
    };
    const shows = (expected: object) =>
      eventually(async () => expect(await fleet.status(cluster)).toMatchObject(expected));
    await claim('4.20.17', 'https://console.example.com');
    await fleet.patch(clusterDeploymentType, cluster, cluster, { status: { apiURL: 'https://api.example.com:6443' } });
    await shows({
      version: '4.20.17',
      apiURL: 'https://api.example.com:6443',
      consoleURL: 'https://console.example.com',
    });
    expect(await suite.kubectl('get', 'clc', cluster)).toMatch(/VERSION +STEP +HEALTHY[^]* 4\.20\.17 /);

    await claim('4.20; reboot', 'javascript:alert(1)');
    await shows({ version: '4.20.8' });
    expect((await fleet.status(cluster)).consoleURL).toBeUndefined();
  },
);

test('the series of each cluster can be switched off', async () => {
  expect(await suite.operator.metrics()).toContain(`fleetwright_cluster_step_seconds{name="${edge}",step="guard"`);
  await suite.operator.stop();
  await suite.startOperator({
    args: ['--controllers=cluster-lifecycle', '--hub-name=test-hub', '--cluster-metrics=false'],
  });
  await eventually(async () => (await suite.operator.metric('fleetwright_clusters', { state: 'stalled' })) === 2);
  expect(await suite.operator.metrics()).not.toContain('fleetwright_cluster_');
});
