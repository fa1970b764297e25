import { describe, expect, test } from '@jest/globals';
import { renderCluster } from '../../../engines/library/lifecycle.ts';
import { declaration, host, profile, variants } from '../../support/lifecycle-fixtures.ts';

const installs = variants('fleet');
const render = (variant, install = {}, spec = {}, name = 'shop') =>
  renderCluster(declaration(name, { install: installs[variant] }, { install }, spec));
const specOf = (rendered, kind) => rendered.objects.find((object) => object.kind === kind).spec;
const site = (nodes, clusterInstance?) => ({ siteconfig: { nodes, clusterInstance } });
const hosts = (count, fields = {}) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`n${index}`, host(index + 10, fields)]));

describe("the engines' limits", () => {
  test.each([
    ['ai', site(hosts(3)), 'has 6 control-plane hosts'],
    ['ai', site({}, { clusterType: 'SNO' }), 'clusterType SNO takes exactly one'],
    ['ai', site(hosts(1, { role: 'arbiter' })), 'clusterType: HighlyAvailableArbiter'],
    ['ai', site({}, { clusterType: 'HighlyAvailableArbiter' }), 'one with role: arbiter'],
    ['ibi', site({ 'sno.example.com': { role: 'worker' } }), 'needs at least one'],
    ['ai', site({ ['w'.repeat(64)]: host(9, { role: 'worker' }) }), 'more than 63 characters'],
    [
      'ai',
      site({ w: { ...host(9), role: 'worker', bmcAddress: host(1).bmcAddress } }),
      'nodes.w.bmcAddress is also the address of m1',
    ],
    ['ai', site(hosts(800, { role: 'worker' })), 'SiteConfig takes 250 KB'],
    ['none', { nodePools: { ['p'.repeat(59)]: {} } }, 'a NodePool name of more than 63'],
    ['none', { namespace: 'n'.repeat(59) }, "the control plane's namespace"],
    ['none', { namespace: 'openshift-config' }, 'install.namespace is openshift-config'],
  ])('refuse %s, case %#, naming the field', (variant, install, error) => {
    expect(render(variant, install)).toEqual({ reason: 'InvalidSpec', message: expect.stringContaining(error) });
  });

  test.each(['default', 'hive', 'openshift-gitops', 'kube-system', 'open-cluster-management', 'clusters'])(
    'refuse a cluster named %s',
    (name) => {
      for (const variant of ['aws', 'ai', 'none'])
        expect(render(variant, {}, {}, name).message).toContain('choose another name');
    },
  );

  test('allow what is just within them', () => {
    expect(specOf(render('ai', site(hosts(2))), 'ClusterInstance').nodes).toHaveLength(5);
    expect(render('ai', site({ ['w'.repeat(63)]: host(9, { role: 'worker' }) }))).toHaveProperty('objects');
    expect(render('none', { namespace: 'n'.repeat(58), nodePools: { ['p'.repeat(58)]: {} } })).toHaveProperty(
      'objects',
    );
    expect(render('none', { namespace: 'local-cluster' })).toHaveProperty('objects');
  });

  test('four control-plane hosts need 4.18', () => {
    expect(render('ai', site(hosts(1)), { version: '4.17.9' }).message).toContain('before 4.18');
    expect(render('ai', site(hosts(1)), { version: '4.18.0-rc.1' })).toHaveProperty('objects');
  });
});

describe("Hive's worker pool", () => {
  const pool = (compute, machinePool = {}, variant = 'aws') =>
    render(variant, { hive: { installConfig: { compute: [compute] }, machinePool } });

  test("takes the install-config's count, type and disk", () => {
    const aws = { type: 'r6i.4xlarge', rootVolume: { size: 500 }, amiID: 'not a field of a MachinePool' };
    const rendered = pool({ name: 'worker', replicas: 6, platform: { aws } });
    expect(specOf(rendered, 'MachinePool')).toMatchObject({ replicas: 6 });
    expect(specOf(rendered, 'MachinePool').platform).toEqual({
      aws: { type: 'r6i.4xlarge', rootVolume: { size: 500, type: 'gp3' } },
    });
    expect(rendered.warnings).toBeUndefined();
  });

  test.each([
    ['aws', 'm6g.xlarge'],
    ['gcp', 't2a-standard-4'],
    ['azure', 'Standard_D4ps_v5'],
  ])('has an arm64 type on %s for arm64 workers, and no workers for a compact cluster', (cloud, type) => {
    const rendered = pool({ name: 'worker', architecture: 'arm64', replicas: 0 }, {}, cloud);
    expect(specOf(rendered, 'MachinePool')).toMatchObject({ replicas: 0, platform: { [cloud]: { type } } });
  });

  test('warns where the two disagree outright', () => {
    expect(pool({ name: 'worker', replicas: 6 }, { replicas: 2 }).warnings).toEqual([
      expect.stringContaining('install.hive.machinePool.replicas differs'),
    ]);
  });
});

test.each([
  [
    'ibi',
    site({}, { templateRefs: [{ name: 'ours', namespace: 'ztp' }] }),
    'install.siteconfig.clusterInstance.templateRefs',
  ],
  ['ibi', site({}, { sshPublicKey: 'hunter2' }), 'install.siteconfig.clusterInstance.sshPublicKey'],
  ['ibi', site({}, { holdInstallation: true }), 'install.siteconfig.clusterInstance.holdInstallation'],
  ['ai', site({ 'm1.example.com': { hostName: 'own' } }), 'install.siteconfig.nodes.m1.example.com.hostName'],
  ['none', { hostedCluster: { spec: { release: { image: 'other' } } } }, 'install.hostedCluster.spec.release'],
  ['none', { nodePools: { workers: { clusterName: 'other' } } }, 'install.nodePools.workers.clusterName'],
  ['none', { agentNamespace: 'inventory' }, 'install.agentNamespace'],
  ['aws', { nodePools: { workers: {} } }, 'install.nodePools'],
  ['aws', { hive: { installConfig: { pullSecret: 'hunter2' } } }, 'install.hive.installConfig.pullSecret'],
  [
    'aws',
    { hive: { installConfig: { platform: { aws: { region: 'eu-west-1' } } } } },
    'install.hive.installConfig.platform.aws.region',
  ],
  [
    'aws',
    { hive: { clusterDeployment: { spec: { provisioning: { releaseImage: 'other' } } } } },
    'install.hive.clusterDeployment.spec.provisioning.releaseImage',
  ],
])('on %s, a value that has no effect is named, and not repeated: case %#', (variant, install, field) => {
  const { warnings } = render(variant, install);
  expect(warnings).toEqual([expect.stringContaining(`${field} is ignored: `)]);
  expect(warnings[0]).not.toContain('hunter2');
});

test('a value that equals the generated one gets no warning', () => {
  for (const variant of Object.keys(installs)) expect(render(variant).warnings).toBeUndefined();
  expect(render('ai', site({}, { baseDomain: 'example.com' })).warnings).toBeUndefined();
});

test("a cluster's autoscaling replaces its profile's replicas, and the other way round", () => {
  const sized = (lower, upper) => {
    const resource = declaration('shop', { profiles: ['base'], install: { nodePools: { workers: upper } } });
    const layer = profile('base', { ...installs.kubevirt, nodePools: { workers: lower } });
    const { replicas, autoScaling } = specOf(renderCluster(resource, [layer]), 'NodePool');
    return { replicas, autoScaling };
  };
  const [fixed, scaled] = [{ replicas: 2 }, { autoScaling: { min: 2, max: 5 } }];
  expect(sized(fixed, scaled)).toEqual(scaled);
  expect(sized(scaled, fixed)).toEqual(fixed);
});

test.each([
  ['ai', { checks: { accept: ['ClusterOprator/dns'] } }, 'spec.upgrade.checks.accept has "ClusterOprator/dns"'],
  ['ai', { finishWithinWindow: true }, 'spec.upgrade.finishWithinWindow has no effect'],
  ['ai', { precache: { exclude: ['aws'] } }, 'precache.enabled is not set'],
  ['ai', { imageBased: {} }, 'spec.upgrade.method is not ImageBased'],
  ['ibi', { method: 'ImageBased', controlPlaneOnly: true }, 'takes no hop of the update graph'],
  ['kubevirt', { pools: ['worker'] }, "a hosted cluster's pools are install.nodePools"],
  ['kubevirt', { operators: [{ name: 'ptp', namespace: 'ptp', version: '1.0.0' }] }, 'upgraded inside that cluster'],
])('rendering %s warns that the upgrade ignores %j', (variant, upgrade, warning) => {
  expect(render(variant, {}, { upgrade: { enabled: true } }).warnings).toBeUndefined();
  expect(render(variant, {}, { upgrade: { enabled: true, ...upgrade } }).warnings).toEqual([
    expect.stringContaining(warning),
  ]);
});
