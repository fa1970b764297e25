import { beforeAll, expect, test } from '@jest/globals';
import { clusterLifecycleKind } from '../../../engines/lifecycle/index.ts';
import { actWork } from '../../../engines/upgrade/cluster/operators/act.ts';
import { subscriptionType } from '../../../engines/upgrade/cluster/operators/reports.ts';
import { fleetwright } from '../../sandbox/command.ts';
import { asDocuments } from '../../sandbox/files.ts';
import { graphOf, startClusterApiServer } from '../../sandbox/stand-ins/managed-clusters/index.ts';
import { subscriptions } from '../../sandbox/stand-ins/managed-clusters/olm.ts';
import { superviseOperator } from '../../support/killed-operator.ts';
import { HUB_NAME } from '../../support/lifecycle-suite.ts';
import { eventually } from '../../support/suite.ts';
import { useUpgrades } from '../../support/upgrade-suite.ts';

const apiServers = {};
const fleet = useUpgrades('olm', {
  graph: graphOf(['4.20.8', '4.20.9']),
  clusters: { apiServers },
  operator: false,
  realCrds: true,
});
const { suite } = fleet;
const NAME = 'olm-site';
const PTP = { namespace: 'openshift-ptp', name: 'ptp-operator' };
const [V1, V2, V3, V4] = ['4.19.0', '4.20.0', '4.20.1', '4.20.2'].map((version) => `ptp-operator.v${version}`);
const wanting = (version: string) => [{ namespace: PTP.namespace, subscription: PTP.name, channel: 'next', version }];
let operator: Awaited<ReturnType<typeof superviseOperator>>;

beforeAll(async () => {
  apiServers[NAME] = suite.teardown.add(await startClusterApiServer());
  for (const name of [PTP.namespace, 'openshift-marketplace'])
    await apiServers[NAME].admin.kubectl(['create', 'namespace', name]);
  operator = suite.teardown.add(await superviseOperator(suite, fleet.operatorArgs));
  await fleet.build('site', 'aws');
  await fleet.clusters.change(NAME, async ({ olm }) => {
    const next = [V2, V3, V4].map((name, index) => ({ name, from: [[V1, V2, V3][index]] }));
    await olm.publish({ [PTP.name]: { stable: [{ name: V1 }], next } });
    await olm.subscribe(PTP.namespace, PTP.name, V1, { installPlanApproval: 'Automatic' });
  });
}, 300_000);

const role = () => apiServers[NAME].admin.kubectl(['get', 'clusterrole', 'fleetwright-upgrade', '-o', 'json']);

test('with SIGKILL after every write, an operator follows the platform to its version and no further', async () => {
  operator.isKilling = true;
  await fleet.edit(NAME, { version: '4.20.9', upgrade: { enabled: true, operators: wanting(V3) } });
  const { olm, api } = await fleet.openShift(NAME);
  await eventually(() => olm.installs.length > 0, { timeoutMs: 300_000 });
  await fleet.shows(NAME, { state: 'Current', settled: { version: '4.20.9' }, operators: [{ installed: V3 }] });
  operator.isKilling = false;
  expect([await fleet.hops(NAME), olm.installs]).toEqual([['4.20.9'], [V2, V3]]);
  expect((await api.get(subscriptions, PTP))!.spec).toMatchObject({ channel: 'next', installPlanApproval: 'Manual' });
  expect(operator.killedAfter).toContain('PATCH manifestworks/fleetwright-operators-act');
  await eventually(async () => expect(await role()).not.toMatch(/"install-\d"/));
}, 500_000);

test('plan counts a new version as an upgrade, and the version that runs as none', async () => {
  const { apiVersion, kind, spec } = (await suite.get(clusterLifecycleKind, NAME))!;
  const plan = (upgrade: object) => {
    const resource = {
      apiVersion,
      kind,
      metadata: { name: NAME },
      spec: { ...spec, upgrade: { enabled: true, ...upgrade } },
    };
    const args = ['plan', '-f', '-', `--hub-name=${HUB_NAME}`, '--fail-on', 'upgrade'];
    return fleetwright(args, { env: suite.hub.env, input: asDocuments(suite.sharded(resource)) });
  };
  expect(await plan({ operators: wanting(V4) })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Its operators in openshift-ptp move to their versions'),
  });
  expect(await plan({ operators: wanting(V3), timeout: '5h' })).toMatchObject({ code: 0 });
});

test('a bare version is refused with the form that it needs', async () => {
  await expect(fleet.edit(NAME, { upgrade: { operators: wanting('4.20.2') } })).rejects.toThrow(
    /operators\[0\]\.version.*whole name of a ClusterServiceVersion/,
  );
});

test("a change to a Subscription that has gone cannot create it, even with an admin's rights", async () => {
  const ref = { type: subscriptionType, namespace: PTP.namespace, name: 'gone' };
  const change = { operator: { ref }, spec: { installPlanApproval: 'Manual', channel: 'next' }, revision: 'a' };
  const [manifest] = actWork({ name: NAME }, [change], [])!.object.spec.workload.manifests;
  await expect(
    apiServers[NAME].admin.client.apply(subscriptions, manifest, { fieldManager: 'work-agent' }),
  ).rejects.toThrow('spec.source: Required');
});

test("taking the operators out takes their rules from the agent's role", async () => {
  await fleet.edit(NAME, { upgrade: { operators: null } });
  await eventually(async () => expect(await role()).not.toContain('operators.coreos.com'));
  await eventually(async () => expect(await fleet.works(NAME)).toEqual(['fleetwright-access', 'fleetwright-watch']));
});

test('a hosted cluster says that it ignores them', async () => {
  const name = await fleet.build('hosted', 'none', { upgrade: { operators: wanting(V3) } });
  await fleet.warns(name, 'spec.upgrade.operators is ignored', 'hosted');
  expect(await fleet.works(name)).toEqual([]);
});
