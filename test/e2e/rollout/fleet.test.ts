import { expect, test } from '@jest/globals';
import { eventType } from '../../../crds/base/core-types.ts';
import { fleetRolloutKind } from '../../../crds/fleet-rollout/kind.ts';
import { BACKUP_LABEL, clusterLifecycleKind, lifecycleProfileKind } from '../../../engines/lifecycle/index.ts';
import { leaseType } from '../../../operator/kube/lease.ts';
import { fleetwright } from '../../sandbox/command.ts';
import { hostedClusters, managedClusters } from '../../sandbox/stand-ins/engines/support/resources.ts';
import { graphOf } from '../../sandbox/stand-ins/managed-clusters/index.ts';
import { ring, rolloutOf } from '../../support/rollout-fixtures.ts';
import { eventually } from '../../support/suite.ts';
import { useUpgrades } from '../../support/upgrade-suite.ts';

const [OLD, MIDDLE, NEW] = ['4.20.8', '4.20.9', '4.20.10'];
const fleet = useUpgrades('flr', { graph: graphOf([OLD, MIDDLE], [MIDDLE, NEW]) });
const { suite } = fleet;
// The rollouts have a shard and a process of their own, so that they and their members share no cache.
const ROLLOUTS = { shard: 'flr-rollouts', args: ['--controllers=fleet-rollout', '--lease-duration=3s'] };
let started;
const rolloutOperator = () => (started ??= suite.startOperator(ROLLOUTS));

/** A rollout, a profile that names it, and a built member for each `suffix: [ring, variant, spec]`. */
async function start(suffix: string, spec: object, members: Record<string, [string, string?, object?]>) {
  const name = `flr-${suffix}`;
  const declared = rolloutOf(name, spec);
  declared.metadata.labels = { 'fleetwright.io/shard': ROLLOUTS.shard };
  const profile = { ...declared, kind: 'LifecycleProfile', metadata: { name } };
  const raise = (version) =>
    fleet.put(lifecycleProfileKind, {
      ...profile,
      spec: { version, channel: 'stable-4.20', upgrade: { rollout: name } },
    });
  await Promise.all([rolloutOperator(), suite.apply(declared), raise(OLD)]);
  const names = await Promise.all(
    Object.entries(members).map(async ([member, [ring, variant = 'aws', own = {}]]) => {
      const cluster = await fleet.declare(`${suffix}-${member}`, variant, { version: null, profiles: [name] }, own);
      await fleet.patch(clusterLifecycleKind, cluster, undefined, { metadata: { labels: { ring } } });
      await fleet.arrives(cluster, OLD);
      return cluster;
    }),
  );
  const attempt = (verb, ...args) =>
    fleetwright(['rollout', verb, name, ...args], { env: suite.hub.env, timeoutMs: 110_000 });
  return {
    name,
    names,
    declared,
    raise,
    attempt,
    async run(verb, ...args) {
      const result = await attempt(verb, ...args);
      expect(result).toMatchObject({ code: 0 });
      return result.stdout;
    },
    reaches: (reason) => suite.waitCondition(fleetRolloutKind, name, { reason }),
    shows: (expected) =>
      eventually(async () => expect((await suite.get(fleetRolloutKind, name))!.status).toMatchObject(expected)),
  };
}

const hold = (cluster, stage) => fleet.clusters.change(cluster, ({ holds }) => holds.add(stage));
const release = (cluster) => fleet.clusters.change(cluster, ({ holds }) => holds.clear());

test.concurrent('a mixed fleet follows its profile through a canary, a soak, an approval and a wave', async () => {
  const waves = [ring('canary', { soak: '3s' }), { name: 'rest', maxConcurrent: 2, approval: true }];
  const rollout = await start('mixed', { waves }, { a: ['canary'], b: ['x', 'kubevirt'], c: ['x', 'ibi'], d: ['x'] });
  const [canary, ...rest] = rollout.names;
  await hold(canary, 'controlPlane');
  await rollout.raise(NEW);
  const watching = rollout.attempt('status', '--watch');
  await rollout.shows({ members: 4, due: 4, upgrading: 1, waiting: 3, wave: 'canary' });
  expect(await rollout.run('plan')).toMatch(
    /3 waiting, EarlierWave.*\n +flr-mixed-b +rest +4.20.8 -> 4.20.9 -> 4.20.10\n[^]*Expected finish: 20/,
  );
  expect(await rollout.attempt('approve', '--wave=rest')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('EarlierWave'),
  });

  await release(canary);
  const { message, lastTransitionTime } = await suite.waitCondition(fleetRolloutKind, rollout.name, {
    type: 'Stalled',
    reason: 'AwaitingApproval',
  });
  expect(
    Date.parse(lastTransitionTime) - Date.parse((await fleet.status(canary)).upgrade!.settled!.at),
  ).toBeGreaterThanOrEqual(3000);
  const operator = await rolloutOperator();
  const metric = (version) =>
    operator.metric('fleetwright_rollout_member_versions', { rollout: rollout.name, version });
  expect([await metric(OLD), await metric(NEW)]).toEqual([3, 1]);
  expect((await fleetwright(message.split('Run: fleetwright ')[1].split(' '), { env: suite.hub.env })).code).toBe(0);

  const { code, stdout } = await watching;
  expect([code, stdout.trim().split('\n\n').at(-1)]).toEqual([
    0,
    expect.stringMatching(/4 of 4 members are current[^]*rest +\[#+\] +3\/3/),
  ]);
  for (const cluster of rest) await fleet.arrives(cluster, NEW);
  expect(await fleet.hops(canary)).toEqual([MIDDLE, NEW]);
  expect(
    (await operator.writes()).filter(({ resource }) => !/\/status$|^events$|^fleethistories$/.test(resource)),
  ).toEqual([]);
  const fieldSelector = `involvedObject.name=${rollout.name},reason=WaveApproved`;
  await eventually(async () =>
    expect(await suite.hub.client.list(eventType, { fieldSelector })).toMatchObject([
      { message: expect.stringMatching(/^Approved 4.20.10 for wave rest, as \S+\.$/) },
    ]),
  );
});

test.concurrent('a pause withdraws a request that has not begun, and survives a sync', async () => {
  const rollout = await start('pause', { waves: [{ name: 'all' }] }, { a: ['x'] });
  const [cluster] = rollout.names;
  await hold(cluster, 'accept');
  await rollout.raise(MIDDLE);
  await eventually(
    async () => (await (await fleet.openShift(cluster)).clusterVersion()).spec.desiredUpdate !== undefined,
  );
  await rollout.run('pause');
  await suite.apply(rollout.declared);
  await suite.hub.apply([rollout.declared], ['--server-side', '--force-conflicts']);
  await rollout.reaches('Paused');
  await eventually(
    async () => (await (await fleet.openShift(cluster)).clusterVersion()).spec.desiredUpdate === undefined,
  );
  await release(cluster);
  await fleet.shows(cluster, { state: 'Waiting' });
  expect(await fleet.hops(cluster)).toEqual([]);
  expect(await rollout.run('status')).toContain(`Run: fleetwright rollout resume ${rollout.name}`);
  await rollout.run('resume');
  await fleet.arrives(cluster, MIDDLE);
});

test.concurrent('a timeout spends the budget until it is skipped, and a retry finishes the member', async () => {
  const rollout = await start(
    'late',
    { waves: [{ name: 'all' }] },
    { a: ['x', 'aws', { upgrade: { timeout: '12s' } }], b: ['x'] },
  );
  const [late, other] = rollout.names;
  await fleet.edit(other, { suspend: true });
  await hold(late, 'accept');
  await rollout.raise(MIDDLE);
  await rollout.reaches('FailureBudgetExceeded');
  await fleet.edit(other, { suspend: false });
  await fleet.edit(late, { upgrade: { timeout: '1h' } });
  await rollout.shows({ failed: 1, waiting: 1, examples: [{ cluster: late, reason: 'UpgradeTimedOut' }] });
  expect(await rollout.attempt('skip', 'stranger')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a member'),
  });
  expect(await fleet.hops(other)).toEqual([]);

  await rollout.run('skip', '--failed');
  await fleet.arrives(other, MIDDLE);
  await rollout.reaches('MembersLeftBehind');
  await release(late);
  await rollout.run('retry', late);
  await fleet.arrives(late, MIDDLE);
  await rollout.reaches('UpToDate');
});

test.concurrent('an offline member holds nobody and catches up, and `healthy` gates the next wave', async () => {
  const healthy =
    'managedCluster.metadata.labels["smoke-test"] == cluster.status.version && condition("Healthy").status == "True"';
  const spec = { waves: [ring('canary'), { name: 'rest' }], healthy };
  const rollout = await start('away', spec, { a: ['canary'], b: ['canary'], c: ['x'] });
  const [away, canary, last] = rollout.names;
  const pass = (cluster) =>
    fleet.patch(managedClusters, cluster, undefined, { metadata: { labels: { 'smoke-test': MIDDLE } } });
  await fleet.clusters.change(away, (_openShift, cluster) => (cluster.isOnline = false));
  await suite.waitCondition(clusterLifecycleKind, away, { type: 'Healthy', status: 'False' });
  await rollout.raise(MIDDLE);
  await rollout.shows({
    offline: 1,
    failed: 1,
    waiting: 1,
    examples: [{ cluster: canary, reason: 'HealthCheckFailed' }, { cluster: away }],
  });
  for (const cluster of rollout.names) await pass(cluster);
  await fleet.arrives(last, MIDDLE);
  await rollout.reaches('MembersLeftBehind');
  await fleet.clusters.change(away, (_openShift, cluster) => (cluster.isOnline = true));
  await rollout.reaches('UpToDate');
});

test.concurrent('a freeze ends by itself', async () => {
  const rollout = await start('freeze', { waves: [{ name: 'all' }] }, { a: ['x', 'kubevirt'] });
  const freeze = (until) =>
    fleet.patch(fleetRolloutKind, rollout.name, undefined, {
      spec: { freezes: [{ from: '2020-01-01T00:00:00Z', until, reason: 'Sales' }] },
    });
  await freeze('2100-01-01T00:00:00Z');
  await rollout.shows({ nextWindow: '2100-01-01T00:00:00Z' });
  await rollout.raise(MIDDLE);
  expect((await rollout.reaches('Frozen')).message).toContain('(Sales)');
  const until = (Math.ceil(Date.now() / 1000) + 2) * 1000;
  await freeze(new Date(until).toISOString());
  await fleet.arrives(rollout.names[0], MIDDLE);
  expect(Date.parse((await fleet.status(rollout.names[0])).admission!.grantedAt)).toBeGreaterThanOrEqual(until);
});

const replacements = async (cluster) => (await fleet.engines.infrastructure(cluster)).rollouts[`${cluster}-workers`];
const compute = (keys) => ({ install: { nodePools: { workers: { platform: { kubevirt: { compute: keys } } } } } });

test.concurrent('a change at the same version goes through the waves, and needs its own approval', async () => {
  const waves = [ring('canary', { soak: '2s' }), { name: 'rest', approval: true }];
  const rollout = await start('nodes', { waves }, { a: ['canary', 'kubevirt'], b: ['x', 'kubevirt'] });
  const [canary, shop] = rollout.names;
  await rollout.run('approve', '--wave=rest', `--version=${OLD}`);
  const finish = fleet.engines.hold(canary, 'pools');
  await fleet.patch(lifecycleProfileKind, rollout.name, undefined, { spec: compute({ cores: 16 }) });
  await fleet.shows(canary, { state: 'Upgrading' });
  await rollout.shows({ upgrading: 1, waiting: 1 });
  finish();
  expect((await rollout.reaches('AwaitingApproval')).message).toContain(`${OLD} with a change of NodePool`);
  expect([await replacements(canary), await replacements(shop)]).toEqual([1, 0]);
  const finishShop = fleet.engines.hold(shop, 'pools');
  await rollout.run('approve', '--wave=rest');
  await fleet.shows(shop, { state: 'Upgrading' });
  finishShop();
  await rollout.reaches('UpToDate');

  // No canary has this change, so it stalls until the cluster is a canary itself.
  await fleet.edit(shop, compute({ memory: '64Gi' }));
  expect((await rollout.reaches('VersionUnproven')).message).toContain('into wave canary');
  expect(await replacements(shop)).toBe(1);
  await fleet.patch(fleetRolloutKind, rollout.name, undefined, {
    spec: { waves: [waves[0], { ...waves[1], optional: true }] },
  });
  await fleet.patch(clusterLifecycleKind, shop, undefined, { metadata: { labels: { ring: 'canary' } } });
  await eventually(async () => (await replacements(shop)) === 2);
  expect(Object.keys((await fleet.status(shop)).admission!.changes!)).toEqual([expect.stringContaining('memory')]);
});

test.concurrent('a failure and a pause outlive the canary and the FleetRollout', async () => {
  const spec = {
    waves: [ring('canary', { maxConcurrent: 2 }), { name: 'rest' }],
    healthy: '!has(cluster.metadata.labels.broken)',
  };
  const rollout = await start('gone', spec, { a: ['canary'], b: ['canary'], c: ['x'] });
  const [broken, sound, shop] = rollout.names;
  await fleet.patch(clusterLifecycleKind, broken, undefined, { metadata: { labels: { broken: 'true' } } });
  await hold(broken, 'controlPlane');
  await rollout.raise(MIDDLE);
  await fleet.arrives(sound, MIDDLE);
  await release(broken);
  await rollout.reaches('FailureBudgetExceeded');
  await rollout.run('pause');
  await rollout.reaches('Paused');

  await suite.hub.kubectl(['delete', `clusterlifecycle/${broken}`, `fleetrollout/${rollout.name}`]);
  await suite.apply(rollout.declared);
  await rollout.reaches('Paused');
  await rollout.run('resume');
  await rollout.reaches('FailureBudgetExceeded');
  expect(await rollout.run('status')).toMatch(
    new RegExp(`not seen to recover:\n +${broken} +canary +HealthCheckFailed`),
  );
  expect(await rollout.run('plan')).toContain('1 waiting, FailureBudgetExceeded');
  expect(await fleet.hops(shop)).toEqual([]);
  const records = await suite.hub.client.list(leaseType, { labelSelector: BACKUP_LABEL });
  expect(records.map(({ metadata }) => metadata.annotations?.['fleetwright.io/rollout'])).toContain(rollout.name);

  await rollout.run('skip', broken);
  await fleet.arrives(shop, MIDDLE);
});

test.concurrent('a member that HyperShift has paused is held, and takes no slot', async () => {
  const rollout = await start('held', { waves: [{ name: 'all' }] }, { a: ['x', 'kubevirt'], b: ['x', 'kubevirt'] });
  const [paused, other] = rollout.names;
  const { metadata, spec } = (await suite.get(hostedClusters, paused))!;
  await fleet.patch(hostedClusters, paused, metadata.namespace, { spec: { pausedUntil: 'true' } });
  await rollout.raise(MIDDLE);
  await fleet.arrives(other, MIDDLE);
  await fleet.shows(paused, { state: 'Held', reason: 'EnginePaused' });
  expect(await rollout.run('plan')).toMatch(/1 held, EnginePaused: .*pausedUntil/);
  expect((await suite.get(hostedClusters, paused))!.spec.release).toEqual(spec.release);
});

test('after a SIGKILL, the next operator keeps the slot that is taken, and goes on', async () => {
  const rollout = await start('kill', { waves: [{ name: 'all' }] }, { a: ['x'], b: ['x'] });
  for (const cluster of rollout.names) await hold(cluster, 'controlPlane');
  await rollout.raise(MIDDLE);
  await eventually(async () => (await Promise.all(rollout.names.map(fleet.hops))).flat().length === 1);
  await (await rolloutOperator()).stop('SIGKILL');
  const next = await suite.startOperator(ROLLOUTS);
  await eventually(
    async () => (await next.metric('fleetwright_rollout_members', { rollout: rollout.name, state: 'waiting' })) === 1,
  );
  await rollout.shows({ upgrading: 1, waiting: 1 });
  expect((await next.writes()).filter(({ resource }) => resource.startsWith('clusterlifecycles'))).toEqual([]);
  for (const cluster of rollout.names) await release(cluster);
  await rollout.reaches('UpToDate');
  expect(await next.metric('fleetwright_rollout_admissions_total')).toBe(1);
});
