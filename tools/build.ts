import { readdirSync } from 'node:fs';
import { chmod, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { build } from 'esbuild';
import type { BuildOptions } from 'esbuild';
import { buildDashboard } from './build-dashboard.ts';
import { buildShortCommands } from './build-short-commands.ts';
import { omitUnusedImports } from './bundle-omissions.ts';
import { bundledLicenses } from './bundled-licenses.ts';
import { root } from './project-files.ts';
import { UNBUNDLED } from './unbundled.ts';

const outdir = path.join(root, 'dist', 'bin');

// Worker threads are entry points too: `x.worker.ts` becomes `x.worker.js`, beside every chunk.
const workers = ['cli', 'controllers'].flatMap((folder) =>
  readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.worker.ts'))
    .map((file) => ({ in: path.join(folder, file), out: path.basename(file, '.ts') })),
);

const options: BuildOptions = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20',
  // V8 keeps the source text of everything it loads. Names stay, for stack traces and profiles.
  minifyWhitespace: true,
  minifySyntax: true,
  external: UNBUNDLED,
  plugins: [omitUnusedImports],
  logLevel: 'warning',
};

await rm(outdir, { recursive: true, force: true });
const { metafile } = await build({
  ...options,
  entryPoints: [{ in: 'cli/launcher.ts', out: 'fleetwright' }, ...workers],
  outdir,
  // Each dynamic import becomes a file that is read only when it is needed.
  splitting: true,
  format: 'esm',
  banner: {
    js: [
      '#!/usr/bin/env node',
      "import { createRequire as createRequireForBundle } from 'node:module';",
      'const require = createRequireForBundle(import.meta.url);',
    ].join('\n'),
  },
  metafile: true,
});
await buildShortCommands(options, outdir);
await chmod(path.join(outdir, 'fleetwright.js'), 0o755);
await writeFile(path.join(outdir, 'THIRD-PARTY-LICENSES.txt'), bundledLicenses(Object.keys(metafile.inputs)));

// kubectl completes a plugin by running kubectl_complete-<plugin>.
const completer = [
  '#!/usr/bin/env node',
  "process.argv.splice(2, 0, '__complete', '--');",
  "await import('./fleetwright.js');\n",
];
await writeFile(path.join(outdir, 'kubectl-complete.js'), completer.join('\n'), { mode: 0o755 });

await buildDashboard();
