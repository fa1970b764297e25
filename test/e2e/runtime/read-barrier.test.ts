import { expect, test } from '@jest/globals';
import { configMapType } from '../../../crds/base/core-types.ts';
import { createLogger } from '../../../operator/base/log.ts';
import { connect } from '../../../operator/kube/connect.ts';
import { Informer } from '../../../operator/runtime/cache/informer.ts';
import { writeKubeconfig } from '../../sandbox/kubeconfig.ts';
import { startTcpProxy } from '../../sandbox/tcp-proxy.ts';
import { useSuite } from '../../support/suite.ts';

const suite = useSuite('barrier', { operator: false });

test('a cache has reached a write only once its watch has delivered it, with all that came before', async () => {
  const { hub, teardown } = suite;
  const proxy = teardown.add(await startTcpProxy(hub.access.port));
  const kubeconfig = `${await teardown.directory()}/kubeconfig`;
  await hub.kubectl(['create', 'serviceaccount', 'reader', '-n', 'barrier']);
  await hub.kubectl(['create', 'clusterrole', 'barrier', '--verb=list,watch', '--resource=configmaps']);
  await hub.kubectl([
    'create',
    'clusterrolebinding',
    'barrier',
    '--clusterrole=barrier',
    '--serviceaccount=barrier:reader',
  ]);
  const access = { ...hub.access, url: `https://127.0.0.1:${proxy.port}` };
  await writeKubeconfig(kubeconfig, access, { token: await hub.tokenOf('barrier', 'reader') });
  const { client } = await connect({ kubeconfig });
  const lifetime = new AbortController();
  const log = createLogger({ level: 'error', format: 'text' });
  const options = { client, log, signal: lifetime.signal, watchTimeoutMs: 60_000, onRestart: () => undefined };
  const informer = new Informer(configMapType, options);
  teardown.add({ stop: () => (lifetime.abort(), client.transport.close(), informer.stopped) });
  await informer.started;
  const create = (name) =>
    hub.client.create(configMapType, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: 'barrier' } });

  await create('first');
  const barrier = await create('barrier');
  expect(await informer.reaches(barrier.metadata.resourceVersion, AbortSignal.timeout(60_000))).toBe(true);
  expect(informer.store.get('barrier/first')).toBeDefined();

  // A replica that takes over must find out that its watch has died, although new connections work.
  expect(await informer.catchesUp()).toBe(true);
  proxy.silenceOpenConnections();
  client.transport.dropIdleConnections();
  await create('by-the-last-leader');
  expect(await informer.catchesUp()).toBe(false);

  // Our own write shows in the cache at once, which says nothing about the one before it.
  proxy.partition();
  await create('unseen');
  const own = await create('own');
  informer.noteWrite(own);
  expect(informer.store.get('barrier/own')).toBeDefined();
  expect(await informer.reaches(own.metadata.resourceVersion, AbortSignal.timeout(300))).toBe(false);
});
