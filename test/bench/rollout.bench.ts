import { fleetHistoryKind } from '../../crds/fleet-history/kind.ts';
import { sleep } from '../../operator/base/timing.ts';
import { rolloutDecisions } from './rollout/decisions.ts';
import { rollOut } from './rollout/fleet.ts';
import { fullHistory } from './rollout/history.ts';
import { percentile } from './figure.ts';
import type { Figure } from './figure.ts';

/** Longer than the minute for which history may put off a write. */
const REST_SECONDS = 70;

/** Flags: `--clusters=N`, `--max-concurrent=N`, and `--cpu-prof-dir=DIR` to profile the operator. */
export async function* run(flags: string[]): AsyncGenerator<Figure> {
  const numberOf = (name: string): number | undefined => {
    const value = flags.find((flag) => flag.startsWith(`--${name}=`))?.split('=')[1];
    return value === undefined ? undefined : Number(value);
  };
  const [count, maxConcurrent] = [numberOf('clusters') ?? 3500, numberOf('max-concurrent') ?? 10];
  if (!(count >= 10)) throw new Error('Give --clusters at least 10, because a wave without members holds the rollout.');
  const nodeArgs = flags.filter((flag) => flag.startsWith('--cpu-prof-dir=')).flatMap((flag) => ['--cpu-prof', flag]);
  yield* rolloutDecisions();
  yield* fullHistory();

  const fleet = await rollOut(count, { maxConcurrent, nodeArgs, rest: () => sleep(REST_SECONDS * 1000) });
  yield { name: `writes per cluster, of ${count}`, value: fleet.writes / count, unit: '', target: { atMost: 12 } };
  for (const [resource, writes] of [...fleet.writesTo].sort()) {
    const target = resource === fleetHistoryKind.plural ? { atMost: 1 } : undefined;
    yield { name: `  to ${resource}`, value: writes / count, unit: '', ...(target && { target }) };
  }
  yield { name: `writes in ${REST_SECONDS} s at rest`, value: fleet.writesAtRest, unit: '', target: { atMost: 0 } };
  yield { name: 'upgrades not in history exactly once', value: fleet.misrecorded, unit: '', target: { atMost: 0 } };
  yield { name: `${count} clusters go through three waves`, value: fleet.seconds, unit: 's' };
  const { refills } = fleet;
  yield { name: `a freed slot is refilled, median of ${refills.length}`, value: percentile(refills, 50), unit: 's' };
  yield { name: 'at p95', value: percentile(refills, 95), unit: 's', target: { atMost: 1 } };
  yield { name: 'at most', value: percentile(refills, 100), unit: 's' };
  yield {
    name: 'from a cluster being done until the next begins, p95',
    value: percentile(fleet.handovers, 95),
    unit: 's',
  };
  yield { name: 'upgrades at once beyond maxConcurrent', value: fleet.excess, unit: '', target: { atMost: 0 } };
  for (const [part, seconds] of Object.entries(fleet.cpuSeconds))
    yield { name: `CPU per cluster: ${part}`, value: (seconds / count) * 1000, unit: 'ms' };
  yield { name: 'the operator resident at its peak', value: fleet.peakMiB, unit: 'MiB' };
}
