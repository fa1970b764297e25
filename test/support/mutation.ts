import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { runInThisContext } from 'node:vm';
import { test } from '@jest/globals';
import { build } from 'esbuild';

/** Runs a model over the real source with one guard disabled, to show that the model would notice the loss. */

/** Makes a function's replacement from the real one. */
export type Replacement = (real) => (...args) => unknown;

/**
 * The replacements that disable one guard, by the name of a function at the top level of any product file, exported or
 * not. A method is named as `Class.prototype.method`. Where two files have the name, `part/of/path#name` tells which.
 */
export type Mutation = Record<string, Replacement>;

/** `scenario` goes to the model's `explore`, to steer every run towards a state that chance seldom reaches. */
export type Guard = [name: string, breaks: string | RegExp, mutation: Mutation, scenario?: object];

export const returning =
  (value: unknown): Replacement =>
  () =>
  () =>
    value;

/** The real function gets other arguments. Those that `change` leaves out at the end stay as they are. */
export const withArguments =
  (change: (...args) => unknown[]): Replacement =>
  (real) =>
    function (...args) {
      return real.apply(this, Object.assign([...args], change(...args)));
    };

/** The caller gets another result. `change` is given the real one, awaited if need be, and then the arguments. */
export const withResult =
  (change: (result, ...args) => unknown): Replacement =>
  (real) =>
    function (...args) {
      const result = real.apply(this, args);
      return typeof result?.then === 'function'
        ? result.then((value) => change(value, ...args))
        : change(result, ...args);
    };

/**
 * Gives the exports of a model, with or without the mutation of one of `guards`. The source is bundled once, and each
 * call evaluates it anew, so that nothing that a mutation has computed stays in a cache.
 */
export function modelOf(entryPoint: string, guards: Guard[] = []) {
  let bundled: ReturnType<typeof bundle> | undefined;
  return async (mutation: Mutation = {}) => {
    const { evaluate, filesOf } = await (bundled ??= bundle(entryPoint, guards));
    for (const name of Object.keys(mutation)) {
      const files = filesOf.get(name) ?? [];
      if (files.length === 0) throw new Error(`The model's source declares no ${name}. Name what holds the guard now.`);
      if (files.length > 1) throw new Error(`${files.join(' and ')} declare ${name}. Write part/of/path#name for one.`);
    }
    const module = { exports: {} };
    evaluate(module, require, (name: string, real) => mutation[name]?.(real) ?? real);
    return module.exports;
  };
}

/**
 * A test for each guard: without it, one of the first `seeds` seeds must break the invariant that it upholds.
 * `explore` plays `runs` seeds from `first`, and stops at a violation. The search goes on past that of another invariant.
 */
export function testGuards(
  modelWith: ReturnType<typeof modelOf>,
  guards: Guard[],
  seeds: number,
  explore = (model, runs: number, first: number, scenario?: object) => model.explore(runs, first, scenario),
) {
  // Jest would take a parameter that a row lacks for a callback, so each guard is passed whole.
  test.each(guards.map((guard) => [guard[0], guard] as const))(
    'the model fails without %s',
    async (_name, [, breaks, mutation, scenario]) => {
      const model = await modelWith(mutation);
      const others = new Set<string>();
      for (let first = 1; first <= seeds;) {
        const { violated, seed } = await explore(model, seeds - first + 1, first, scenario);
        if (violated === undefined) break;
        if (typeof breaks === 'string' ? violated === breaks : breaks.test(violated)) return;
        others.add(violated);
        first = seed + 1;
      }
      throw new Error(`None of ${seeds} seeds breaks "${breaks}". They break: ${[...others].join('; ') || 'nothing'}.`);
    },
    600_000,
  );
}

const require = createRequire(import.meta.url);
const ROOT = path.resolve(import.meta.dirname, '../..');

async function bundle(entryPoint: string, guards: Guard[]) {
  const names = new Set(guards.flatMap(([, , mutation]) => Object.keys(mutation)));
  const filesOf = new Map<string, string[]>();
  const load = async ({ path: absolute }) => {
    const file = path.relative(ROOT, absolute);
    if (file.startsWith('test/')) return undefined;
    let contents = await readFile(absolute, 'utf8');
    for (const name of names) {
      const opened = withSeam(file, contents, name);
      if (opened !== undefined) filesOf.set(name, [...(filesOf.get(name) ?? []), file]);
      contents = opened ?? contents;
    }
    return { contents, loader: 'ts' as const };
  };
  const { outputFiles } = await build({
    entryPoints: [entryPoint],
    bundle: true,
    write: false,
    format: 'cjs',
    platform: 'node',
    packages: 'external',
    // It is an ES module, whose default export the bundle's `require` would miss.
    alias: { 'p-map': require.resolve('p-map') },
    plugins: [{ name: 'seams', setup: (on) => on.onLoad({ filter: /\.ts$/ }, load) }],
  });
  return { evaluate: runInThisContext(`(module, require, __seam) => {${outputFiles[0].text}\n}`), filesOf };
}

/** The source with the named function passed through `__seam`, or undefined if this file does not declare it. */
function withSeam(file: string, source: string, name: string): string | undefined {
  const [target, place = ''] = name.split('#').reverse();
  const [declared] = target.split('.');
  if (!file.includes(place) || !source.includes(declared)) return undefined;
  const declaration = new RegExp(`^((?:export )?(?:async )?)(function|const|class)(?= ${declared}\\b)`, 'm');
  const keyword = declaration.exec(source)?.[2];
  if (keyword === undefined) return undefined;
  const seam = `${target} = __seam(${JSON.stringify(name)}, ${target});`;
  // A function is hoisted, and its own file may use it while that loads.
  if (keyword === 'function') return `${seam}\n${source}`;
  return `${keyword === 'const' ? source.replace(declaration, '$1let') : source}\n${seam}`;
}
