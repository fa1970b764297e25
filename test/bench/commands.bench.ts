import { loadavg } from 'node:os';
import path from 'node:path';
import { startSandbox } from '../sandbox/sandbox.ts';
import { Teardown } from '../sandbox/teardown.ts';
import { casesFor, writeInputs } from './commands/cases.ts';
import { removeDeclarations } from './commands/copies.ts';
import { bringToMidRollout } from './commands/fleet.ts';
import { Runner } from './commands/runner.ts';
import type { Comparison } from './commands/runner.ts';
import type { Figure } from './figure.ts';

interface Options {
  only: RegExp;
  rounds: number | undefined;
  nodeArgs: string[];
}

interface Measured extends Comparison {
  name: string;
  atMost: number;
}

/** Flags: `--clusters=N,N`, `--only=PATTERN` for some of the commands, `--rounds=N` and `--cpu-prof-dir=DIR`. */
export async function* run(flags: string[]): AsyncGenerator<Figure> {
  const flag = (name: string): string | undefined =>
    flags.find((one) => one.startsWith(`--${name}=`))?.slice(name.length + 3);
  const counts = (flag('clusters') ?? '350,3500').split(',').map(Number);
  const profiles = flag('cpu-prof-dir');
  const options = {
    only: new RegExp(flag('only') ?? ''),
    rounds: flag('rounds') === undefined ? undefined : Number(flag('rounds')),
    nodeArgs: profiles ? ['--cpu-prof', `--cpu-prof-dir=${path.resolve(profiles)}`] : [],
  };
  if (![...counts, options.rounds ?? 1].every((number) => Number.isInteger(number) && number > 0))
    throw new Error('--clusters and --rounds take whole numbers above 0, as in --clusters=350,3500 --rounds=3.');
  const names = casesFor(1).map(({ name }) => name);
  if (!names.some((name) => options.only.test(name))) throw new Error(`--only matches none of: ${names.join('; ')}.`);

  let earlier: { count: number; results: Measured[] } | undefined;
  for (const count of counts) {
    const results = await measure(count, options);
    yield {
      name: `${count} clusters; the machine's load over the last five minutes`,
      value: loadavg()[1] ?? NaN,
      unit: '',
    };
    for (const [index, { name, atMost, ours, bare }] of results.entries()) {
      yield {
        name: `${name}, against the bare client`,
        value: ours.seconds / bare.seconds,
        unit: '×',
        target: { atMost },
      };
      for (const [who, one] of Object.entries({ 'the command': ours, 'the bare client': bare })) {
        const usage = `${one.cpuSeconds.toFixed(2)} s of CPU, ${one.requests.length} requests, ${one.peakMiB.toFixed(0)} MiB`;
        yield { name: `  ${who}: ${usage}`, value: one.seconds, unit: 's' };
      }
      const before = earlier?.results[index]?.ours;
      if (!earlier || !before) continue;
      const growth = ours.cpuSeconds / count / (before.cpuSeconds / earlier.count);
      yield { name: `  CPU per cluster, against ${earlier.count}`, value: growth, unit: '×', target: { atMost: 1.25 } };
    }
    earlier = { count, results };
  }
}

async function measure(count: number, { only, rounds, nodeArgs }: Options): Promise<Measured[]> {
  const teardown = new Teardown();
  try {
    const sandbox = teardown.add(
      await startSandbox({ webhooks: false, audit: false, controllers: ['clusterrole-aggregation'] }),
    );
    const directory = await teardown.directory();
    await bringToMidRollout(sandbox, teardown, count);
    await writeInputs(directory, count);
    const runner = await Runner.prepare(sandbox.hub, directory);
    const results: Measured[] = [];
    for (const one of casesFor(count).filter(({ name }) => only.test(name))) {
      if (one.isUndeclared) await removeDeclarations(sandbox);
      results.push({ ...one, ...(await runner.compare(one, rounds, nodeArgs)) });
    }
    return results;
  } finally {
    await teardown.stop();
  }
}
