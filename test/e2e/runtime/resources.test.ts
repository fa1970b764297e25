import { expect, test } from '@jest/globals';
import { deploymentType } from '../../../controllers/egeria/service/resource-types.ts';
import { notObserved } from '../../../crds/base/conditions.ts';
import { egeriaPlatformKind } from '../../../crds/egeria-platform/kind.ts';
import { platform, serverDocument, servers } from '../../support/egeria.ts';
import { eventually, useSuite } from '../../support/suite.ts';

// What the runtime gives every kind, shown on the simplest one.
const suite = useSuite('resources', { operator: { args: ['--controllers=egeria'] } });
const idle = (name, spec = {}) => platform(name, { replicas: 0, ...spec });
const statusOf = async (name) => (await suite.get(egeriaPlatformKind, name)).status;
const conditionsOf = async (name) =>
  Object.fromEntries((await statusOf(name)).conditions.map(({ type, status }) => [type, status]));
const waitReason = (name, reason) => suite.waitCondition(egeriaPlatformKind, name, { reason });

test('a broken resource stalls alone, clears by itself, and leaves an Event for each transition', async () => {
  await suite.apply(idle('broken', { servers: [{ configMapRef: { name: 'late' } }] }), idle('sound'));
  await waitReason('broken', 'ConfigMapNotFound');
  await suite.waitReady('egp/sound');
  expect(await conditionsOf('broken')).toEqual({ Ready: 'False', Reconciling: 'False', Stalled: 'True' });
  const stalled = { state: 'stalled', reason: 'ConfigMapNotFound' };
  await eventually(async () => expect(await suite.operator.metric('fleetwright_resources', stalled)).toBe(1));

  await suite.apply(servers('late', { store: serverDocument() }));
  await suite.waitReady('egp/broken');
  expect(await conditionsOf('broken')).toEqual({ Ready: 'True', Reconciling: 'False', Stalled: 'False' });
  await eventually(async () =>
    expect(await suite.kubectl('events', '--for=egeriaplatform/broken')).toMatch(
      /Warning +ConfigMapNotFound[^]*Normal +Available/,
    ),
  );
});

test('a suspended resource is left alone until it is resumed', async () => {
  await suite.apply(idle('paused', { suspend: true }));
  await waitReason('paused', 'Suspended');
  expect(await suite.get(deploymentType, 'paused-deployment')).toBeUndefined();
  await suite.apply(idle('paused'));
  await waitReason('paused', 'Available');
});

test('the reconcile-at annotation is acknowledged in status', async () => {
  await suite.kubectl('annotate', 'egp/sound', 'fleetwright.io/reconcile-at=now');
  await suite.kubectl('wait', 'egp/sound', '--for=jsonpath={.status.lastHandledReconcileAt}=now', '--timeout=60s');
});

test('a lost status is written again', async () => {
  await suite.kubectl('patch', 'egp/sound', '--subresource=status', '--type=merge', '-p', '{"status":null}');
  await suite.waitReady('egp/sound');
});

test("another shard's resource is not touched until its label moves it here", async () => {
  const unserved = idle('elsewhere');
  unserved.metadata.labels = { 'fleetwright.io/shard': 'nobody' };
  await suite.apply(unserved, idle('later'));
  await suite.waitReady('egp/later');
  expect(await statusOf('elsewhere')).toEqual({ observedGeneration: -1, conditions: [notObserved('egeria')] });

  await suite.kubectl('label', 'egp/elsewhere', '--overwrite', `fleetwright.io/shard=${suite.name}`);
  await suite.waitReady('egp/elsewhere');
});

test('a deleted resource leaves the metrics', async () => {
  await suite.kubectl('delete', 'egp', '--all');
  await eventually(async () => expect(await suite.operator.metric('fleetwright_resources')).toBe(0));
});
