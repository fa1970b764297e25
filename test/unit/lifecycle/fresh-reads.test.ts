import { expect, test } from '@jest/globals';
import { advance } from '../../../controllers/cluster-lifecycle/service/advance.ts';

const resource = { metadata: { name: 'till', uid: 'a', generation: 1 }, spec: {} };
const rootType = { kind: 'ClusterDeployment' };
const harmless = { type: { kind: 'Secret' }, harms: [], preconditions: [] };

/** Makes one step's writes, each of which takes `writeMs`, and says of each whether the declaration was read before it. */
async function readsBefore(writes, writeMs = 0, observed = {}) {
  const wereRead = [];
  let [now, isRead] = [0, false];
  await advance(resource, {
    first: {
      step: { name: 'secrets', do: 'apply', writes },
      cluster: { provider: { rootType }, profiles: [] },
      observed,
    },
    fresh: () => ({ get: async () => ((isRead = true), resource) }),
    now: () => now,
    writer: {
      async apply() {
        wereRead.push(isRead);
        [now, isRead] = [now + writeMs, false];
        return wereRead.length < writes.length ? 'done' : { reason: 'EndOfTest' };
      },
    },
  });
  return wereRead;
}

test('one fresh read serves harmless writes for a second, and no longer', async () => {
  expect(await readsBefore(Array(5).fill(harmless), 400)).toEqual([true, false, false, true, false]);
});

test.each([
  ['starts the install', { type: rootType }],
  ['makes a key', { generate: 'ssh' }],
  ['does harm', { harms: [{}] }],
])('a write that %s has a fresh read of its own', async (_, fields) => {
  expect(await readsBefore([harmless, { ...harmless, ...fields }])).toEqual([true, true]);
});

test('so has each write during an upgrade', async () => {
  expect(await readsBefore([harmless, harmless], 0, { upgrade: { status: { attempt: {} } } })).toEqual([true, true]);
});
