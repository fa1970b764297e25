import { beforeAll, expect, jest, test } from '@jest/globals';
import { containerLogGatheringKind } from '../../crds/container-log-gathering/kind.ts';
import { sentinelKind } from '../../crds/sentinel/kind.ts';
import { clusterLifecycleKind } from '../../engines/lifecycle/index.ts';
import { hubNamespaceType, managedClusterType } from '../../engines/lifecycle/model/kinds.ts';
import { clusterDeploymentType } from '../../engines/lifecycle/providers/shared/cluster-deployment.ts';
import { prepareExamples } from '../sandbox/demo/examples.ts';
import { followUntilReady } from '../sandbox/demo/progress.ts';
import { sumOfSeries } from '../sandbox/hub/operator.ts';
import { run } from '../sandbox/process.ts';
import { eventually, useSuite } from '../support/suite.ts';

// One operator with all three default kinds, on an API server whose counters no other suite moves.
const suite = useSuite('examples', { ownSandbox: {}, operator: { shard: undefined } });
let examples;
beforeAll(async () => {
  examples = await prepareExamples(suite.hub, suite.teardown);
});

const sentinel = () => suite.get(sentinelKind, 'us-east-clusters', 'hyperfleet');
const gathering = () => suite.get(containerLogGatheringKind, 'cluster');
const waitForSentinel = (condition) =>
  suite.hub.kubectl([
    'wait',
    `--for=condition=${condition}`,
    '--timeout=90s',
    '-n',
    'hyperfleet',
    'snt/us-east-clusters',
  ]);

/** Writes by anyone, from the API server's own counters, less its own bookkeeping and the Leases. */
async function writeCounts() {
  const exposition = await suite.kubectl('get', '--raw', '/metrics');
  const own = /^(leases|flowschemas|prioritylevelconfigurations|ipaddresses|servicecidrs|configmaps|apiservices)$/;
  const counts = {};
  for (const line of exposition.match(/^apiserver_request_total\{.*verb="(POST|PUT|PATCH|APPLY|DELETE)".*$/gm)) {
    const [, resource] = /[{,]resource="([^"]*)"/.exec(line);
    if (!own.test(resource)) counts[resource] = (counts[resource] ?? 0) + sumOfSeries(line, 'apiserver_request_total');
  }
  return counts;
}

test('the examples of the three kinds become Ready', async () => {
  for (const text of examples.files.values()) await suite.hub.apply(text);
  await suite.waitReady('clc/shop-prod', 'lcp/aws', 'clg/cluster');
  await waitForSentinel('Ready');

  expect(new Set(examples.sink.events.map(({ data }) => data.id))).toEqual(new Set(['new-cluster', 'stale-cluster']));
  expect((await suite.get(clusterDeploymentType, 'shop-prod', 'shop-prod')).spec.installed).toBe(true);
  const archive = (await gathering()).status.lastArchive.path;
  expect((await run('tar', ['-xzOf', archive, 'namespaces'])).trimEnd().split('\n')).toHaveLength(5);
});

test("once settled, nothing is written but the Lease and, after a minute, the Sentinel's counts", async () => {
  await eventually(async () => (await sentinel()).status.conditions.some(({ type }) => type === 'Covered'));
  const counts = async () => (await sentinel()).status.lastCycle.time;
  // Two cycles later, the Events of the last transitions are in too.
  const delivered = examples.sink.events.length;
  await eventually(() => examples.sink.events.length >= delivered + 4);
  const [before, countedAt, { length: earlier }] = [await writeCounts(), await counts(), await suite.operator.writes()];

  await eventually(async () => (await counts()) !== countedAt, { timeoutMs: 100_000, intervalMs: 1000 });
  expect(Date.parse(await counts()) - Date.parse(countedAt)).toBeGreaterThanOrEqual(55_000);
  // The API server counts and audits a write only after it has stored it.
  await eventually(
    async () => {
      expect(await writeCounts()).toEqual({ ...before, sentinels: before.sentinels + 1 });
      expect((await suite.operator.writes()).slice(earlier)).toMatchObject([{ resource: 'sentinels/status' }]);
    },
    { timeoutMs: 30_000 },
  );
}, 180_000);

test('all three kinds resume after kube-apiserver restarts, in the same process', async () => {
  const { pid } = suite.operator.process;
  const archive = (await gathering()).status.lastArchive.path;
  await suite.controlPlane.restartApiServer(async () => {
    await eventually(async () => (await suite.operator.metric('fleetwright_watch_restarts_total')) > 0);
    expect((await suite.operator.probe('/healthz')).ok).toBe(true);
  });

  const patch = (spec, ...target) =>
    eventually(() => suite.hub.kubectl(['patch', ...target, '--type=merge', '-p', JSON.stringify({ spec })]));
  await patch({ messageData: { restarted: true } }, 'snt/us-east-clusters', '-n', 'hyperfleet');
  await patch({ limits: { maxAge: '1h' } }, 'clg/cluster');
  await patch({ state: 'absent' }, 'clc/shop-prod');

  await eventually(() => expect(examples.sink.events.at(-1).data.restarted).toBe(true));
  await eventually(async () => expect((await gathering()).status.lastArchive.path).not.toBe(archive));
  await suite.waitCondition(clusterLifecycleKind, 'shop-prod', { reason: 'Destroyed' });
  expect(await suite.get(managedClusterType, 'shop-prod')).toBeUndefined();
  expect(await suite.get(hubNamespaceType, 'shop-prod')).toBeUndefined();
  expect(suite.operator.process).toMatchObject({ pid, isRunning: true });
}, 240_000);

test('the demo fails, and says why, when the role may not join a cluster set', async () => {
  const { hub, installation, operator } = suite;
  const roleType = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', plural: 'clusterroles' };
  const grantsJoin = (rule) => rule.resources?.includes('managedclustersets/join');
  const roles = (await hub.client.list(roleType)).filter(({ rules }) => rules?.some(grantsJoin));
  expect(roles).toHaveLength(1);
  await hub.client.replace(roleType, { ...roles[0], rules: roles[0].rules.filter((rule) => !grantsJoin(rule)) });
  const user = `system:serviceaccount:${installation.namespace}:${installation.serviceAccount}`;
  await eventually(async () => !(await suite.kubectl('auth', 'can-i', '--list', `--as=${user}`)).includes('/join'));

  await suite.kubectl('delete', 'clc/shop-prod');
  for (const text of examples.files.values()) await hub.apply(text);
  jest.spyOn(console, 'log').mockImplementation(() => undefined);
  await expect(followUntilReady(hub, operator)).rejects.toThrow(
    /ClusterLifecycle shop-prod has stalled.*cannot add\/remove .* ManagedClusterSet/s,
  );
});
