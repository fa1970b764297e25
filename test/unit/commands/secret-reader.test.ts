import { expect, test } from '@jest/globals';
import { secretReader } from '../../../cli/plan/secret-reader.ts';
import { hubSecretType } from '../../../engines/lifecycle/index.ts';
import { ApiError } from '../../../operator/kube/api-error.ts';

const made = { metadata: { namespace: 'a', name: 'made' } };
const refused = () => Promise.reject(new ApiError(403, undefined));

/** A hub of 100 clusters. With `rules`, which are by namespace, it refuses every read of a Secret. */
function readerOf(clusters: number[], rules?: Record<string, object>) {
  const asked: string[] = [];
  const real = {
    expect: () => undefined,
    get(_type, metadata) {
      asked.push(`get ${metadata.namespace}/${metadata.name}`);
      return rules ? refused() : Promise.resolve({ metadata });
    },
  };
  const client = {
    listSummary: async () => ({ length: 100 }),
    list(_type, { labelSelector }) {
      asked.push(`list ${labelSelector}`);
      return rules ? refused() : Promise.resolve([made]);
    },
    transport: { json: ({ body }) => Promise.resolve({ status: rules[body.spec.namespace] }) },
  };
  const reader = secretReader(real, client);
  for (const count of clusters) reader.expect(count);
  return { asked, get: (namespace, name) => reader.get(hubSecretType, { namespace, name }) };
}

test("a plan that comes to reach most of the fleet lists the operator's Secrets once, and asks for any other", async () => {
  const { asked, get } = readerOf([20, 51, 100]);
  expect(await get('a', 'made')).toBe(made);
  expect(await get('a', 'theirs')).toEqual({ metadata: { namespace: 'a', name: 'theirs' } });
  expect(asked).toEqual(['list cluster.open-cluster-management.io/backup=fleetwright', 'get a/theirs']);
});

test('a plan of half the fleet lists no Secret', async () => {
  const { asked, get } = readerOf([50]);
  await get('a', 'made');
  expect(asked).toEqual(['get a/made']);
});

test('after a refusal, a Secret is still asked for unless a complete account of the rules excludes it', async () => {
  const rules = {
    closed: { incomplete: false, resourceRules: [{ resources: ['jobs'], verbs: ['get'] }] },
    named: { incomplete: false, resourceRules: [{ resources: ['secrets'], verbs: ['get'], resourceNames: ['x'] }] },
    wild: { incomplete: false, resourceRules: [{ resources: ['*'], verbs: ['*'] }] },
    webhook: { incomplete: true, resourceRules: [] },
    broken: { incomplete: false, evaluationError: 'a role is missing', resourceRules: [] },
  };
  const { asked, get } = readerOf([100], rules);
  for (const namespace of ['first', ...Object.keys(rules)]) await expect(get(namespace, 'x')).rejects.toThrow(ApiError);
  expect(asked.slice(1)).toEqual(['first', 'named', 'wild', 'webhook', 'broken'].map((one) => `get ${one}/x`));
});
