import { expect, test } from '@jest/globals';
import { hostedClusterType, nodePoolType } from '../../../engines/lifecycle/providers/hypershift/kinds.ts';
import { CREDENTIAL } from '../../support/lifecycle-fixtures.ts';
import { useLifecycle } from '../../support/lifecycle-suite.ts';
import { eventually } from '../../support/suite.ts';

/** A new image or a new SSH key replaces a hosted cluster's nodes. */

const REPOSITORY = 'quay.io/openshift-release-dev/ocp-release';
const digest = (digit: string) => `${REPOSITORY}@sha256:${digit.repeat(64)}`;
const releases = { [digest('a')]: '4.20.8', [digest('b')]: '4.20.8', [digest('c')]: '4.20.9' };
const fleet = useLifecycle('image', { engines: { releases, reportsDigests: true, availableUpdates: ['4.21.0'] } });
const { suite } = fleet;
const images = async (cluster) =>
  [await suite.get(hostedClusterType, cluster), await suite.get(nodePoolType, `${cluster}-workers`)].map(
    (object) => object!.spec.release.image,
  );
const rollouts = async (cluster) => (await fleet.engines.infrastructure(cluster)).rollouts[`${cluster}-workers`];
const naming = (image) => ({ install: { releaseImages: { '4.20.8': image } } });

test.concurrent.each([
  ['tag', `${REPOSITORY}:4.20.8-x86_64`],
  ['digest', digest('a')],
])('adoption keeps an image by %s, and a new pool gets it too', async (suffix, image) => {
  const cluster = await fleet.build(suffix, 'kubevirt');
  await suite.kubectl('delete', 'clc', cluster);
  const release = { spec: { release: { image } } };
  await fleet.patch(hostedClusterType, cluster, suite.namespace, release);
  await fleet.patch(nodePoolType, `${cluster}-workers`, suite.namespace, release);
  const before = await rollouts(cluster);
  await fleet.build(suffix, 'kubevirt', { install: { nodePools: { extra: {} } } });
  expect(await images(cluster)).toEqual([image, image]);
  expect((await suite.get(nodePoolType, `${cluster}-extra`))!.spec.release.image).toBe(image);
  expect(await rollouts(cluster)).toBe(before);
});

test.concurrent('a changed repository moves no running cluster, and status says so', async () => {
  const cluster = await fleet.build('typo', 'kubevirt');
  const writes = await fleet.writes(cluster);
  await fleet.edit(cluster, { install: { releaseRepository: 'quay.io/openshift-release-dev/ocp-relaese' } });
  await fleet.reaches(cluster, 'Provisioned');
  expect(await fleet.writes(cluster)).toEqual(writes);
  await fleet.warns(cluster, `keeps the image ${REPOSITORY}:4.20.8-multi`, 'ocp-relaese');
});

test.concurrent.each([
  ['named', digest('b')],
  ['retagged', `${REPOSITORY}:4.20.8-x86_64`],
])('an image that is %s moves the control plane first, and then the pools', async (suffix, image) => {
  const cluster = await fleet.build(suffix, 'kubevirt', naming(digest('a')));
  const finish = fleet.engines.hold(cluster, 'install');
  await fleet.edit(cluster, naming(image));
  await fleet.reaches(cluster, 'Upgrading', image);
  await fleet.engines.infrastructure(cluster);
  await fleet.revisit(cluster);
  expect(await images(cluster)).toEqual([image, digest('a')]);
  finish();
  await fleet.reaches(cluster, 'Provisioned');
  expect(await images(cluster)).toEqual([image, image]);
});

test.concurrent('an upgrade takes the architecture, or the digest that is named for its version', async () => {
  const install = { architecture: 'x86_64', releaseImages: { '4.20.9': digest('c') } };
  const cluster = await fleet.build('arch', 'kubevirt', { install });
  expect(await images(cluster)).toEqual(Array(2).fill(`${REPOSITORY}:4.20.8-x86_64`));
  await fleet.edit(cluster, { version: '4.20.9' });
  await fleet.runRemedy(await fleet.reaches(cluster, 'UpgradeNotOffered'));
  await fleet.reaches(cluster, 'Provisioned', '4.20.9');
  expect(await images(cluster)).toEqual([digest('c'), digest('c')]);
});

test.concurrent('a mistyped first version is named, and can be corrected', async () => {
  const cluster = await fleet.declare('first', 'none', { version: '4.20.998', channel: 'stable-4.20' });
  await fleet.reaches(cluster, 'EngineBlocked', 'Progressing=False (Blocked', 'can be corrected');
  await fleet.edit(cluster, { version: '4.20.8' });
  await fleet.reaches(cluster, 'Provisioned');
  expect(await images(cluster)).toEqual(Array(2).fill(`${REPOSITORY}:4.20.8-multi`));
});

test.concurrent('a pool gets the corrected first version even if the control plane has started meanwhile', async () => {
  const cluster = await fleet.declare('late', 'none', { version: '4.20.998', channel: 'stable-4.20' });
  await fleet.reaches(cluster, 'EngineBlocked', 'can be corrected');
  await fleet.edit(cluster, { suspend: true });
  await fleet.reaches(cluster, 'Suspended');
  // This is what an operator leaves behind when it is stopped between its two writes.
  const image = `${REPOSITORY}:4.20.8-multi`;
  await fleet.patch(hostedClusterType, cluster, suite.namespace, { spec: { release: { image } } });
  await eventually(async () => {
    const { status } = (await suite.get(hostedClusterType, cluster))!;
    expect(status.version.history).toMatchObject([{ version: '4.20.8' }]);
  });
  await fleet.edit(cluster, { version: '4.20.8', suspend: false });
  await fleet.reaches(cluster, 'Provisioned');
  expect(await images(cluster)).toEqual([image, image]);
});

test.concurrent('an upgrade that HyperShift would block is a stall, and taking it back replaces no node', async () => {
  const cluster = await fleet.build('blocked', 'kubevirt', { channel: 'stable-4.20' });
  const before = await rollouts(cluster);
  fleet.engines.fail(cluster, 'NotUpgradeable');
  await fleet.engines.infrastructure(cluster);
  await fleet.edit(cluster, { version: '4.21.1' });
  await fleet.reaches(cluster, 'NotUpgradeable', 'acknowledge the removed APIs');
  await fleet.edit(cluster, { version: '4.20.8' });
  await fleet.reaches(cluster, 'Provisioned');
  expect(await rollouts(cluster)).toBe(before);
});

test.concurrent('the nodes keep their SSH key, even if its copy is lost, until the new one is asked for', async () => {
  const cluster = await fleet.build('ssh', 'kubevirt', await fleet.ownCredential('ssh'));
  const copied = async () => (await fleet.secretData(suite.namespace, `${cluster}-ssh-key`))?.['id_rsa.pub'];
  await fleet.ownCredential('ssh', { 'ssh-publickey': 'ssh-ed25519 NEW' });
  await fleet.revisit(cluster);
  expect(await copied()).toBe(CREDENTIAL['ssh-publickey']);
  await fleet.warns(cluster, 'install.replaceNodesOnSSHKeyChange');
  await suite.kubectl('delete', 'secret', `${cluster}-ssh-key`);
  await fleet.reaches(cluster, 'SSHKeyLost');
  expect(await copied()).toBeUndefined();
  await fleet.edit(cluster, { install: { replaceNodesOnSSHKeyChange: true } });
  await fleet.reaches(cluster, 'Provisioned');
  expect(await copied()).toBe('ssh-ed25519 NEW');
});

test.concurrent(
  "adoption leaves a cluster's Secrets under their own names, and claims no credential version",
  async () => {
    const own = { pullSecret: { name: 'theirs' }, sshKey: { name: 'their-key' } };
    const cluster = await fleet.build('names', 'kubevirt', { install: { hostedCluster: { spec: own } } });
    await suite.kubectl('delete', 'clc', cluster);
    await fleet.build('names', 'kubevirt');
    expect((await suite.get(hostedClusterType, cluster))!.spec).toMatchObject(own);
    await fleet.warns(cluster, 'Secret image/theirs');
    expect((await fleet.status(cluster)).credentials).toBeUndefined();
  },
);
