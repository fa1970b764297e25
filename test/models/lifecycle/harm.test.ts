import path from 'node:path';
import { expect, test } from '@jest/globals';
import { sharedPath } from '../../sandbox/paths.ts';
import { modelOf, returning, testGuards, withArguments, withResult } from '../../support/mutation.ts';
import type { Guard } from '../../support/mutation.ts';
import { fieldsOf, loadBlocks } from './random-edits.ts';

const blocks = loadBlocks(sharedPath('upstream', 'crds'));
/** Thirteen for each field. */
const EDITS = 13 * fieldsOf(blocks).length;

const EARLY = 'no machine is harmed before the brake or the window lets it';

// prettier-ignore
const guards: Guard[] = [
  ['the rule that an unknown path is disruptive', EARLY, { unknownChanges: returning([]) }],
  ['the look at a ConfigMap that a pool names', EARLY, { inputChanges: returning([]) }],
  ['the judgement of a shrink', EARLY, { shrinkOf: returning([]) }],
  ["the count of the installer's workers", EARLY, { installedWorkerCount: returning(0) }],
  ['the judgement of a prune', EARLY, {
    optionHarms: withArguments((cluster, owner, before, after) => [cluster, owner, before, { ...after, pruneManifests: [], suppressedManifests: [] }]),
  }],
  ['the hold on a delete', EARLY, { withoutHeldDeletes: () => (_cluster, _observed, result) => result }],
  ["plan's use of the judgement", /plan foretells/, {
    clusterChanges: withResult((plan) => ({ ...plan, changes: plan.changes?.filter((change) => change !== 'shrink') })),
  }],
];

const modelWith = modelOf(path.join(import.meta.dirname, 'harm-model.ts'), guards);

test("random edits of every field of the engines' CRDs harm no machine unless held and foretold", async () => {
  const { seen, ...violation } = await (await modelWith()).explore(blocks, EDITS);
  expect(violation).toEqual({});
  expect(EDITS).toBeGreaterThan(2000);
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...['agent destructive', 'agent disruptive', 'aws destructive', 'ai destructive'],
      ...['Provisioned', 'DestroyDelayed', 'WindowClosed', 'UpgradeDisabled', 'FixedFieldChanged'],
    ]),
  );
}, 600_000);

testGuards(modelWith, guards, EDITS, ({ explore }, runs, first) => explore(blocks, runs, first));
