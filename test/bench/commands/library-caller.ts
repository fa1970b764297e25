import type { ClusterLifecycle, LifecycleProfile } from '../../../engines/library/lifecycle.ts';
import { parseDirectories } from './parsing.ts';

/** A program that makes one of the library's calls for each cluster, and prints a line for each answer. */

const calls: Record<string, (documents: unknown[]) => Promise<string[]>> = {
  async compilePolicy([resources]) {
    const { compilePolicy, timestamp } = await import('../../../engines/library/decision.ts');
    const [policy, now] = [compilePolicy({}), timestamp(new Date())];
    return (resources as unknown[]).map((resource) => policy(resource, now).outcome);
  },

  async renderCluster(documents) {
    const { renderCluster } = await import('../../../engines/library/lifecycle.ts');
    const ofKind = (wanted: string): unknown[] => documents.filter((one) => (one as { kind: string }).kind === wanted);
    const profiles = ofKind('LifecycleProfile') as LifecycleProfile[];
    return (ofKind('ClusterLifecycle') as ClusterLifecycle[]).map((cluster) => {
      const rendered = renderCluster(cluster, profiles);
      if ('reason' in rendered) throw new Error(rendered.message);
      return `${cluster.metadata.name}: ${rendered.objects.length} objects`;
    });
  },

  async decide() {
    const { decideAll } = await import('./library-hub.ts');
    return decideAll();
  },
};

const [name = '', ...directories] = process.argv.slice(2);
void calls[name]?.(parseDirectories(directories)).then((lines) => console.log(lines.join('\n')));
