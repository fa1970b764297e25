import { createRequire } from 'node:module';
import type * as Main from './main.ts';

// An import of one of Node's modules evaluates all its lazy exports, which loads streams and promises that may go unused.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
const path = process.getBuiltinModule('node:path');
const { Script } = process.getBuiltinModule('node:vm');

/**
 * Loading fifty chunks takes most of the time of these commands, so the build also puts them in one script, and compiles
 * it. The others stay in chunks, because they run for long or start threads, and should hold only the code that they use.
 */
export const SHORT_COMMANDS = [
  'adopt',
  'approve',
  'decide',
  'import',
  'kubeconfig',
  'plan',
  'render',
  'retry',
  'rollout',
  'status',
  'upgrade-path',
];

export const SCRIPT = 'short-commands.cjs';
/** Compiled code suits only the Node that made it. Any other finds no such file, and compiles the script itself. */
export const COMPILED = `short-commands.${process.version}-${process.platform}-${process.arch}.cache`;

export function shortCommandsScript(directory: string): InstanceType<typeof Script> {
  const [filename, compiled] = [path.join(directory, SCRIPT), path.join(directory, COMPILED)];
  const source = `(function (require, module) {${readFileSync(filename, 'utf8')}\n})`;
  return new Script(source, { filename, ...(existsSync(compiled) && { cachedData: readFileSync(compiled) }) });
}

export function loadShortCommands(directory: string): typeof Main {
  const module = { exports: {} };
  const define = shortCommandsScript(directory).runInThisContext() as (require: unknown, module: unknown) => void;
  define(createRequire(path.join(directory, SCRIPT)), module);
  return module.exports as typeof Main;
}
