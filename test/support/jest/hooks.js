import { readFile } from 'node:fs/promises';
import { URL, fileURLToPath } from 'node:url';
import { transform } from 'esbuild';

/** The package of that name only works inside Jest's module system. */
export function resolve(specifier, context, next) {
  return next(specifier === '@jest/globals' ? new URL('globals.js', import.meta.url).href : specifier, context);
}

export async function load(url, context, next) {
  if (!url.endsWith('.ts')) return next(url, context);
  const sourcefile = fileURLToPath(url);
  const { code } = await transform(await readFile(sourcefile, 'utf8'), {
    loader: 'ts',
    format: 'esm',
    target: 'es2023',
    supported: { 'import-attributes': true },
    sourcemap: 'inline',
    sourcesContent: false,
    sourcefile,
  });
  return { format: 'module', source: code, shortCircuit: true };
}
