import { expect, test } from '@jest/globals';
import { configMapType, namespaceType, secretType } from '../../../crds/base/core-types.ts';
import { clusterLifecycleKind } from '../../../engines/lifecycle/index.ts';
import { machinePoolType } from '../../../engines/lifecycle/providers/hive/kinds.ts';
import { hostedClusterType, nodePoolType } from '../../../engines/lifecycle/providers/hypershift/kinds.ts';
import { clusterDeploymentType } from '../../../engines/lifecycle/providers/shared/cluster-deployment.ts';
import { bareMetalHostType, clusterInstanceType } from '../../../engines/lifecycle/providers/siteconfig/kinds.ts';
import { fleetwright } from '../../sandbox/command.ts';
import { asDocuments } from '../../sandbox/files.ts';
import { BMC, declaration, host, secret, withOwnHosts } from '../../support/lifecycle-fixtures.ts';
import { HUB_NAME, useLifecycle } from '../../support/lifecycle-suite.ts';
import { CA, EVERY_KEY, SITE, exampleInstall } from '../../support/platform-examples.ts';
import { eventually } from '../../support/suite.ts';

const fleet = useLifecycle('day2');
const { suite } = fleet;
const machinePools = (pools) => ({ install: { hive: { machinePools: pools } } });
const nodePools = (pools) => ({ install: { nodePools: pools } });
const nodes = (hosts) => ({ install: { siteconfig: { nodes: hosts } } });
const worker = (number, fields = {}) => host(number, { role: 'worker', ...fields });
const specOf = async (type, name, namespace = name) => (await suite.get(type, name, namespace))?.spec;
const liveHost = async (cluster, name) =>
  (await specOf(clusterInstanceType, cluster)).nodes.find(({ hostName }) => hostName === name);

/** Plans this edit of a cluster with the gate on destroys. */
async function planEdit(cluster, edit) {
  const { spec } = await suite.get(clusterLifecycleKind, cluster);
  const args = ['plan', '-f', '-', '-o', 'json', '--fail-on=destroy', `--hub-name=${HUB_NAME}`];
  const input = asDocuments(suite.sharded(declaration(cluster, spec, edit)));
  const { code, stdout } = await fleetwright(args, { env: suite.hub.env, input });
  const [{ effects, changes }] = JSON.parse(stdout).resources;
  const destroyed = effects.filter(({ action }) => action === 'destroy').map(({ kind, name }) => `${kind} ${name}`);
  return { code, changes, destroyed, text: stdout };
}

async function buildExample(suffix, file, ...specs) {
  const install = { ...exampleInstall(file), credential: fleet.installs.aws.credential };
  return fleet.build(suffix, undefined, { install }, await fleet.ownCredential(suffix, EVERY_KEY), ...specs);
}

test.concurrent("Hive's pools are added, scaled, autoscaled, and removed only on purpose", async () => {
  const cluster = await fleet.build('pools', 'aws', machinePools({ worker: {} }), { deletionProtection: true });
  const pool = (name) => specOf(machinePoolType, `${cluster}-${name}`, cluster);
  await fleet.edit(
    cluster,
    machinePools({ gpu: { replicas: 1, platform: { aws: { type: 'g5.xlarge' } } }, left: { replicas: 1 } }),
  );
  await eventually(async () => (await pool('left'))?.replicas === 1);

  // Someone else's size is replaced too, although an apply alone would leave it beside the autoscaling.
  await fleet.patch(machinePoolType, `${cluster}-worker`, cluster, { spec: { replicas: 5 } });
  await fleet.revisit(cluster);
  expect((await pool('worker')).replicas).toBe(5);
  const autoscaling = { minReplicas: 2, maxReplicas: 6 };
  await fleet.edit(cluster, machinePools({ worker: { autoscaling }, gpu: { replicas: 2 }, left: null }));
  await fleet.reaches(cluster, 'Provisioned', `left running: ${cluster}-left`);
  expect(await pool('worker')).toMatchObject({ autoscaling });
  expect(await pool('worker')).not.toHaveProperty('replicas');
  expect(await pool('gpu')).toMatchObject({ replicas: 2, platform: { aws: { type: 'g5.xlarge' } } });

  await fleet.edit(cluster, machinePools({ gpu: { platform: { aws: { type: 'g6.xlarge' } } } }));
  await fleet.reaches(cluster, 'FixedFieldChanged', 'install.hive.machinePools.gpu.platform.aws.type');
  await fleet.edit(cluster, machinePools({ gpu: { state: 'absent' } }));
  await fleet.reaches(cluster, 'DeletionProtected', 'install.hive.machinePools.gpu.state');
  expect(await planEdit(cluster, { deletionProtection: false })).toMatchObject({
    code: 1,
    changes: ['shrink'],
    destroyed: [`MachinePool ${cluster}-gpu`],
  });
  const release = fleet.engines.hold(cluster, 'pools');
  await fleet.edit(cluster, { deletionProtection: false });
  await fleet.reaches(cluster, 'RemovingNodes', `${cluster}-gpu`);
  release();
  await fleet.reaches(cluster, 'Provisioned');
  expect((await fleet.writes(cluster)).filter((write) => write.startsWith('delete'))).toEqual([
    `delete machinepools ${cluster}-gpu`,
  ]);
});

test.concurrent(
  'a worker pool that is added after the install stalls until a person hands it the workers',
  async () => {
    const cluster = await fleet.build('late', 'aws');
    await fleet.engines.infrastructure(cluster);
    await fleet.edit(cluster, machinePools({ worker: { replicas: 5 } }));
    const message = await fleet.reaches(
      cluster,
      'PoolFailed',
      'already exists',
      'hive.openshift.io/machine-pool=worker',
    );
    // The command is for the managed cluster, so it must not be offered for pasting on the hub.
    expect(message).not.toContain('Run: ');
    await suite.waitCondition(clusterLifecycleKind, cluster, { type: 'Healthy', reason: 'Degraded' });
    fleet.engines.labelWorkers(cluster);
    await fleet.reaches(cluster, 'Provisioned');
    await suite.waitCondition(clusterLifecycleKind, cluster, { type: 'Healthy', reason: 'ClusterAvailable' });
  },
);

test.concurrent("a new cluster's pools exist before its install starts, and their failures are shown", async () => {
  const clear = fleet.engines.fail('day2-early', 'InvalidSubnets', 'no such subnet');
  const cluster = await fleet.declare('early', 'aws', machinePools({ worker: {} }));
  await fleet.reaches(cluster, 'PoolFailed', 'InvalidSubnets=True', 'no such subnet');
  clear();
  await fleet.reaches(cluster, 'Provisioned');
  expect((await fleet.writes(cluster)).join()).toMatch(/machinepools.*clusterdeployments/);
});

test.concurrent(
  "a hosted cluster's tags live beside HyperShift's own, and a change of them is an upgrade",
  async () => {
    const tagged = (...keys) => ({
      install: {
        namespace: 'day2',
        hostedCluster: { spec: { platform: { aws: { resourceTags: keys.map((key) => ({ key, value: 'yes' })) } } } },
      },
    });
    const cluster = await buildExample('tags', 'hosted-aws', tagged('team'));
    const keys = async () =>
      (await specOf(hostedClusterType, cluster, 'day2')).platform.aws.resourceTags.map(({ key }) => key);
    const own = 'kubernetes.io/cluster/shop-x7k2p';
    expect(await keys()).toEqual(['team', own]);
    await fleet.revisit(cluster);
    expect((await fleet.writes(cluster)).filter((write) => write.includes('hostedclusters'))).toHaveLength(1);

    await fleet.edit(cluster, { ...tagged('team', 'cost'), upgrade: { enabled: false } });
    await fleet.warns(cluster, 'is not done', 'resourceTags');
    expect(await keys()).toEqual(['team', own]);
    await fleet.edit(cluster, { upgrade: { enabled: true } });
    await eventually(async () => expect(await keys()).toEqual(['team', own, 'cost']));
    await fleet.reaches(cluster, 'Provisioned');
  },
);

test.concurrent('a hosted cluster on AWS loses a pool on purpose, and its cloud resources with a destroy', async () => {
  const extra = { ...exampleInstall('hosted-aws').nodePools.workers, replicas: 1 };
  const cluster = await buildExample('aws', 'hosted-aws', { install: { namespace: 'day2' } }, nodePools({ extra }));
  await fleet.edit(cluster, nodePools({ extra: { state: 'absent' } }));
  await eventually(async () => !(await specOf(nodePoolType, `${cluster}-extra`, 'day2')));
  expect(await fleet.reaches(cluster, 'Provisioned')).not.toContain('left running');
  expect(await specOf(nodePoolType, `${cluster}-workers`, 'day2')).toBeDefined();

  const cleanup = async () =>
    (await suite.get(hostedClusterType, cluster)).metadata.annotations[
      'hypershift.openshift.io/cleanup-cloud-resources'
    ];
  expect(await cleanup()).toBeUndefined();
  const release = fleet.engines.hold(cluster, 'destroy');
  await fleet.edit(cluster, { state: 'absent' });
  await fleet.reaches(cluster, 'Destroying');
  expect(await cleanup()).toBe('true');
  release();
  await fleet.reaches(cluster, 'Destroyed');
});

test.concurrent(
  'a worker is drained and removed in the order that SiteConfig needs, and a control-plane host is not',
  async () => {
    const cluster = await fleet.build('hosts', 'ai', nodes({ w1: worker(11), w2: worker(12) }), {
      deletionProtection: true,
    });
    await fleet.edit(cluster, nodes({ 'm3.example.com': { state: 'absent' } }));
    await fleet.reaches(cluster, 'InvalidSpec', 'm3.example.com.state', 'control-plane host');
    await fleet.edit(cluster, nodes({ 'm3.example.com': { state: 'present' }, w1: { state: 'absent' } }));
    await fleet.reaches(cluster, 'DeletionProtected', 'nodes.w1.state');
    expect(await liveHost(cluster, 'w1')).not.toHaveProperty('extraAnnotations');
    expect(await planEdit(cluster, { deletionProtection: false })).toMatchObject({
      code: 1,
      destroyed: ['BareMetalHost w1'],
    });

    // While SiteConfig has not applied the annotation nothing is pruned, and the removal can be taken back.
    const recover = fleet.engines.fail(cluster, 'RenderedTemplatesApplied');
    await fleet.edit(cluster, { deletionProtection: false });
    await fleet.reaches(cluster, 'RequirementsNotMet');
    expect(await liveHost(cluster, 'w1')).toHaveProperty('extraAnnotations.BareMetalHost');
    expect(await liveHost(cluster, 'w1')).not.toHaveProperty('pruneManifests');
    await fleet.edit(cluster, nodes({ w1: { state: 'present' } }));
    await eventually(async () => !(await liveHost(cluster, 'w1')).extraAnnotations);
    recover();

    await fleet.edit(cluster, nodes({ w1: { state: 'absent' }, w2: null, w3: worker(13) }));
    await eventually(async () => !(await liveHost(cluster, 'w1')));
    await fleet.reaches(cluster, 'Provisioned', 'left running: w2');
    const { hosts, drained } = await fleet.engines.infrastructure(cluster);
    expect({ workers: hosts.filter((name) => name.startsWith('w')), drained }).toEqual({
      workers: ['w2', 'w3'],
      drained: ['w1'],
    });
  },
);

test.concurrent("a new host's address can be corrected until the host is provisioned", async () => {
  const cluster = await fleet.build('typo', 'ai', nodes({ w1: worker(21) }));
  const setState = async (state) => {
    await fleet.make(bareMetalHostType, 'w1', cluster);
    await fleet.patch(bareMetalHostType, 'w1', cluster, { status: { provisioning: { state } } });
  };
  await setState('provisioned');
  await fleet.edit(cluster, nodes({ w1: worker(22) }));
  await fleet.reaches(cluster, 'FixedFieldChanged', 'until it is provisioned');
  expect(await liveHost(cluster, 'w1')).toMatchObject(withOwnHosts(cluster, worker(21)));
  await setState('registering');
  await fleet.reaches(cluster, 'Provisioned');
  expect(await liveHost(cluster, 'w1')).toMatchObject(withOwnHosts(cluster, worker(22)));
  expect(await liveHost(cluster, 'w1')).not.toHaveProperty('pruneManifests');
  expect(await suite.get(bareMetalHostType, 'w1', cluster)).toBeUndefined();
  expect((await fleet.engines.infrastructure(cluster)).hosts).toContain('w1');
});

test.concurrent("a host's own login follows its Secret into the hostRef's namespace, also under a stall", async () => {
  const login = (password) => fleet.put(secretType, secret('day2', 'rack', { ...BMC, password }));
  await Promise.all([login('first'), fleet.make(namespaceType, 'day2-racks')]);
  const bmcCredential = { namespace: 'day2', name: 'rack' };
  const own = worker(31, { bmcCredential, hostRef: { namespace: 'day2-racks', name: 'rack-1' } });
  const cluster = await fleet.build('login', 'ai', nodes({ 'w1.example.com': own, w2: worker(32) }));
  const password = async () => (await fleet.secretData('day2-racks', `${cluster}-bmc-w1.example.com`)).password;
  expect(await password()).toBe('first');
  expect(await fleet.secretData('day2-racks', `${cluster}-pull-secret`)).toBeDefined();

  await fleet.edit(cluster, nodes({ w2: { bmcCredential } }));
  await fleet.warns(cluster, 'nodes.w2.bmcCredential is ignored');
  await fleet.edit(cluster, { profiles: ['day2-missing'] });
  await fleet.reaches(cluster, 'ProfileNotFound');
  await login('second');
  await eventually(async () => (await password()) === 'second');
  expect(await fleet.secretData(cluster, `${cluster}-bmc`)).toEqual(BMC);
});

test.concurrent.each([
  ['aws', clusterDeploymentType],
  ['ai', clusterInstanceType],
  ['ibi', clusterInstanceType],
  ['none', hostedClusterType],
])("a change to the site's settings that cannot reach a built %s cluster says so", async (variant, type) => {
  const cluster = await fleet.build(`site-${variant}`, variant, { install: SITE });
  await fleet.revisit(cluster);
  const writes = await fleet.writes(cluster);
  const proxy = { httpProxy: 'http://other.example.com' };
  await fleet.edit(cluster, { install: { proxy, trustBundle: CA + CA, imageMirrors: null } });
  await fleet.warns(
    cluster,
    'install.imageMirrors, install.proxy, install.trustBundle does not reach the built cluster',
  );
  await fleet.reaches(cluster, 'Provisioned');
  expect(await fleet.writes(cluster)).toEqual(writes);
  if (type !== hostedClusterType) return;

  await fleet.edit(cluster, { upgrade: { enabled: true } });
  await eventually(async () => !(await specOf(type, cluster, 'day2')).imageContentSources);
  const { configuration, additionalTrustBundle } = await specOf(type, cluster, 'day2');
  expect(configuration.proxy).toMatchObject(proxy);
  expect((await suite.get(configMapType, additionalTrustBundle.name)).data).toEqual({ 'ca-bundle.crt': CA + CA });
});

test.concurrent("vSphere's password is rotated, and is in no output, while Hive converts the older form", async () => {
  const cluster = await buildExample('vs', 'vsphere-single');
  expect((await specOf(clusterDeploymentType, cluster)).platform.vsphere).toHaveProperty('infrastructure');
  await fleet.ownCredential('vs', { ...EVERY_KEY, password: 'fake-vcenter-second' });
  await eventually(async () =>
    (await fleet.secretData(cluster, `${cluster}-install-config`))['install-config.yaml'].includes(
      'fake-vcenter-second',
    ),
  );
  const modern = { ...exampleInstall('vsphere').hive.platform.vsphere, vCenter: null };
  const { text } = await planEdit(cluster, { install: { hive: { platform: { vsphere: modern } } } });
  expect(text).toContain('platform.vsphere.vcenters');
  expect(text + JSON.stringify(await fleet.status(cluster))).not.toContain('fake-vcenter');

  await fleet.edit(cluster, { install: { hive: { platform: { vsphere: modern } } } });
  await fleet.reaches(cluster, 'Provisioned');
  const vcenters = [{ server: 'other.example.com', datacenters: ['dc1'] }];
  await fleet.edit(cluster, { install: { hive: { platform: { vsphere: { vcenters } } } } });
  await fleet.reaches(cluster, 'FixedFieldChanged', 'install.hive.platform.vsphere.vcenters');
  expect((await fleet.writes(cluster)).filter((write) => write.includes('clusterdeployments'))).toHaveLength(1);
});

test.concurrent('a cluster hibernates outside its windows once it is a day old, and a manual wake lasts', async () => {
  const hour = (new Date().getUTCHours() + 12) % 24;
  const cluster = await fleet.build('sleep', 'aws', {
    hibernation: { windows: [{ schedule: `0 ${hour} * * *`, duration: '1h' }] },
  });
  const powerState = async () => (await specOf(clusterDeploymentType, cluster)).powerState;
  await eventually(async () => expect((await fleet.status(cluster)).hibernation?.heldBy).toContain('certificates'));
  expect(await powerState()).toBeUndefined();

  // The day ends in a moment, and nothing but the operator's own timer marks that.
  const installedTimestamp = new Date(Date.now() - 24 * 3_600_000 + 2000).toISOString();
  await fleet.patch(clusterDeploymentType, cluster, cluster, { status: { installedTimestamp } });
  await suite.waitCondition(clusterLifecycleKind, cluster, { type: 'Healthy', reason: 'Hibernating' });
  await fleet.patch(clusterDeploymentType, cluster, cluster, { spec: { powerState: 'Running' } });
  await fleet.revisit(cluster);
  expect(await powerState()).toBe('Running');

  await fleet.edit(cluster, { hibernation: { windows: [{ schedule: `30 ${hour} * * *`, duration: '1h' }] } });
  await eventually(async () => (await powerState()) === 'Hibernating');
  await fleet.edit(cluster, { hibernation: null });
  await eventually(async () => (await powerState()) === undefined);
});
