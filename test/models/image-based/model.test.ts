import path from 'node:path';
import { expect, test } from '@jest/globals';
import { modelOf, returning, testGuards, withArguments, withResult } from '../../support/mutation.ts';
import type { Guard } from '../../support/mutation.ts';

const RUNS = Number(process.env.FLEETWRIGHT_TEST_WHOLE_RUNS ?? 24);

const WINDOW = 'no reboot outside a window';
const LOOP = 'no loop of upgrade and rollback';
const EARLY = 'no finalize before the window ends';

const DISABLE_AUTO_IMPORT = 'import.open-cluster-management.io/disable-auto-import';

function keepingImportOff(action) {
  if (action?.annotations[DISABLE_AUTO_IMPORT] === null) action.annotations[DISABLE_AUTO_IMPORT] = 'true';
  return action;
}

// prettier-ignore
const guards: Guard[] = [
  ['the withdrawal of a reboot', WINDOW, {
    'image-based/#intended': withArguments((view, phase) => [view, phase.name === 'withdraw' ? { ...phase, name: 'follow' } : phase]),
  }],
  ['the end of an attempt that was undone', WINDOW, { handshake: withArguments((input) => [{ ...input, facts: { ...input.facts, isUndone: false } }]) }],
  ['the resourceVersion of an abort', EARLY, { requestWork: withArguments((cluster, run, options) => [cluster, run, { ...options, resourceVersion: undefined }]) }],
  ['the rollback window', EARLY, { 'image-based/#windowEnd': withResult((end) => end && 0) }],
  ['the record of a failure', LOOP, { 'image-based/#withFailure': () => (record) => record }],
  ['the hold under the standard method', LOOP, { 'image-based/#serves': withArguments((cluster) => [{ ...cluster, version: 'none that has failed' }]) }, { fault: 'hook', switchesMethod: true }],
  ['the rollback after a failed check', 'a failed release is rolled back', { causeForRollback: returning(undefined) }, { fault: 'check' }],
  ['the removal of the import annotation', 'no import annotation is left behind', { 'image-based/#store': withResult(keepingImportOff) }],
];

const modelWith = modelOf(path.join(import.meta.dirname, 'model.ts'), guards);

test(`no invariant breaks in ${RUNS} random interleavings of reboots, crashes, lost status, restores and edits`, async () => {
  const { seen, violated, seed } = await (await modelWith()).explore(RUNS);
  expect({ violated, seed }).toEqual({});
  const events = ['pivot', 'rollback', 'abort', 'the end of a window'];
  expect([...seen]).toEqual(expect.arrayContaining([...events, 'RolledBack', 'PrecacheFailed']));
}, 3_600_000);

testGuards(modelWith, guards, 200);
