import path from 'node:path';
import { expect, test } from '@jest/globals';
import { modelOf, returning, testGuards, withArguments, withResult } from '../../support/mutation.ts';
import type { Guard } from '../../support/mutation.ts';

/** Each run takes three clusters through the whole chain, and so a good part of a second. */
const RUNS = Number(process.env.FLEETWRIGHT_TEST_WHOLE_RUNS ?? 15);

const LIMIT = 'never above maxPrecaching';
const EARLY = /before its pull/;
const PINS = 'no pin left behind';

// prettier-ignore
const guards: Guard[] = [
  ['the count of pulls', LIMIT, { precacheSlotsOf: returning(Infinity) }],
  ['the wait for a grant', LIMIT, { whileQueued: withResult((queued, _cluster, obstacle) => obstacle && queued) }],
  ['the place of a pull without a grant', LIMIT, { pullEndsAt: withResult((endsAt, member) => (member.precacheGrant ? endsAt : 0)) }],
  ["the account of a predecessor's batch", LIMIT, { 'Admitter.prototype.accountFor': withResult(() => true) }],
  ["the nodes' own word", EARLY, {
    'works/#valuesOf': withResult((values, _work, { type }) => (type.kind === 'MachineConfigNode' ? { ...values, generation: 1 } : values)),
  }],
  ['a pull between two attempts', EARLY, {
    'precache/#underWay': withArguments((inner, context) => [inner, { ...context, cluster: { ...context.cluster, version: context.route.running } }]),
  }],
  ['the unpinning at rest', PINS, {
    'precache/#turnOf': withResult((turn, _inner, { cluster, route }, isOn) =>
      isOn && route.isEnabled && route.hops.length === 0 && !cluster.resource.status?.upgrade?.attempt ? {} : turn),
  }],
  ['the unpinning of a resource that is let go', PINS, { abandonUpgrade: withResult((result) => ({ ...result, removals: [] })) }],
];

const modelWith = modelOf(path.join(import.meta.dirname, 'model.ts'), guards);

test(`no invariant of pre-caching breaks in ${RUNS} random interleavings of crashes, stale caches, lost status, full disks, outages and edits`, async () => {
  const { seen, violated, seed } = await (await modelWith()).explore(RUNS);
  expect({ violated, seed }).toEqual({});
  const reasons = ['AwaitingPrecache', 'Precaching', 'PrecacheFailed', 'ClusterOffline', 'UpgradeDisabled'];
  expect([...seen]).toEqual(expect.arrayContaining([...reasons, 'Pulled', 'Upgrading']));
}, 3_600_000);

testGuards(modelWith, guards, 200);
