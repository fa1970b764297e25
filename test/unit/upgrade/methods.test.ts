import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { OWNER_HUB } from '../../../engines/lifecycle/model/annotations.ts';
import { DEFAULT_SETTINGS } from '../../../engines/lifecycle/model/settings.ts';
import type { Method } from '../../../engines/upgrade/cluster/method.ts';
import { decide, parseGraph } from '../../../engines/upgrade/index.ts';
import { methods } from '../../../engines/upgrade/methods/table.ts';
import { VERSION_CLAIM, managedClusters, objectOf } from '../../sandbox/stand-ins/engines/support/resources.ts';
import { graphOf } from '../../sandbox/stand-ins/managed-clusters/update-graph.ts';
import { declaration } from '../../support/lifecycle-fixtures.ts';
import { ASKED, RUNS, byAnnotation } from './annotation-method/method.ts';

// The worker's later test files share the table.
beforeAll(() => void (methods as Method[]).unshift(byAnnotation));
afterAll(() => void (methods as Method[]).shift());

test('a method in one folder and one table line takes a cluster along its path', async () => {
  const graph = parseGraph(JSON.stringify(graphOf(['4.20.8', '4.20.9'], ['4.20.9', '4.21.1'])));
  const settings = { ...DEFAULT_SETTINGS, updateGraph: async () => ({ graph }) };
  const labels = { method: 'annotation' };
  const annotations = { [OWNER_HUB]: settings.hubName, [RUNS]: '4.20.8' };
  let managed = objectOf(
    managedClusters,
    { name: 'shop', annotations },
    {
      spec: { hubAcceptsClient: true },
      status: {
        conditions: [{ type: 'ManagedClusterConditionAvailable', status: 'True' }],
        clusterClaims: [{ name: VERSION_CLAIM, value: '4.20.8' }],
      },
    },
  );
  const update = ({ annotations: added, labels: labelled }: { annotations?: object; labels?: object }) => {
    const { metadata } = managed;
    const merged = { annotations: { ...metadata.annotations, ...added }, labels: { ...metadata.labels, ...labelled } };
    managed = { ...managed, metadata: { ...metadata, ...merged } };
  };
  const get = async ({ kind }, { name }) => (kind === managed.kind && name === 'shop' ? managed : undefined);
  const hub = { get, contents: get, list: async () => [], find: async () => [], unavailable: () => undefined };
  const spec = { version: '4.21.1', channel: 'stable-4.21', labels, upgrade: { enabled: true } };
  const resource = { ...declaration('shop', { install: { engine: 'imported' } }, spec), status: {} };

  const seen: string[] = [];
  for (let turn = 0; turn < 20 && seen.at(-1) !== 'Current'; turn += 1) {
    const { step, observed } = await decide(hub, resource, settings, 0);
    if (step.do === 'mark') {
      update(step);
      continue;
    }
    const upgrade = observed.upgrade.status;
    resource.status = { upgrade };
    seen.push([upgrade.state, upgrade.hop].join(' ').trim());
    if (upgrade.hop) update({ annotations: { [RUNS]: managed.metadata.annotations![ASKED] } });
  }
  expect(seen).toEqual(['Requested', 'Upgrading 4.20.9', 'Upgrading 4.21.1', 'Current']);
});
