import { sleep } from '../../operator/base/timing.ts';
import { eventually } from '../sandbox/eventually.ts';
import { Operator } from '../sandbox/hub/operator.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Teardown } from '../sandbox/teardown.ts';
import type { Figure } from './figure.ts';
import { destroy } from './lifecycle/destroys.ts';
import type { Destroyed } from './lifecycle/destroys.ts';
import { editAroundFailover, editAroundRestart, restart } from './lifecycle/restarts.ts';
import { FASTEST_MS, PATIENCE, QUIET_MS, allReady, declare, onNewHub, writeBare } from './lifecycle/rig.ts';
import { usageOf } from './usage.ts';

const DEFAULT_COUNT = 3500;
const DESTROYED_AT_ONCE = 100;
/** A renewal is sent every 2 s. One that comes after two such periods has missed its turn. */
const LATE_RENEWAL_SECONDS = 4;

interface Converged {
  operator: Operator;
  seconds: number;
  cpuSeconds: number;
  requests: number;
}

function figure(name: string, value: number, unit: string, atMost?: number): Figure {
  return { name, value, unit, ...(atMost !== undefined && { target: { atMost } }) };
}

/** Flags: `--clusters=N`, and `--cpu-prof-dir=DIR` to profile the operator. */
export async function* run(flags: string[]): AsyncGenerator<Figure> {
  const count = Number(flags.find((flag) => flag.startsWith('--clusters='))?.split('=')[1] ?? DEFAULT_COUNT);
  const nodeArgs = flags.filter((flag) => flag.startsWith('--cpu-prof-dir=')).flatMap((flag) => ['--cpu-prof', flag]);
  const tenth = Math.ceil(count / 10);
  const doomed = Math.min(tenth, DESTROYED_AT_ONCE);
  const maxMiB = count > DEFAULT_COUNT ? 600 : 400;

  const small = await onNewHub(async (sandbox, teardown) => {
    const idle = await restart(sandbox, teardown, 0);
    const converged = await converge(sandbox, teardown, tenth, []);
    await untilQuiet(converged.operator);
    return { ...converged, idle, destroyed: await destroy(sandbox, converged.operator, doomed) };
  });

  const bare = await onNewHub((sandbox) => writeBare(sandbox, count));
  yield figure(`a bare client writes the objects of ${count} clusters`, bare, 's');

  const large = await onNewHub(async (sandbox, teardown) => {
    const converged = await converge(sandbox, teardown, count, nodeArgs);
    const settled = await settle(converged.operator);
    const restarted = await restart(sandbox, teardown, count);
    const edits = await editAroundRestart(sandbox, teardown, count);
    const failover = await editAroundFailover(sandbox, teardown, edits.operator, count);
    const destroyed = await destroy(sandbox, failover.operator, doomed);
    await failover.operator.stop();
    return { ...converged, settled, restarted, edits, failover, destroyed };
  });
  const { settled, restarted, edits, failover } = large;
  yield figure(`the operator brings ${count} clusters to Ready`, large.seconds, 's');
  yield figure('against the bare client', large.seconds / bare, '×', 1.5);
  yield figure('resident at its peak', Math.max(settled.peakMiB, restarted.peakResidentMiB), 'MiB', maxMiB);
  yield figure(`writes in ${QUIET_MS / 1000} s, once settled`, settled.writes, '', 0);
  yield figure('writes after a restart', restarted.writes, '', 0);
  yield figure('from a restart until every cluster is checked', restarted.seconds, 's');
  yield figure('from a restart until an edit made meanwhile is handled', edits.whileDownSeconds, 's');
  yield figure(`handling another edit, with ${edits.unchecked} clusters still unchecked`, edits.afterSeconds, 's', 2);
  yield figure('from the Lease passing to a standby until an edit is handled', failover.seconds, 's', 2);
  yield figure('resident in that standby', failover.standbyMiB, 'MiB');
  yield* destroyFigures(large.destroyed, small.destroyed, `${doomed} of ${tenth}`, maxMiB);

  yield figure('resident above idle, at rest after a restart', restarted.residentMiB - small.idle.residentMiB, 'MiB');
  yield figure('operator CPU per cluster', (large.cpuSeconds / count) * 1000, 'ms');
  yield figure('requests per cluster', large.requests / count, '');
  const costs = { cpuSeconds: 'CPU', seconds: 'time', requests: 'requests' } as const;
  for (const cost of ['cpuSeconds', 'seconds', 'requests'] as const) {
    const growth = large[cost] / count / (small[cost] / tenth);
    yield figure(`${costs[cost]} per cluster, ${count} against ${tenth}`, growth, '×', 1.25);
  }
}

function* destroyFigures(large: Destroyed, small: Destroyed, ofSmall: string, maxMiB: number): Generator<Figure> {
  yield figure('destroying some at once', large.seconds, 's');
  yield figure(`against destroying ${ofSmall}`, large.seconds / small.seconds, '×', 1.5);
  yield figure('read meanwhile', large.readMiB, 'MiB');
  yield figure(`against destroying ${ofSmall}`, large.readMiB / small.readMiB, '×', 1.5);
  yield figure('longest time between Lease renewals meanwhile', large.leaseGapSeconds, 's', LATE_RENEWAL_SECONDS);
  yield figure('resident at its peak meanwhile', large.peakMiB, 'MiB', maxMiB);
}

async function converge(sandbox: Sandbox, teardown: Teardown, count: number, nodeArgs: string[]): Promise<Converged> {
  const { hub, installation } = sandbox;
  await declare(sandbox, count);
  const operator = teardown.add(await Operator.start(hub, installation, { nodeArgs }));
  const seconds = await allReady(operator, count, FASTEST_MS.build);
  const requests = await operator.metric('fleetwright_kubernetes_requests_total');
  return { operator, seconds, cpuSeconds: usageOf(operator.process.pid).cpuSeconds, requests };
}

/** The Events of the last transitions are sent in the background. It returns the number of writes in the audit log. */
async function untilQuiet(operator: Operator): Promise<number> {
  let written = -1;
  await eventually(async () => written === (written = (await operator.writes()).length), {
    ...PATIENCE,
    intervalMs: 2000,
  });
  return written;
}

async function settle(operator: Operator): Promise<{ writes: number; peakMiB: number }> {
  const written = await untilQuiet(operator);
  await sleep(QUIET_MS);
  const writes = (await operator.writes()).length - written;
  const peakMiB = usageOf(operator.process.pid).peakResidentMiB;
  await operator.stop();
  return { writes, peakMiB };
}
