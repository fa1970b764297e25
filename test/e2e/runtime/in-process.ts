import { createLogger } from '../../../operator/base/log.ts';
import { linkedAbortController } from '../../../operator/base/timing.ts';
import type { KubeClient } from '../../../operator/kube/client.ts';
import { connect } from '../../../operator/kube/connect.ts';
import type { TransportOptions } from '../../../operator/kube/transport.ts';
import { ActiveLeadership } from '../../../operator/runtime/active-leadership.ts';
import { Caches } from '../../../operator/runtime/cache/caches.ts';
import type { Controller, Reconcilable, Leadership } from '../../../operator/runtime/controller.ts';
import { createMetrics } from '../../../operator/runtime/metrics.ts';
import { writeKubeconfig } from '../../sandbox/kubeconfig.ts';
import { LOOPBACK } from '../../sandbox/ports.ts';
import type { Suite } from '../../support/suite.ts';

export const quietLog = createLogger({ level: 'error', format: 'text' });

/** Runs one controller in this process, since only a reconcile itself can time a change to fall inside it. */
export function runController(
  suite: Suite,
  start: (leadership: Leadership) => Controller<Reconcilable>,
  { client = suite.hub.client, shard = undefined as string | undefined, watchTimeoutMs = 60_000 } = {},
): { leadership: ActiveLeadership; stop: () => Promise<void> } {
  const stopping = linkedAbortController();
  const options = {
    transport: client.transport,
    log: quietLog,
    metrics: createMetrics({ version: 'test', shard, isLeading: () => true, controllers: () => [] }),
    routes: new Map(),
    metricsPort: 0,
    definitions: [
      {
        name: suite.name,
        enabledByDefault: true,
        rules: [],
        start: async (leadership: Leadership) => [start(leadership)],
      },
    ],
    settings: {},
    identity: suite.name,
    namespace: suite.namespace,
    shard,
    watchTimeoutMs,
  };
  const onRestart = (resource: string, cause: string) => options.metrics.watchRestarts.inc({ resource, cause });
  const caches = new Caches({ client, log: quietLog, watchTimeoutMs, onRestart });
  const leadership = new ActiveLeadership(
    options,
    {
      lost: stopping.signal,
      assertHeld: () => undefined,
      release: async () => {},
    },
    caches,
  );
  const running = leadership.run(stopping.signal).finally(() => caches.stop());
  return suite.teardown.add({ leadership, stop: () => (stopping.abort(), running) });
}

/** An admin's client that reaches the suite's own control plane through a proxy's port. */
export async function connectThrough(suite: Suite, port: number, options: TransportOptions = {}): Promise<KubeClient> {
  const kubeconfig = `${await suite.teardown.directory()}/config`;
  const { cert, key } = await suite.controlPlane.authority.issue('CN=watcher, O=system:masters');
  const user = { 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) };
  await writeKubeconfig(kubeconfig, { ...suite.hub.access, url: `https://${LOOPBACK}:${port}` }, user);
  const { client } = await connect({ kubeconfig, ...options });
  suite.teardown.add({ stop: () => client.transport.close() });
  return client;
}

/** A promise that the test resolves, to hold a reconcile at a chosen point. */
export function gate(): { opened: Promise<void>; open: () => void } {
  let open = (): void => undefined;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}
