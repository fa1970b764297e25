import { beforeAll, expect, test } from '@jest/globals';
import { SHARD_LABEL } from '../../../crds/base/object.ts';
import { clusterLifecycleKind, lifecycleProfileKind } from '../../../engines/lifecycle/index.ts';
import { fleetwright } from '../../sandbox/command.ts';
import { declaration } from '../../support/lifecycle-fixtures.ts';
import { LIFECYCLE_ARGS, useLifecycle } from '../../support/lifecycle-suite.ts';
import { eventually } from '../../support/suite.ts';

// The limit counts every cluster on the hub, so this suite needs a hub of its own.
const fleet = useLifecycle('gate', { ownSandbox: {}, operator: false });
const { suite } = fleet;
const SHARDS = ['gate', 'gate-east'];
const clusters = Array.from({ length: 20 }, (_, index) => `gate-${index}`);
const operators = [];
const operatorsEver = [];

async function restart(delay: string, limit = 3) {
  await Promise.all(operators.splice(0).map((operator) => operator.stop('SIGKILL')));
  const args = [...LIFECYCLE_ARGS, '--leader-elect=false', `--destroy-delay=${delay}`, `--destroy-limit=${limit}`];
  for (const shard of SHARDS) operators.push(await suite.startOperator({ shard, args }));
  operatorsEver.push(...operators);
}

const allReach = (names: string[], reason: string) => Promise.all(names.map((name) => fleet.reaches(name, reason)));
const approve = (...names: string[]) => fleetwright(['approve', 'destroy', ...names], { env: suite.hub.env });

/** What any operator has sent to anything but our own resources. */
async function engineWrites() {
  const writes = (await Promise.all(operatorsEver.map((operator) => operator.writes()))).flat();
  return writes.filter(({ resource }) => !/^(events|leases|clusterlifecycles|lifecycleprofiles)/.test(resource));
}

beforeAll(async () => {
  await restart('1h');
  const variants = ['aws', 'kubevirt', 'ai'];
  await suite.hub.apply(
    clusters.map((name, index) => {
      const resource = declaration(name, { install: fleet.installs[variants[index % 3]] });
      return { ...resource, metadata: { name, labels: { [SHARD_LABEL]: SHARDS[index % 2] } } };
    }),
  );
  await allReach(clusters, 'Provisioned');
}, 300_000);

test('a delay holds one destroy, says until when, and its remedy keeps the cluster', async () => {
  const before = await engineWrites();
  await fleet.edit('gate-0', { state: 'absent' });
  const message = await fleet.reaches('gate-0', 'DestroyDelayed');
  const { since } = (await fleet.status('gate-0')).destroy;
  expect(message).toContain(new Date(Date.parse(since) + 3_600_000).toISOString().slice(0, 19));

  await restart('1h');
  await fleet.revisit('gate-0');
  expect((await fleet.status('gate-0')).destroy.since).toBe(since);
  await fleet.runRemedy(message);
  await fleet.reaches('gate-0', 'Provisioned');
  expect((await fleet.status('gate-0')).destroy).toBeUndefined();
  expect(await engineWrites()).toEqual(before);
});

test('absent on 20 clusters in two shards deletes nothing, through a SIGKILL and a revert that comes slowly', async () => {
  const before = await engineWrites();
  for (const name of clusters) await fleet.edit(name, { state: 'absent' });
  await allReach(clusters, 'DestroyNeedsApproval');

  // From here on the delay is over, and only the limit holds.
  await restart('1ms');
  const [last, reverted] = [clusters.slice(0, 3), clusters.slice(3)];
  for (const name of reverted) await fleet.edit(name, { state: 'present' });
  await allReach(reverted, 'Provisioned');
  for (const name of last) await fleet.revisit(name);
  await allReach(last, 'DestroyNeedsApproval');
  expect(await engineWrites()).toEqual(before);
});

test('status names the clusters that wait to be destroyed, and the command that approves one', async () => {
  const status = (...args) => fleetwright(['status', ...args], { env: suite.hub.env });
  const [table, chain] = await Promise.all([status(), status('gate-0')]);
  expect(table.stderr).toContain('Waiting to be destroyed, with nothing removed yet: gate-0, gate-1, gate-2.');
  expect(chain.stdout).toMatch(
    /Run:\n {2}fleetwright approve destroy gate-0\n\nDestroy:\n.*Asked for at .*\n.*not been approved/,
  );
});

test('a list with a wrong name approves nothing', async () => {
  expect(await approve('gate-0', 'gate-5')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('gate-5 does not have spec.state: absent'),
  });
  expect(await approve('gate-0', 'no/such')).toMatchObject({ code: 1, stderr: expect.stringContaining('no/such') });
  expect((await fleet.status('gate-0')).destroyApproval).toBeUndefined();
});

test('approving one destroys that one, and covers no later destroy', async () => {
  expect(await approve('gate-0')).toMatchObject({ code: 0 });
  await fleet.reaches('gate-0', 'Destroyed');
  const deleted = (await engineWrites()).filter(({ verb }) => verb === 'delete').map(({ name }) => name);
  expect(deleted).toContain('gate-0');
  expect(deleted.filter((name) => !/^gate-0(-|$)/.test(name))).toEqual([]);
  await eventually(async () =>
    expect(await operators[0].metric('fleetwright_clusters', { state: 'destroyed' })).toBe(1),
  );
  expect(await operators[0].metric('fleetwright_clusters', { state: 'ready' })).toBe(8);

  await fleet.edit('gate-0', { state: 'present' });
  await fleet.reaches('gate-0', 'Provisioned');
  await fleet.edit('gate-3', { state: 'absent', suspend: true });
  await fleet.edit('gate-0', { state: 'absent' });
  await fleet.reaches('gate-0', 'DestroyNeedsApproval');
  for (const name of clusters.slice(0, 4)) await fleet.edit(name, { state: 'present', suspend: false });
  await allReach(clusters.slice(0, 4), 'Provisioned');
});

test('destroys of the last hour count, even after their resources are deleted', async () => {
  for (const name of ['gate-4', 'gate-5']) {
    await fleet.destroy(name);
    await suite.kubectl('delete', 'clc', name);
  }
  await restart('1ms');
  await fleet.edit('gate-6', { state: 'absent' });
  await fleet.reaches('gate-6', 'DestroyNeedsApproval');
});

test("neither a forged annotation nor a profile's lifted protection skips the delay", async () => {
  await restart('1h', 100);
  const before = await engineWrites();
  await fleet.make(lifecycleProfileKind, 'gate-protected', undefined, { spec: { deletionProtection: true } });
  const metadata = { annotations: { 'fleetwright.io/removal': 'destroyed' } };
  const spec = { state: 'absent', deletionProtection: false, profiles: ['gate-protected'] };
  for (const name of ['gate-7', 'gate-8', 'gate-9']) {
    await fleet.patch(clusterLifecycleKind, name, undefined, { metadata, spec });
    await fleet.reaches(name, 'DeletionProtected', 'LifecycleProfile gate-protected', '"state":"present"');
  }
  const lifted = Date.now();
  await fleet.patch(lifecycleProfileKind, 'gate-protected', undefined, { spec: { deletionProtection: false } });
  await allReach(['gate-7', 'gate-8', 'gate-9'], 'DestroyDelayed');
  await eventually(async () => Date.parse((await fleet.status('gate-7')).destroy.since) >= lifted);
  expect(await engineWrites()).toEqual(before);
});
