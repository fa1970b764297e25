import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { errorMessage } from '../base/errors.ts';
import type { Logger } from '../base/log.ts';
import type { KubeClient } from '../kube/client.ts';
import { connect } from '../kube/connect.ts';
import type { KubeconfigOptions } from '../kube/kubeconfig.ts';
import { leaseName } from '../kube/lease.ts';
import { reply, serveRoutes } from '../net/http-server.ts';
import type { ListenAddress, RouteHandler, RouteServer, Routes } from '../net/http-server.ts';
import { ActiveLeadership } from './active-leadership.ts';
import { Caches } from './cache/caches.ts';
import type { ControllerDefinition, Settings } from './controller.ts';
import { Election } from './election.ts';
import type { HeldLease } from './election.ts';
import { createMetrics } from './metrics.ts';
import { Standby } from './standby.ts';

export interface OperatorOptions extends KubeconfigOptions {
  version: string;
  definitions: ControllerDefinition[];
  settings: Settings;
  /** The values that the leader writes on its Lease, by flag name. */
  publishedFlags: Record<string, string>;
  log: Logger;
  shard: string | undefined;
  /** Where the Lease lives. By default the pod's namespace, or the kubeconfig context's. */
  namespace: string | undefined;
  leaderElect: boolean;
  /** Called with the Lease held, before any controller starts. If it throws, the operator ends with that error. */
  beforeLeading?: (client: KubeClient, namespace: string) => Promise<void>;
  leaseDurationMs: number;
  watchTimeoutMs: number;
  healthAddress: ListenAddress;
  metricsAddress: ListenAddress;
}

/** Runs the operator until `stop`. It serves probes and metrics throughout, and runs the controllers while it leads. */
export async function runOperator(options: OperatorOptions, stop: AbortSignal): Promise<void> {
  const { version, shard, log, leaseDurationMs, publishedFlags } = options;
  const identity = `${hostname()}_${randomBytes(4).toString('hex')}`;
  // This user agent lets the API server's audit log tell shards and replicas apart.
  const connection = await connect({
    ...options,
    userAgent: `fleetwright/${version} (${leaseName(shard)}; ${identity})`,
  });
  const { client } = connection;
  const namespace = options.namespace ?? connection.namespace;
  const election = options.leaderElect
    ? new Election({ client, log, name: leaseName(shard), namespace, identity, leaseDurationMs, publishedFlags })
    : undefined;

  let active: ActiveLeadership | undefined;
  let standby: Standby | undefined;
  const metrics = createMetrics({
    version,
    shard,
    isLeading: () => active !== undefined,
    controllers: () => active?.snapshots() ?? [],
  });
  client.transport.onResponse = (method, code) => metrics.apiRequests.inc({ method, code });
  const readinessError = (): string | undefined => {
    if (stop.aborted) return 'stopping';
    if (active) return active.readinessError();
    return election && standby ? (election.readinessError ?? standby.readinessError) : 'starting';
  };
  const routes: Routes = new Map<string, RouteHandler>().set('/metrics', async (_request, response) => {
    const texts = await Promise.all([metrics.registry.metrics(), active?.registry.metrics() ?? '']);
    reply(response, 200, texts.join('\n'), metrics.registry.contentType);
  });

  const servers: RouteServer[] = [];
  try {
    servers.push(await serveRoutes(options.healthAddress, probeRoutes(readinessError)));
    servers.push(await serveRoutes(options.metricsAddress, routes));
    const [healthPort, metricsPort = 0] = servers.map((server) => server.port);
    const controllers = options.definitions.map((definition) => definition.name).join(',');
    log.info('Started', {
      version,
      identity,
      controllers,
      shard,
      server: client.transport.serverUrl,
      healthPort,
      metricsPort,
    });

    while (!stop.aborted) {
      const caches = new Caches({
        client,
        log,
        watchTimeoutMs: options.watchTimeoutMs,
        onRestart: (resource, cause) => metrics.watchRestarts.inc({ resource, cause }),
      });
      standby = new Standby({ ...options, client }, caches);
      const lease = election ? await election.acquire(stop, standby.wait.bind(standby)) : leaseWithoutElection();
      standby.stop();
      try {
        if (!lease) break;
        if (election) await options.beforeLeading?.(client, namespace);
        log.info('Leading');
        active = new ActiveLeadership(
          { ...options, transport: client.transport, metrics, routes, metricsPort, identity, namespace },
          lease,
          caches,
        );
        await active.run(stop);
        if (lease.lost.aborted) log.warn('Stopped acting', { cause: errorMessage(lease.lost.reason) });
      } finally {
        active = undefined;
        if (lease && !lease.lost.aborted) await lease.release();
        await caches.stop();
      }
    }
    log.info('Stopped');
  } finally {
    await Promise.all(servers.map((server) => server.close()));
    client.transport.close();
  }
}

/** With --leader-elect=false, whoever started this process must make sure that it is the only one. */
function leaseWithoutElection(): HeldLease {
  return {
    lost: new AbortController().signal,
    assertHeld: () => undefined,
    remainingMs: () => Infinity,
    release: () => Promise.resolve(),
  };
}

function probeRoutes(readinessError: () => string | undefined): Routes {
  return (
    new Map<string, RouteHandler>()
      // Liveness only shows that the process answers, because a restart would fix no other error that we can detect.
      .set('/healthz', (_request, response) => reply(response, 200, 'ok\n'))
      .set('/readyz', (_request, response) => {
        const error = readinessError();
        reply(response, error ? 503 : 200, `${error ?? 'ok'}\n`);
      })
  );
}
