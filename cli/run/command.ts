import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { createLogger } from '../../operator/base/log.ts';
import type { Settings } from '../../operator/runtime/controller.ts';
import { addExamples } from '../io/examples.ts';
import { exitAfterGrace, stopSignal } from '../io/stop-signal.ts';
import { checkControllerFlags, publishedFlags, runOptions } from './options.ts';
import type { RunFlags } from './options.ts';

export function register(program: Command): void {
  const command = program.command('run').description('Run the operator').action(run);
  for (const option of runOptions()) command.addOption(option);
  addExamples(command, {
    'Run against the current context, with readable logs': 'fleetwright run --log-format text',
    'Serve the clusters of one shard':
      'fleetwright run --controllers cluster-lifecycle --hub-name hub-east --shard edge',
  });
}

async function run(flags: RunFlags): Promise<void> {
  // By default V8 lets the heap grow to four times its live size. Ours is mostly long-lived caches, so that is waste.
  setFlagsFromString('--heap-growing-percent=25');
  const stop = stopSignal();
  const { runOperator } = await import('../../operator/runtime/operator.ts');
  const settings: Settings = Object.fromEntries(
    Object.entries(flags).filter((entry): entry is [string, string] => typeof entry[1] === 'string' && entry[1] !== ''),
  );
  checkControllerFlags(flags.controllers, settings);
  const shard = flags.shard || undefined;
  try {
    await runOperator(
      {
        ...flags,
        version: manifest.version,
        definitions: flags.controllers,
        settings,
        publishedFlags: publishedFlags(flags.controllers, settings),
        log: createLogger({ level: flags.logLevel, format: flags.logFormat }),
        shard,
        // An operator on a workstation gives way to the installed one, and never the other way round.
        ...(!process.env.KUBERNETES_SERVICE_HOST && {
          async beforeLeading(client, namespace) {
            const { refuseSecondOperator } = await import('../io/installed-operator.ts');
            await refuseSecondOperator(client, shard, namespace);
          },
        }),
        namespace: flags.namespace || undefined,
        leaseDurationMs: flags.leaseDuration,
        watchTimeoutMs: flags.watchTimeout,
      },
      stop,
    );
  } finally {
    exitAfterGrace();
  }
}
