import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { configMapType, secretType } from '../../../crds/base/core-types.ts';
import { egeriaPlatformKind } from '../../../crds/egeria-platform/kind.ts';
import { Informer } from '../../../operator/runtime/cache/informer.ts';
import { startTcpProxy } from '../../sandbox/tcp-proxy.ts';
import { Teardown } from '../../sandbox/teardown.ts';
import { platform, serverDocument, servers } from '../../support/egeria.ts';
import { eventually, useSuite } from '../../support/suite.ts';
import { connectThrough, gate, quietLog, runController } from './in-process.ts';

// No controller that writes by itself runs, so a test can steer etcd's revision.
const ownSandbox = { engineCrds: 'none', controllers: ['clusterrole-aggregation'] };
const suite = useSuite('restore', { operator: false, ownSandbox });
const teardown = new Teardown();
afterEach(() => teardown.stop());

// Without a Lease to lose, nothing but the watches can notice a restore.
const args = ['--controllers=egeria', '--leader-elect=false', '--watch-timeout=10m'];
const idle = (name, spec = {}) => platform(name, { replicas: 0, ...spec });
const built = (name) => suite.waitCondition(egeriaPlatformKind, name, { reason: 'RollingOut' });
const named = (name) => ({ name, namespace: suite.namespace });
const patch = async (type, name, fields) =>
  Number((await suite.hub.client.mergePatch(type, named(name), fields)).metadata.resourceVersion);
let ticks = 0;
const tick = () => patch(configMapType, 'padding', { data: { tick: String(ticks++) } });
const restore = (options) => suite.controlPlane.restartApiServer(() => suite.controlPlane.etcd.restore(options));

async function advanceTo(revision) {
  while ((await tick()) < revision);
}

beforeAll(async () => {
  await suite.apply(idle('kept'), servers('padding', {}), { apiVersion: 'v1', kind: 'Secret', metadata: named('key') });
  await suite.controlPlane.restartApiServer(() => suite.controlPlane.etcd.backUp());
}, 120_000);

test.each([
  ['is lower than before', { bumpRevision: 0, overtakes: false }],
  ['has passed the old one', { bumpRevision: 0, overtakes: true }],
  ['was bumped', { bumpRevision: 500, overtakes: false }],
])('after a restore whose revision %s, only what is declared now is built', async (_case, options) => {
  await suite.kubectl('delete', 'egp/added', 'configmap/late', '--ignore-not-found');
  const operator = teardown.add(await suite.startOperator({ args }));
  await advanceTo((await tick()) + 100);
  await suite.apply(idle('lost', { servers: [{ configMapRef: { name: 'late' } }] }));
  await suite.waitCondition(egeriaPlatformKind, 'lost', { reason: 'ConfigMapNotFound' });
  const lostRevision = await tick();

  operator.process.signal('SIGSTOP');
  try {
    await restore(options);
    await suite.apply(idle('added'));
    if (options.overtakes) await advanceTo(lostRevision);
    await suite.apply(servers('late', { store: serverDocument() }));
  } finally {
    operator.process.signal('SIGCONT');
  }

  await built('added');
  await built('kept');
  await eventually(async () => expect(await operator.metric('fleetwright_resources')).toBe(2));
  expect((await operator.writes()).filter(({ name }) => name === 'lost-deployment')).toEqual([]);
});

test('while the API server is down /readyz fails, and afterwards a settled resource costs no write', async () => {
  const operator = teardown.add(await suite.startOperator({ args }));
  await suite.apply(idle('settled'));
  await built('settled');
  const writes = async () =>
    (await operator.writes()).filter(({ name, resource }) => name?.startsWith('settled') && resource !== 'events');
  const before = await eventually(async () => {
    expect((await writes()).at(-1).resource).toBe('egeriaplatforms/status');
    return writes();
  });

  let probe;
  await suite.controlPlane.restartApiServer(async () => {
    await eventually(async () => (await operator.metric('fleetwright_watch_restarts_total')) > 0);
    probe = await operator.probe('/readyz');
  });
  expect(probe).toEqual({ ok: false, text: expect.stringContaining('cannot watch egeriaplatforms') });
  await eventually(async () => (await operator.probe('/readyz')).ok);
  await suite.apply(idle('afterwards'));
  await built('afterwards');
  expect(await writes()).toEqual(before);
});

test('a version and a generation that a restore uses again are not taken for the lost ones', async () => {
  const proxy = teardown.add(await startTcpProxy(suite.hub.access.port));
  // A list that is sent into the partition is tried again only after its deadline.
  const client = await connectThrough(suite, proxy.port, { requestTimeoutMs: 8000 });
  const write = async (value, revision) => {
    await advanceTo(revision - 1);
    return [
      await patch(secretType, 'key', { stringData: { value } }),
      await patch(egeriaPlatformKind, 'kept', { spec: { image: value } }),
    ];
  };
  await restore();
  const versions = await write('lost', (await tick()) + 100);
  const [seen, slow] = [[], gate()];
  let isSlow = false;
  let wake;
  const controller = (leadership) => {
    wake = leadership.wake;
    return {
      type: egeriaPlatformKind,
      workers: 1,
      async reconcile({ spec }, { read }) {
        if (isSlow) await (seen.push('waiting'), slow.opened);
        seen.push(`${spec.image} spec, ${await read.secretValue({ ...named('key'), key: 'value' }, 'key')} key`);
        return {};
      },
      release: async () => seen.push('released'),
    };
  };
  const { leadership } = teardown.add(
    runController(suite, controller, { client, shard: suite.name, watchTimeoutMs: 2000 }),
  );
  await eventually(() => seen.includes('lost spec, lost key'));
  isSlow = true;
  wake('restore/kept');
  await eventually(() => seen.includes('waiting'));
  isSlow = false;
  seen.length = 0;

  proxy.partition();
  await restore();
  expect(await write('new', versions[0])).toEqual(versions);
  await eventually(() => leadership.readinessError() !== undefined, { timeoutMs: 20_000 });
  proxy.heal();
  await eventually(() => leadership.readinessError() === undefined);
  slow.open();

  await eventually(() => expect(seen).toContain('new spec, new key'));
  expect(seen.slice(0, 2)).toEqual(['released', 'new spec, new key']);
}, 180_000);

test('a watch that times out is resumed with no list, and one that falls silent catches up by a list', async () => {
  const proxy = teardown.add(await startTcpProxy(suite.hub.access.port));
  const client = await connectThrough(suite, proxy.port);
  const lifetime = new AbortController();
  teardown.add({ stop: () => lifetime.abort() });
  const [causes, requests] = [[], []];
  const stream = client.transport.stream.bind(client.transport);
  client.transport.stream = (request) => (requests.push(request.query.watch ? 'watch' : 'list'), stream(request));
  const watched = (name, value) => ({ ...servers(name, { value }), metadata: { name, labels: { watched: 'yes' } } });
  const informer = new Informer(
    { ...configMapType, watch: { labelSelector: 'watched' } },
    { client, log: quietLog, signal: lifetime.signal, watchTimeoutMs: 2000, onRestart: (_, why) => causes.push(why) },
  );
  const cached = () =>
    Object.fromEntries(informer.store.list().map(({ metadata, data }) => [metadata.name, data.value]));
  await suite.apply(watched('changed', 'old'), watched('deleted', 'old'));
  await eventually(() => requests.length >= 4);
  expect(requests.slice(0, 4)).toEqual(['list', 'watch', 'watch', 'watch']);
  expect(cached()).toEqual({ changed: 'old', deleted: 'old' });

  proxy.silenceOpenConnections();
  await suite.apply(watched('changed', 'new'), watched('added', 'new'));
  await suite.kubectl('delete', 'configmap/deleted');
  await eventually(() => expect(cached()).toEqual({ changed: 'new', added: 'new' }));
  expect(causes).toEqual(['silent']);
  expect(requests.filter((request) => request === 'list')).toHaveLength(2);
});
