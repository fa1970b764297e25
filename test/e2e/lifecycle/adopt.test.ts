import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { findCondition } from '../../../crds/base/conditions.ts';
import { secretType } from '../../../crds/base/core-types.ts';
import { clusterLifecycleKind, managedClusterType } from '../../../engines/lifecycle/index.ts';
import { hostedClusterType, nodePoolType } from '../../../engines/lifecycle/providers/hypershift/kinds.ts';
import { fleetwright } from '../../sandbox/command.ts';
import { asDocuments } from '../../sandbox/files.ts';
import {
  PROXY_PASSWORD,
  commandLineHosted,
  consoleHive,
  consoleHosted,
  telcoSite,
} from '../../support/foreign-clusters.ts';
import { BMC, CREDENTIAL, host, secret } from '../../support/lifecycle-fixtures.ts';
import { HUB_NAME, useLifecycle } from '../../support/lifecycle-suite.ts';
import { eventually } from '../../support/suite.ts';

const fleet = useLifecycle('adopt');
const { suite } = fleet;
const NEW_PULL_SECRET = '{"auths":{"registry.example.com":{"auth":"bmV3"}}}';
const command = (args, input?) => fleetwright([...args, `--hub-name=${HUB_NAME}`], { env: suite.hub.env, input });
const typeOf = ({ apiVersion, kind, metadata }) => ({
  apiVersion,
  kind,
  plural: `${kind.toLowerCase()}s`,
  namespaced: 'namespace' in metadata,
});
const live = (object) => suite.hub.client.get(typeOf(object), object.metadata);

/** Creates the objects as another tool would, and waits until the engine has installed the cluster. */
async function buildElsewhere(name, objects) {
  await suite.hub.kubectl(['create', '-f', '-'], { input: asDocuments(...objects) });
  const isUp = {
    ClusterDeployment: ({ spec }) => spec.installed === true,
    ClusterInstance: (root) => findCondition(root, 'Provisioned')?.status === 'True',
    HostedCluster: ({ status }) => status?.version?.history?.[0]?.state === 'Completed',
    NodePool: ({ status }) => Boolean(status?.version),
  };
  for (const object of objects.filter(({ kind }) => kind in isUp))
    await eventually(async () => isUp[object.kind](await live(object)));
  await suite.kubectl('wait', '--for=create', `managedcluster/${name}`);
}

/** Follows the manual: print, run the command, plan, apply. */
async function adopt(name, ...flags) {
  const printed = await command(['adopt', name, ...flags]);
  expect(printed).toMatchObject({ code: 0 });
  await fleet.runRemedy(`Run: ${/^# (.*)/.exec(printed.stdout)![1]}`);
  const { resources } = JSON.parse((await command(['plan', '-f', '-', '-o', 'json'], printed.stdout)).stdout);
  await suite.hub.apply([suite.sharded(parse(printed.stdout))]);
  await fleet.reaches(name, 'Provisioned');
  return { ...printed, plan: resources[0] };
}

const pullSecretIn = async (namespace, name) => (await fleet.secretData(namespace, name))!['.dockerconfigjson'];

test.concurrent.each([
  ['adopt-aws', consoleHive('adopt-aws', 'adopt'), `credential`],
  ['adopt-gcp', consoleHive('adopt-gcp', 'adopt', 'gcp'), 'credential'],
  ['adopt-azure', consoleHive('adopt-azure', 'adopt', 'azure'), 'credential'],
  ['adopt-virt', consoleHosted('adopt-virt', 'adopt'), 'credential'],
  ['adopt-cli', commandLineHosted('adopt-cli', 'adopt'), undefined],
  ['adopt-site', telcoSite('adopt-site'), undefined],
])('%s is adopted with an empty plan, and the operator writes nothing to it', async (name, objects, credential) => {
  await buildElsewhere(name, objects);
  await suite.kubectl('label', `managedcluster/${name}`, 'env=prod');
  const { stdout, stderr, plan } = await adopt(name);
  expect(plan).toMatchObject({ changes: ['adopt'], ending: { state: 'done' } });
  expect(plan.effects).toEqual([{ action: 'create', kind: 'ClusterLifecycle', name }]);
  expect(parse(stdout).spec).toMatchObject({ version: '4.20.8', deletionProtection: true, labels: { env: 'prod' } });
  expect(parse(stdout).spec.install.hive?.machinePools.worker.replicas).toBe(
    objects.find(({ kind }) => kind === 'MachinePool')?.spec.replicas,
  );
  expect(parse(stdout).spec.install.credential?.name).toBe(credential);
  for (const value of [PROXY_PASSWORD, BMC.password, CREDENTIAL.aws_secret_access_key, 'cHVsbC1zZWNyZXQ'])
    expect(stdout + stderr).not.toContain(value);
  await fleet.revisit(name);
  const isNear = (write) => write.namespace === name || write.name?.includes(name);
  const writes = (await suite.operator.writes())
    .filter(isNear)
    .filter(({ resource }) => !/^(events|clusterlifecycles)/.test(resource));
  expect(writes).toEqual([]);
  const { warnings, unmanaged } = await fleet.status(name);
  expect({ warnings, unmanaged }).toEqual({});
  expect(await command(['adopt', name])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('already'),
  });
});

test.concurrent(
  'a rotation reaches the Secrets that an adopted Hive cluster reads, also while its spec is stalled',
  async () => {
    const name = 'adopt-keys';
    await buildElsewhere(name, consoleHive(name, 'adopt'));
    await fleet.ownCredential('other', { aws_secret_access_key: 'another' });
    expect(await command(['adopt', name, '--credential=adopt/other'])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(
        'would change data.aws_secret_access_key of Secret adopt-keys/adopt-keys-aws-creds',
      ),
    });
    await fleet.ownCredential('keys');
    await adopt(name, '--credential=adopt/keys');
    const rotate = async (key) => {
      await fleet.ownCredential('keys', { aws_secret_access_key: key });
      await eventually(async () => (await fleet.secretData(name, `${name}-aws-creds`))!.aws_secret_access_key === key);
    };
    await rotate('second');
    await fleet.edit(name, { profiles: ['adopt-lost'] });
    await fleet.reaches(name, 'ProfileNotFound');
    await rotate('third');
    expect(await fleet.secretData(name, `${name}-creds`)).toBeUndefined();

    await fleet.edit(name, {
      profiles: null,
      deletionProtection: false,
      install: { hive: { clusterDeployment: { spec: { hibernateAfter: '8h' } } } },
    });
    await fleet.reaches(name, 'Provisioned');
    await fleet.destroy(name);
    await fleet.edit(name, { state: 'present' });
    await fleet.reaches(name, 'ClusterMissing', 'install.adopted is true');
  },
);

test.concurrent(
  'an adopted pool is scaled and upgraded under its own name, and an Opaque pull secret is rotated',
  async () => {
    const name = 'adopt-bench';
    await buildElsewhere(name, commandLineHosted(name, 'adopt'));
    await adopt(name);
    const { spec } = (await suite.get(hostedClusterType, name))!;
    const credential = { namespace: 'adopt', name: 'bench' };
    await fleet.put(secretType, secret('adopt', 'bench', { pullSecret: NEW_PULL_SECRET }));
    await fleet.edit(name, { version: '4.20.9', install: { credential, nodePools: { [name]: { replicas: 5 } } } });
    await fleet.runRemedy(await fleet.reaches(name, 'UpgradeNotOffered'));
    await fleet.reaches(name, 'Provisioned', '4.20.9');
    const pools = (await suite.hub.client.list(nodePoolType, { namespace: 'adopt' })).filter(
      (pool) => pool.spec.clusterName === name,
    );
    expect(pools).toMatchObject([{ metadata: { name }, spec: { replicas: 5 }, status: { version: '4.20.9' } }]);
    expect((await suite.get(hostedClusterType, name))!.spec).toEqual({ ...spec, release: pools[0].spec.release });
    expect(await pullSecretIn('adopt', `${name}-pull-secret`)).toBe(NEW_PULL_SECRET);
  },
);

test.concurrent(
  'a pull secret that two hosted clusters share is rotated only when both follow one credential',
  async () => {
    const [one, two] = ['adopt-one', 'adopt-two'];
    await buildElsewhere(one, commandLineHosted(one, 'adopt'));
    const second = commandLineHosted(two, 'adopt');
    second.find(({ kind }) => kind === 'HostedCluster').spec.pullSecret.name = `${one}-pull-secret`;
    await buildElsewhere(two, second);
    await Promise.all([adopt(one), adopt(two)]);
    await fleet.put(secretType, secret('adopt', 'both', { pullSecret: NEW_PULL_SECRET }));
    const spec = { install: { credential: { namespace: 'adopt', name: 'both' } } };
    await fleet.edit(one, spec);
    await fleet.reaches(one, 'ObjectConflict', `HostedCluster adopt/${two} uses it too`);
    expect(await pullSecretIn('adopt', `${one}-pull-secret`)).toBe(CREDENTIAL.pullSecret);
    await fleet.edit(two, spec);
    await Promise.all([one, two].map((name) => fleet.reaches(name, 'Provisioned')));
    expect(await pullSecretIn('adopt', `${one}-pull-secret`)).toBe(NEW_PULL_SECRET);
  },
);

test.concurrent('an adopted site takes a new host and a new BMC password, and keeps what was not carried', async () => {
  const name = 'adopt-ran';
  const objects = telcoSite(name);
  await buildElsewhere(name, objects);
  await adopt(name);
  const { spec } = (await live(objects.at(-1)))!;
  await fleet.put(secretType, secret('adopt', 'ran', { ...BMC, password: 'second' }));
  const siteconfig = {
    bmcCredential: { namespace: 'adopt', name: 'ran' },
    nodes: { 'w1.example.com': host(9, { role: 'worker' }) },
  };
  await fleet.edit(name, { install: { siteconfig } });
  await suite.waitCondition(clusterLifecycleKind, name, { reason: 'Provisioned' });
  const added = expect.objectContaining({ hostName: 'w1.example.com', bmcCredentialsName: { name: `${name}-bmc` } });
  expect((await live(objects.at(-1)))!.spec).toEqual({ ...spec, nodes: [...spec.nodes, added] });
  for (const secretName of ['node1-bmh-secret', 'node3-bmh-secret', `${name}-bmc`])
    expect(await fleet.secretData(name, secretName)).toMatchObject({ password: 'second' });
});

test.concurrent(
  'an imported cluster is adopted with an empty plan, and a later label is kept and then removed',
  async () => {
    const name = 'adopt-bought';
    await fleet.make(managedClusterType, name, undefined, {
      metadata: { labels: { env: 'prod' } },
      spec: { hubAcceptsClient: true },
    });
    await fleet.patch(managedClusterType, name, undefined, {
      status: { clusterClaims: [{ name: 'version.openshift.io', value: '4.20.8' }] },
    });
    const { plan } = await adopt(name);
    expect(plan).toMatchObject({ changes: ['adopt'], effects: [{ kind: 'ClusterLifecycle' }] });
    expect(await fleet.writes(name)).toEqual([]);
    const env = async () => (await suite.get(managedClusterType, name)).metadata.labels.env;
    await fleet.edit(name, { labels: { env: 'test' } });
    await eventually(async () => (await env()) === 'test');
    await fleet.edit(name, { labels: { env: null } });
    await eventually(async () => (await env()) === undefined);
  },
);

test.concurrent('a hosted cluster that has no workers yet is planned as adopted, and not as upgraded', async () => {
  const name = 'adopt-spare';
  const objects = commandLineHosted(name, 'adopt');
  objects.at(-1).spec.replicas = 0;
  await suite.hub.kubectl(['create', '-f', '-'], { input: asDocuments(...objects) });
  await suite.kubectl('wait', '--for=create', `managedcluster/${name}`);
  const { stdout } = await command(['adopt', name]);
  await fleet.runRemedy(`Run: ${/^# (.*)/.exec(stdout)![1]}`);
  const plan = (input) => command(['plan', '-f', '-', '--fail-on=upgrade'], input);
  expect(await plan(stdout)).toMatchObject({ code: 0 });
  expect(await plan(stdout.replace('4.20.8', '4.20.9'))).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('4.20.8 -> 4.20.9'),
  });
});
