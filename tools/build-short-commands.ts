import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { build } from 'esbuild';
import type { BuildOptions, Plugin } from 'esbuild';
import { COMPILED, SCRIPT, SHORT_COMMANDS, shortCommandsScript } from '../cli/short-commands.ts';

/** The launcher never gives the script another command's word, so the program never asks it for another command. */
const omitOtherCommands: Plugin = {
  name: 'omit-other-commands',
  setup(bundle) {
    bundle.onResolve({ filter: /^\.\/[\w-]+\/command\.ts$/ }, ({ path: file }) =>
      SHORT_COMMANDS.includes(path.basename(path.dirname(file))) ? undefined : { external: true },
    );
  },
};

export async function buildShortCommands(options: BuildOptions, outdir: string): Promise<void> {
  await build({
    ...options,
    entryPoints: ['cli/main.ts'],
    outfile: path.join(outdir, SCRIPT),
    format: 'cjs',
    // A script that is run from its compiled code cannot import.
    supported: { 'dynamic-import': false },
    logOverride: { 'empty-import-meta': 'error' },
    plugins: [...(options.plugins ?? []), omitOtherCommands],
  });
  // V8 would otherwise leave each function to be compiled at its first call, in every run.
  setFlagsFromString('--no-lazy');
  const script = shortCommandsScript(outdir);
  // V8 refuses compiled code that was saved under other flags than it has.
  setFlagsFromString('--lazy');
  await writeFile(path.join(outdir, COMPILED), script.createCachedData());
}
