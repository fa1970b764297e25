import { beforeAll, expect, test } from '@jest/globals';
import { CHANNEL } from '../../../tools/manifests/cluster-service-version.ts';
import { NAME, NAMESPACE, VERSION } from '../../../tools/manifests/identity.ts';
import { projectFiles, readProjectFile, readProjectYaml } from '../../../tools/project-files.ts';
import { bundleManifests, installOlmCrds } from '../../sandbox/hub/olm.ts';
import { dryRun } from '../../support/dry-run.ts';
import { INSTALL_GUIDE, blockWith, commandWith, runCommands } from '../../support/manual-commands.ts';
import { useSuite } from '../../support/suite.ts';

const suite = useSuite('catalog', { operator: false, realCrds: true });
const csv = bundleManifests().find(({ kind }) => kind === 'ClusterServiceVersion');

beforeAll(() => installOlmCrds(suite.hub));

test("OLM's own CRD stores the CSV whole", async () => {
  await suite.hub.apply([csv], ['--server-side', '--validate=strict', `--namespace=${suite.namespace}`]);
  expect(
    JSON.parse(await suite.kubectl('get', 'clusterserviceversion', csv.metadata.name, '--output=json')),
  ).toMatchObject(csv);
});

test('and would not if a field were misspelt', async () => {
  const misspelt = { ...csv, spec: { ...csv.spec, minKubernetesVersion: '1.30.0' } };
  expect(await dryRun(suite, [misspelt])).toEqual([
    expect.stringContaining('unknown field "spec.minKubernetesVersion"'),
  ]);
});

test("the API server accepts the bundle's other objects and the CatalogSource", async () => {
  const others = bundleManifests().filter(({ kind }) => kind !== csv.kind);
  expect(await dryRun(suite, [...others, ...readProjectYaml('deploy/olm/catalog-source.yaml')])).toEqual([]);
});

test('every alm-example applies', async () => {
  const examples = JSON.parse(csv.metadata.annotations['alm-examples']);
  const internal = JSON.parse(csv.metadata.annotations['operators.operatorframework.io/internal-objects']);
  expect(examples).toHaveLength(csv.spec.customresourcedefinitions.owned.length - internal.length);
  expect(await dryRun(suite, examples)).toEqual([]);
});

test("the manual's upgrade moves the catalog, and leaves the Subscription with its config", async () => {
  const { hub } = suite;
  const read = async (plural: string) =>
    JSON.parse(
      await hub.kubectl(['get', `${plural}.operators.coreos.com/${NAME}`, `--namespace=${NAMESPACE}`, '--output=json']),
    );
  await hub.apply(readProjectFile('deploy/olm/catalog-source.yaml').replace(`:${VERSION}`, ':0.2.0'));
  await hub.apply(blockWith(INSTALL_GUIDE, 'kind: Subscription'));
  const subscription = await read('subscriptions');
  expect(subscription.spec.config.env).toEqual([{ name: 'FLEETWRIGHT_HUB_NAME', value: 'hub-east' }]);

  await runCommands(hub, commandWith(INSTALL_GUIDE, 'kubectl apply -f deploy/olm/catalog-source'));
  expect((await read('catalogsources')).spec.image).toBe(`fleetwright-catalog:${VERSION}`);
  expect(await read('subscriptions')).toEqual(subscription);
});

test("no shipped file holds a Subscription, which would be applied over the user's", () => {
  const holding = projectFiles('deploy', '.yaml').filter((file) => /^kind: Subscription$/m.test(readProjectFile(file)));
  expect(holding).toEqual([]);
});

test("the manual's patch sets the field with which OLM stops copying the CSV", async () => {
  await suite.hub.apply([{ apiVersion: 'operators.coreos.com/v1', kind: 'OLMConfig', metadata: { name: 'cluster' } }]);
  await runCommands(suite.hub, blockWith(INSTALL_GUIDE, 'kubectl patch olmconfig'));
  expect(await suite.kubectl('get', 'olmconfig/cluster', '--output=jsonpath={..disableCopiedCSVs}')).toBe('true');
});

test("the manual's ClusterExtension has OLM v1's fields, and asks for this release with the check off", async () => {
  await suite.hub.apply(blockWith(INSTALL_GUIDE, 'kind: ClusterExtension'), ['--validate=strict']);
  expect(JSON.parse(await suite.kubectl('get', `clusterextension/${NAME}`, '--output=json')).spec).toMatchObject({
    source: { catalog: { packageName: NAME, channels: [CHANNEL], version: VERSION } },
    install: { preflight: { crdUpgradeSafety: { enforcement: 'None' } } },
  });
});
