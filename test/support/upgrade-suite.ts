import { beforeAll, expect } from '@jest/globals';
import { clusterLifecycleKind } from '../../engines/lifecycle/index.ts';
import { ManagedClusters } from '../sandbox/stand-ins/managed-clusters/index.ts';
import type { ManagedClustersOptions } from '../sandbox/stand-ins/managed-clusters/index.ts';
import { manifestWorks } from '../sandbox/stand-ins/managed-clusters/resources.ts';
import type { UpdateGraph } from '../sandbox/stand-ins/managed-clusters/resources.ts';
import { startWebServer } from '../sandbox/stand-ins/web-server.ts';
import { LIFECYCLE_ARGS, useLifecycle } from './lifecycle-suite.ts';
import { eventually } from './suite.ts';
import type { SuiteOptions } from './suite.ts';

interface UpgradeSuiteOptions extends SuiteOptions {
  graph: UpdateGraph;
  clusters?: Partial<ManagedClustersOptions>;
  /** The risks that apply to every hosted cluster. */
  exposedTo?: string[];
  args?: string[];
}

/** A lifecycle suite whose clusters can be upgraded. The hub and the clusters have the same update graph. */
export function useUpgrades(name: string, { graph, clusters, exposedTo, args = [], ...options }: UpgradeSuiteOptions) {
  const fleet = useLifecycle(name, { ...options, operator: false, engines: { updateGraph: graph, exposedTo } });
  const { suite } = fleet;
  const upgrades = Object.assign(fleet, {
    clusters: undefined as unknown as ManagedClusters,
    operatorArgs: [] as string[],
    /** What the hub's update service answers for a channel in place of the graph: a status or a body. */
    answers: new Map<string, number | string>(),
    openShift: async (cluster: string) => (await upgrades.clusters.get(cluster)).openShift,
    /** The versions that a standalone cluster has begun to move to, in order. */
    hops: async (cluster: string) => (await upgrades.openShift(cluster)).updates.map(({ version }) => version),
    works: async (cluster: string) =>
      (await suite.hub.client.list(manifestWorks, { namespace: cluster })).map(({ metadata }) => metadata.name),
    /** Waits until `status.upgrade` describes the current generation and has these fields. */
    shows: (cluster: string, expected: Record<string, unknown>) =>
      eventually(async () => {
        const { metadata, status: { upgrade, observedGeneration } = {} } = (await suite.get(
          clusterLifecycleKind,
          cluster,
        ))!;
        expect(observedGeneration).toBe(metadata.generation);
        try {
          expect(upgrade).toMatchObject(expected);
        } catch {
          throw new Error([JSON.stringify(upgrade), ...upgrades.clusters.errors].join('\n'));
        }
        return upgrade!;
      }),
    async arrives(cluster: string, version: string) {
      await upgrades.shows(cluster, { state: 'Current', settled: { version } });
      await fleet.reaches(cluster, 'Provisioned', `installed with ${version}`);
    },
  });
  beforeAll(async () => {
    const service = await startWebServer({}, (request, response) => {
      const answer = upgrades.answers.get(new URL(request.url!, 'http://graph').searchParams.get('channel')!);
      if (typeof answer === 'number') response.writeHead(answer).end();
      else response.end(answer ?? JSON.stringify(graph));
    });
    suite.teardown.add(service);
    const serves = (cluster: string) => cluster.startsWith(`${name}-`);
    upgrades.clusters = suite.teardown.add(await ManagedClusters.start(suite.hub, { graph, serves, ...clusters }));
    upgrades.operatorArgs = [...LIFECYCLE_ARGS, `--update-graph-url=${service.url}/graph`, ...args];
    if (options.operator !== false) await suite.startOperator({ args: upgrades.operatorArgs });
  });
  return upgrades;
}
