import path from 'node:path';
import { expect, test } from '@jest/globals';
import { modelOf, testGuards, withArguments, withResult } from '../../support/mutation.ts';
import type { Guard } from '../../support/mutation.ts';

const RUNS = Number(process.env.FLEETWRIGHT_TEST_WHOLE_RUNS ?? 5);

const BEFORE = 'no upgrade starts past a before hook that has not succeeded';
const ONCE = 'no hook runs twice in an attempt';
const AFTER = 'no member is current before its after hook has succeeded';

const passed = (run) => (run.when === 'before' && run.state === 'Failed' ? { ...run, state: 'Succeeded' } : run);

// prettier-ignore
const guards: Guard[] = [
  ['the wait for before hooks', BEFORE, { 'hooks/#viewOf': withResult((view) => ({ ...view, isGated: false })) }],
  ['the stop at a failed before hook', BEFORE, { firstUnfinished: withArguments((cluster, record) => [cluster, { ...record, runs: record.runs.map(passed) }]) }],
  ['the takeover of a record after lost status', ONCE, { 'hooks/#belongsTo': withArguments((cluster, record, attempt) => [cluster, record, attempt, false]) }, { opening: 'forgetful' }],
  ['the attempt that after hooks keep open', AFTER, {
    withHooks: withResult((outer, inner) => ({ ...outer, facts: { ...outer.facts, needsCleanup: inner.facts.needsCleanup } })),
  }],
];

const modelWith = modelOf(path.join(import.meta.dirname, 'model-hooks.ts'), guards);

test.each(['standalone', 'hosted'])(
  `no invariant breaks in ${RUNS} runs whose %s members have hooks that fail or lose their Jobs`,
  async (whole) => {
    const { seen, violated, seed } = await (await modelWith()).explore(RUNS, 1, { whole });
    expect({ violated, seed }).toEqual({});
    expect([...seen]).toEqual(expect.arrayContaining(['before hook Failed', 'after hook Failed', 'UpToDate']));
  },
  3_600_000,
);

testGuards(modelWith, guards, 200);
