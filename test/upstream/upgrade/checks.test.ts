import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { eventType } from '../../../crds/base/core-types.ts';
import { timeText } from '../../../engines/calendar/index.ts';
import { clusterLifecycleKind } from '../../../engines/lifecycle/index.ts';
import { CLUSTER_OPERATORS } from '../../../engines/upgrade/cluster/checks/watch.ts';
import { clusterFailing } from '../../../engines/upgrade/cluster/failures.ts';
import { sharedPath } from '../../sandbox/paths.ts';
import { setOperatorStatus } from '../../sandbox/stand-ins/managed-clusters/cluster-operators.ts';
import { graphOf } from '../../sandbox/stand-ins/managed-clusters/index.ts';
import { canaryAndRest, healthOf, operatorsRead } from '../../support/checks-suite.ts';
import { eventually } from '../../support/suite.ts';
import { useUpgrades } from '../../support/upgrade-suite.ts';

/** Checks on the ClusterOperators of a real cluster: once healthy, and once with a control-plane node down. */

const [OLD, NEW] = ['4.20.8', '4.20.9'];
const fleet = useUpgrades('chs', {
  graph: graphOf([OLD, NEW]),
  args: ['--controllers=cluster-lifecycle,fleet-rollout'],
});
const sample = (...file: string[]) => parse(readFileSync(sharedPath('upstream', 'upgrade', ...file), 'utf8'));
const [healthy, degraded] = ['healthy', 'degraded'].map((name) => sample('clusteroperators', `${name}.yaml`).items);
const FINDINGS = [
  ...['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'].map(
    (name) => `ClusterOperatorDegraded/${name}`,
  ),
  'ClusterOperatorUnavailable/control-plane-machine-set',
];

/** With `ageMs`, the sample's conditions changed that long ago, and not in 2023. */
const show = (cluster: string, operators, ageMs?: number) =>
  fleet.clusters.change(cluster, async (openShift) => {
    const moved = ageMs === undefined ? {} : { lastTransitionTime: timeText(Date.now() - ageMs) };
    for (const { metadata, status } of operators) {
      const conditions = status.conditions.map((condition) => ({ ...condition, ...moved }));
      await setOperatorStatus(openShift, metadata.name, { conditions });
    }
  });
const finds = (cluster: string, state: string) =>
  fleet.shows(cluster, { checks: { findings: FINDINGS.map((name) => ({ name, state })) } });

test('every operator of a real cluster is asked about', () => {
  expect(CLUSTER_OPERATORS).toEqual(expect.arrayContaining(healthy.map(({ metadata }) => metadata.name)));
});

test.each([
  ['failing-idle', ['ClusterOperatorUnavailable/monitoring']],
  ['failing-mid-upgrade', ['ClusterOperatorDegraded/etcd', 'ClusterOperatorDegraded/kube-apiserver']],
])('the ClusterVersion of %s stops failing only when all its operators are accepted', (name, accept) => {
  const { conditions } = sample('clusterversions', `${name}.yaml`).status;
  const { reason, message, lastTransitionTime: since } = conditions.find(({ type }) => type === 'Failing');
  const failure = (checks) =>
    clusterFailing(`Failing=True (${reason}: ${message}).`, { reason, since }, Date.now(), checks);
  expect(failure({ accept })).toBeUndefined();
  expect(failure({ accept: accept.slice(1) })).toMatchObject({ message: expect.stringContaining(`[${accept[0]}]`) });
  expect(failure({ accept, enabled: false })).toMatchObject({ do: 'stall' });
});

test.concurrent('degraded operators hold an upgrade until the line that status gives accepts them', async () => {
  const name = await fleet.build('held', 'aws', { upgrade: { enabled: true } });
  await show(name, degraded);
  await fleet.edit(name, { version: NEW });
  await fleet.suite.waitCondition(clusterLifecycleKind, name, { type: 'Stalled', reason: 'CheckHolds' });
  const { message } = await finds(name, 'Holding');
  expect(message).toContain('ClusterOperatorDegraded/etcd: ClusterOperator etcd reports Degraded=True: EtcdEndpoints');
  expect(await fleet.hops(name)).toEqual([]);

  const { accept } = parse(/accept: \[.*\]/.exec(message!)![0]);
  await fleet.edit(name, { upgrade: { checks: { accept: accept.slice(1) } } });
  await fleet.shows(name, { reason: 'CheckHolds', message: expect.stringContaining(`accept: [${accept[0]}]`) });
  await fleet.edit(name, { upgrade: { checks: { accept } } });
  await fleet.arrives(name, NEW);
  await fleet.shows(name, { checks: { reading: false } });
  expect((await healthOf(fleet, name)).status).toBe('True');
  // The work drops its questions in the turn after the status that ends the reading.
  await eventually(async () => (await operatorsRead(fleet, name)) === 1);
});

test.concurrent('operators that degrade in the soak halt the rollout, also after a lost status', async () => {
  const { canary, rest, raise, reaches } = await canaryAndRest(fleet, 'soak', '1h');
  await show(canary, healthy);
  await raise(NEW);
  await reaches('Soaking');
  await show(canary, degraded);
  await reaches('FailureBudgetExceeded');
  await finds(canary, 'Failed');
  expect(await healthOf(fleet, canary)).toMatchObject({
    status: 'False',
    reason: 'Degraded',
    message: expect.stringContaining(`accept: [${FINDINGS.join(', ')}]`),
  });

  await fleet.patch(clusterLifecycleKind, canary, undefined, { status: null });
  await fleet.revisit(canary);
  await finds(canary, 'Failed');
  await show(canary, healthy);
  await reaches('Soaking');
  expect(await fleet.hops(rest)).toEqual([]);
});

test.concurrent('a blip of a minute neither holds an upgrade nor halts the rollout', async () => {
  const { name, canary, rest, raise, reaches } = await canaryAndRest(fleet, 'blip', '1h');
  await show(canary, degraded, 60_000);
  await raise(NEW);
  await reaches('Soaking');
  await finds(canary, 'Old');
  await show(canary, healthy);
  await eventually(async () => (await fleet.status(canary)).upgrade!.checks!.findings === undefined);
  const { since } = await eventually(async () => (await fleet.status(canary)).soak ?? false);

  await show(canary, degraded, 60_000);
  await finds(canary, 'Tolerated');
  expect((await healthOf(fleet, canary)).status).toBe('True');
  await show(canary, healthy);
  await eventually(async () => (await fleet.status(canary)).upgrade!.checks!.findings === undefined);
  expect((await fleet.status(canary)).soak).toMatchObject({ since });

  const waves = [{ name: 'canary', selector: { matchLabels: { ring: 'canary' } }, soak: '2s' }, { name: 'rest' }];
  await fleet.suite.hub.kubectl([
    'patch',
    'fleetrollout',
    name,
    '--type=merge',
    '-p',
    JSON.stringify({ spec: { waves } }),
  ]);
  await fleet.arrives(rest, NEW);
  // Events are written in order, so one about a halt would be there before the one about the end.
  const reasons = await eventually(async () => {
    const events = await fleet.suite.hub.client.list(eventType, { fieldSelector: `involvedObject.name=${name}` });
    const written = events.map(({ reason }) => reason).join();
    expect(written).toMatch(/Soaking.*UpToDate/);
    return written;
  });
  expect(reasons).not.toContain('FailureBudgetExceeded');
  for (const cluster of [canary, rest]) await eventually(async () => (await operatorsRead(fleet, cluster)) === 1);
});
