import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { secretType } from '../../../crds/base/core-types.ts';
import { clusterLifecycleKind } from '../../../engines/lifecycle/index.ts';
import { machinePoolType } from '../../../engines/lifecycle/providers/hive/kinds.ts';
import { readProjectYaml } from '../../../tools/project-files.ts';
import { CREDENTIAL, secret } from '../../support/lifecycle-fixtures.ts';
import { eventually } from '../../support/suite.ts';
import { CLOUDS, DESTROY_ON_REMOVAL, annotated } from '../../support/syn-fixtures.ts';
import { useSyn } from '../../support/syn-suite.ts';

// All tenants share one namespace here, as they do under Lieutenant.

const syn = useSyn('crowd', { args: ['--syn-profiles=crowd-workers'] });
const { suite } = syn;
const TENANT = 'fleetwright.io/syn-tenant';
const EXTERNAL = JSON.stringify({ type: 'external_account', credential_source: { executable: { command: 'true' } } });

const lifecycle = ({ metadata }) => suite.get(clusterLifecycleKind, metadata.name);
const using = (name) => annotated({ 'hive.syn.tools/credentials-secret': name });

async function grant(name, tenants, values = {}) {
  const compute = [{ name: 'worker', replicas: 5 }];
  const spec = { install: { hive: { installConfig: { compute } } } };
  const credential = secret('crowd', name, { ...CREDENTIAL, ...values });
  await suite.hub.apply(
    [
      { apiVersion: 'fleetwright.io/v1alpha1', kind: 'LifecycleProfile', metadata: { name: 'crowd-workers' }, spec },
      { ...credential, metadata: { ...credential.metadata, annotations: { [TENANT]: tenants } } },
    ],
    ['--server-side', '--force-conflicts'],
  );
}

test.concurrent("a tenant cannot use another's credential, nor one that names nobody", async () => {
  await grant('bank', 't-bank');
  const cluster = await syn.create('c-crowd-reach', using('bank'));
  const event = await syn.told(cluster, 'CredentialNotGranted', 'Secret crowd/bank', '"t-shop"');
  expect(event.message).not.toContain('t-bank');
  await suite.hub.client.apply(secretType, secret('crowd', 'unnamed', CREDENTIAL));
  await syn.edit(cluster, using('unnamed'));
  const refusal = await syn.told(cluster, 'CredentialNotGranted', 'Secret crowd/unnamed', 'names no tenant');
  expect(await lifecycle(cluster)).toBeUndefined();

  await syn.runRemedy(refusal);
  await syn.told(cluster, 'WaitingForBootstrapToken');
});

test.concurrent('a built cluster cannot reach a credential by claiming its tenant', async () => {
  await grant('mine', 't-shop');
  await grant('theirs', 't-bank');
  const cluster = await syn.create('c-crowd-pose', using('mine'));
  await syn.told(cluster, 'WaitingForBootstrapToken');
  await syn.edit(cluster, { spec: { tenantRef: { name: 't-bank' } }, ...using('theirs') });
  await syn.told(cluster, 'CredentialNotGranted', '"t-shop"');
  expect((await lifecycle(cluster)).spec.install.credential.name).toBe('mine');

  await suite.hub.kubectl(['annotate', '--overwrite', 'clusterlifecycle', 'c-crowd-pose', `${TENANT}=t-bank`]);
  await eventually(async () => expect((await lifecycle(cluster)).spec.install.credential.name).toBe('theirs'));
});

test.concurrent.each([
  ['nobody', 'c-crowd-nobody', '', 'Run: kubectl annotate'],
  ['another tenant', 'c-crowd-another', 't-bank', 'add the tenant'],
])('once a credential is for %s, the cluster keeps its keys and gets no new ones', async (_, name, tenants, step) => {
  await grant(name, 't-shop');
  const cluster = await syn.create(name, using(name));
  await syn.told(cluster, 'WaitingForBootstrapToken');
  const copies = () =>
    Promise.all(['creds', 'pull-secret'].map((copy) => suite.get(secretType, `${name}-${copy}`, name)));
  const before = await copies();

  const pullSecret = '{"auths":{"registry.example.com":{"auth":"bmV3Om5ldw=="}}}';
  await grant(name, tenants, { aws_secret_access_key: 'rotated', pullSecret });
  const { message } = await suite.waitCondition(clusterLifecycleKind, name, { reason: 'CredentialNotGranted' });
  expect(message).toContain(step);
  await syn.told(cluster, 'CredentialNotGranted', step);
  expect(await copies()).toEqual(before);

  await suite.kubectl('annotate', '--overwrite', 'secret', name, `${TENANT}=t-shop`);
  await syn.told(cluster, 'WaitingForBootstrapToken');
  expect(atob((await copies())[0].data.aws_secret_access_key)).toBe('rotated');
});

test.concurrent('a GCP login that can run a program never reaches Hive, before the build or after it', async () => {
  await grant('google', 't-shop', { 'osServiceAccount.json': EXTERNAL });
  const cluster = await syn.create('c-crowd-gcp', CLOUDS.gcp, using('google'));
  await syn.told(cluster, 'InvalidCredential', 'service_account');
  expect(await lifecycle(cluster)).toBeUndefined();
  await grant('google', 't-shop');
  await syn.told(cluster, 'WaitingForBootstrapToken');

  // A stored ClusterLifecycle may lack this field.
  const patch = { spec: { install: { hive: { untrustedCredential: null } } } };
  await suite.hub.client.mergePatch(clusterLifecycleKind, { name: 'c-crowd-gcp' }, patch);
  await eventually(async () => (await lifecycle(cluster)).spec.install.hive.untrustedCredential === true);

  await grant('google', 't-shop', { 'osServiceAccount.json': EXTERNAL });
  await suite.waitCondition(clusterLifecycleKind, 'c-crowd-gcp', { reason: 'InvalidCredential' });
  const { data } = await suite.get(secretType, 'c-crowd-gcp-creds', 'c-crowd-gcp');
  expect(atob(data['osServiceAccount.json'])).toBe(CREDENTIAL['osServiceAccount.json']);
});

test.concurrent('a name without the prefix is refused', async () => {
  await syn.told(await syn.create('crowd-add-on'), 'InvalidName', 'must begin with c-');
});

test.concurrent("a profile's workers reach the installer and the MachinePool", async () => {
  const name = 'c-crowd-large';
  await grant('large', 't-shop');
  await syn.told(await syn.create(name, using('large')), 'WaitingForBootstrapToken');
  const workers = { replicas: 5 };
  const { data } = await suite.get(secretType, `${name}-install-config`, name);
  expect(parse(atob(data['install-config.yaml'])).compute).toMatchObject([workers]);
  expect((await suite.get(machinePoolType, `${name}-worker`, name)).spec).toMatchObject(workers);
});

test.concurrent(
  'the shipped policy lets Steward report facts, and choose no tenant, credential or destroy',
  async () => {
    const name = 'c-crowd-steward';
    await syn.create(name, annotated({ 'syn.tools/cluster-provisioner': 'other' }));
    await suite.kubectl('create', 'role', name, '--verb=get,update,patch', '--resource=clusters.syn.tools');
    await suite.kubectl('create', 'rolebinding', name, `--role=${name}`, `--serviceaccount=crowd:${name}`);
    await suite.hub.apply(readProjectYaml('deploy/syn/steward-policy.yaml'));
    const asSteward = (patch) =>
      suite.kubectl(
        'patch',
        `clusters.syn.tools/${name}`,
        `--as=system:serviceaccount:crowd:${name}`,
        '--type=merge',
        '--dry-run=server',
        `--patch=${JSON.stringify(patch)}`,
      );
    const refused = [
      { spec: { tenantRef: { name: 't-bank' } } },
      { spec: { deletionPolicy: 'Delete' } },
      DESTROY_ON_REMOVAL,
      using('bank'),
      { metadata: { annotations: null } },
      annotated({ 'syn.tools/cluster-provisioner': 'hive' }),
    ];
    for (const patch of refused) await eventually(() => expect(asSteward(patch)).rejects.toThrow('may not change'));
    await asSteward({ spec: { facts: { distribution: 'openshift4' } }, ...annotated({ 'example.com/note': 'kept' }) });
  },
);
