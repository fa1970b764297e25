import { readFileSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { build } from 'esbuild';
import { omitUnusedImports } from '../../../tools/bundle-omissions.ts';
import type { Hub } from '../../sandbox/hub/hub.ts';
import { writeKubeconfig } from '../../sandbox/kubeconfig.ts';
import { fleetwrightBin } from '../../sandbox/paths.ts';
import { run } from '../../sandbox/process.ts';
import type { Errand } from './bare-client.ts';
import type { Case } from './cases.ts';
import type { Usage } from './probe.ts';

export interface Run extends Usage {
  seconds: number;
}

export interface Comparison {
  ours: Run;
  bare: Run;
}

/** The bare client repeats a command's reads of a kind up to this many. Beyond that it lists the kind. */
const FEW_READS = 16;
const RESOURCE_PATH = /^(\/api\/v1|\/apis\/[^/]+\/[^/]+)(?:\/namespaces\/[^/?]+(?=\/))?(\/[^/?]+)/;
const ROUNDS = { atMost: 5, whileUnderSeconds: 3 };
const ROLES = { admin: 'cluster-admin', reader: 'fleetwright-plan' };

/** Runs commands and the bare client as processes of their own, in the directory of the inputs. */
export class Runner {
  private readonly hub: Hub;
  private readonly directory: string;

  static async prepare(hub: Hub, directory: string): Promise<Runner> {
    // Through tsx, these would take longer to start than a command does.
    await build({
      entryPoints: ['bare-client.ts', 'library-caller.ts', 'probe.ts'].map((file) =>
        path.join(import.meta.dirname, file),
      ),
      outdir: directory,
      outExtension: { '.js': '.cjs' },
      bundle: true,
      platform: 'node',
      plugins: [omitUnusedImports],
    });
    for (const [name, role] of Object.entries(ROLES)) {
      const account = { kind: 'ServiceAccount', name, namespace: 'default' };
      await hub.apply([
        { apiVersion: 'v1', kind: account.kind, metadata: { name, namespace: account.namespace } },
        {
          apiVersion: 'rbac.authorization.k8s.io/v1',
          kind: 'ClusterRoleBinding',
          metadata: { name: `bench-${name}` },
          roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: role },
          subjects: [account],
        },
      ]);
    }
    return new Runner(hub, directory);
  }

  private constructor(hub: Hub, directory: string) {
    this.hub = hub;
    this.directory = directory;
  }

  /** The fastest of some runs of each, in turn. Unless `rounds` says how many, long runs are made fewer times. */
  async compare(one: Case, rounds: number | undefined, nodeArgs: string[]): Promise<Comparison> {
    const { url, caCert: ca } = this.hub.access;
    const token = await this.hub.tokenOf('default', one.isReadOnly ? 'reader' : 'admin');
    await writeKubeconfig(path.join(this.directory, 'kubeconfig'), this.hub.access, { token });
    const [ours, bare]: [Run[], Run[]] = [[], []];
    // Otherwise the command, which runs first, would be the only one to wait for the disk.
    for (const directory of (one.directories ?? []).map((name) => path.join(this.directory, name)))
      for (const name of readdirSync(directory)) readFileSync(path.join(directory, name));
    const bin = one.isLibrary ? 'library-caller.cjs' : fleetwrightBin;
    const endsAt = rounds === undefined ? performance.now() + ROUNDS.whileUnderSeconds * 1000 : Infinity;
    while (ours.length < (rounds ?? ROUNDS.atMost) && performance.now() < endsAt) {
      const command = await this.time([...nodeArgs, bin, ...one.command.split(' ')], one.prints);
      const errand: Errand = { url, ca, token, paths: listsFor(command.requests), directories: one.directories ?? [] };
      ours.push(command);
      bare.push(await this.time(['bare-client.cjs', JSON.stringify(errand)], /^$/));
    }
    const fastest = (runs: Run[]): Run => runs.reduce((best, next) => (next.seconds < best.seconds ? next : best));
    return { ours: fastest(ours), bare: fastest(bare) };
  }

  private async time(args: string[], prints: RegExp): Promise<Run> {
    const { directory: cwd } = this;
    const env = { KUBECONFIG: 'kubeconfig', BENCH_USAGE_FILE: path.join(cwd, 'usage.json') };
    const startedAt = performance.now();
    const output = await run(process.execPath, ['--require=./probe.cjs', ...args], { cwd, env, timeoutMs: 1_800_000 });
    const seconds = (performance.now() - startedAt) / 1000;
    if (!prints.test(output)) throw new Error(`${args.join(' ')} did not print ${prints}:\n${output.slice(-2000)}`);
    return { seconds, ...(JSON.parse(await readFile(env.BENCH_USAGE_FILE, 'utf8')) as Usage) };
  }
}

/** What the bare client reads in place of these requests. It makes no dry run, and does not ask for what was refused. */
function listsFor(requests: Usage['requests']): string[] {
  const kinds = new Map<string, Set<string>>();
  for (const { method, path: target, status } of requests) {
    if (method !== 'GET' || status === 403 || target.includes('continue=')) continue;
    const kind = RESOURCE_PATH.exec(target)?.slice(1).join('') ?? target;
    kinds.set(kind, (kinds.get(kind) ?? new Set<string>()).add(target));
  }
  return [...kinds].flatMap(([kind, reads]) => {
    const whole = `${kind}?limit=500`;
    return reads.size > FEW_READS || reads.has(whole) ? [whole] : [...reads];
  });
}
