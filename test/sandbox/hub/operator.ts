import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { fleetwrightBin } from '../paths.ts';
import { LOOPBACK } from '../ports.ts';
import { Process, refuseNodeWarnings } from '../process.ts';
import type { Exit } from '../process.ts';
import { Teardown } from '../teardown.ts';
import type { AuditedWrite, Hub } from './hub.ts';
import type { Installation } from './installation.ts';

export interface OperatorOptions {
  shard?: string;
  /** After the installation's own, which they override. */
  args?: string[];
  env?: NodeJS.ProcessEnv;
  /** Runs with the shipped destroy delay and limit. Otherwise each is off, unless `args` or `env` set it. */
  defaultBrake?: boolean;
  nodeArgs?: string[];
  /** A proxy's port, in place of the API server's. */
  apiPort?: number;
  /** Kept when the operator stops. By default a temporary one. */
  archiveDir?: string;
  /** By default it waits until /readyz answers 200, which a standby's does too. */
  waitUntil?: 'started' | 'ready';
}

/** Most suites destroy clusters, and cannot wait half an hour. These are variables, so that a test's own flags win. */
export const NO_BRAKE = { FLEETWRIGHT_DESTROY_DELAY: '0s', FLEETWRIGHT_DESTROY_LIMIT: 'off' };

export interface LogLine extends Record<string, unknown> {
  level: string;
  message: string;
}

/** The built operator in a process of its own, authenticated as a pod is: by its ServiceAccount's token file. */
export class Operator {
  readonly process: Process;
  readonly archiveDir: string;
  readonly tokenFile: string;
  /** When the process was spawned, by `performance.now()`. */
  readonly spawnedAt = performance.now();
  private readonly hub: Hub;
  private readonly teardown: Teardown;
  /** Taken in the tick of the spawn, long before the process can write. */
  private readonly auditOffset: number;

  private constructor(parts: Pick<Operator, 'process' | 'archiveDir' | 'tokenFile'>, hub: Hub, teardown: Teardown) {
    ({ process: this.process, archiveDir: this.archiveDir, tokenFile: this.tokenFile } = parts);
    this.hub = hub;
    this.teardown = teardown;
    this.auditOffset = hub.auditOffset;
  }

  static start(hub: Hub, installation: Installation, options: OperatorOptions = {}): Promise<Operator> {
    return Teardown.guard(async (teardown) => {
      const directory = await teardown.directory();
      const { shard, args = [], nodeArgs = [], archiveDir = path.join(directory, 'archives') } = options;
      const tokenFile = path.join(directory, 'token');
      await mkdir(archiveDir, { recursive: true });
      await writeFile(tokenFile, await hub.tokenOf(installation.namespace, installation.serviceAccount));
      await writeFile(path.join(directory, 'ca.crt'), hub.access.caCert);
      await writeFile(path.join(directory, 'namespace'), installation.namespace);
      // What a pod's mounts and its own network would give.
      const podArgs = [
        `--service-account-dir=${directory}`,
        `--health-address=${LOOPBACK}:0`,
        `--metrics-address=${LOOPBACK}:0`,
      ];
      const env = {
        ...(!options.defaultBrake && NO_BRAKE),
        ...installation.env,
        KUBERNETES_SERVICE_HOST: LOOPBACK,
        KUBERNETES_SERVICE_PORT: String(options.apiPort ?? hub.access.port),
        FLEETWRIGHT_ARCHIVE_DIR: archiveDir,
        ...(shard && { FLEETWRIGHT_SHARD: shard }),
        ...options.env,
      };
      const command = [...nodeArgs, fleetwrightBin, ...installation.args, ...podArgs, ...args];
      const started = teardown.add(new Process(process.execPath, command, { env }));
      teardown.add({ stop: () => refuseNodeWarnings(started.stderr) });
      const operator = new Operator({ process: started, archiveDir, tokenFile }, hub, teardown);
      await started.until(
        async () => (options.waitUntil === 'started' ? operator.identity !== '' : (await operator.probe('/readyz')).ok),
        { what: 'the operator', intervalMs: 20 },
      );
      return operator;
    });
  }

  get identity(): string {
    return String(this.startLine.identity);
  }

  get metricsUrl(): string {
    return `http://${LOOPBACK}:${String(this.startLine.metricsPort)}`;
  }

  logs(): LogLine[] {
    const lines = this.process.stderr.split('\n').slice(0, -1);
    return lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line) as LogLine);
  }

  async probe(route: '/healthz' | '/readyz'): Promise<{ ok: boolean; text: string }> {
    const response = await get(`http://${LOOPBACK}:${String(this.startLine.healthPort)}${route}`);
    return { ok: response.ok, text: await response.text() };
  }

  async metrics(): Promise<string> {
    return (await get(`${this.metricsUrl}/metrics`)).text();
  }

  /** The sum of a metric's series that have these labels. */
  async metric(name: string, labels: Record<string, string> = {}): Promise<number> {
    return sumOfSeries(await this.metrics(), name, labels);
  }

  /** What this process has sent to the API server, apart from its Lease. */
  async writes(): Promise<AuditedWrite[]> {
    const { identity } = this;
    const writes = await this.hub.auditedWrites(identity, this.auditOffset);
    return writes.filter(({ userAgent, resource }) => userAgent.includes(identity) && resource !== 'leases');
  }

  /** SIGTERM hands the Lease over. After SIGKILL the next operator waits for it: shorten `--lease-duration`. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<Exit> {
    return this.process.stop(signal).finally(() => this.teardown.stop());
  }

  private get startLine(): LogLine {
    const line = /^\{.*"message":"Started".*\}$/m.exec(this.process.stderr)?.[0];
    if (line === undefined) throw new Error('the operator has not started');
    return JSON.parse(line) as LogLine;
  }
}

function get(url: string): Promise<Response> {
  return fetch(url, { signal: AbortSignal.timeout(10_000) });
}

export function sumOfSeries(exposition: string, name: string, labels: Record<string, string> = {}): number {
  const pairs = Object.entries(labels).map(([label, value]) => new RegExp(`[{,]${label}="${value}"`));
  return exposition
    .split('\n')
    .filter((line) => line.startsWith(`${name}{`) || line.startsWith(`${name} `))
    .filter((line) => pairs.every((pair) => pair.test(line)))
    .reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(' '))), 0);
}
