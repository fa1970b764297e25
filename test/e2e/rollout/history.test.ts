import path from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import {
  dropExpired,
  listPages,
  newPageId,
  pageWriter,
} from '../../../controllers/fleet-rollout/service/history-store.ts';
import { Recorder } from '../../../controllers/fleet-rollout/service/recorder.ts';
import { eventType } from '../../../crds/base/core-types.ts';
import { fleetHistoryKind } from '../../../crds/fleet-history/kind.ts';
import { SIGNATURE_POLICY } from '../../../crds/fleet-history/signature.ts';
import { fleetRolloutKind } from '../../../crds/fleet-rollout/kind.ts';
import { BACKUP_LABEL, clusterLifecycleKind } from '../../../engines/lifecycle/index.ts';
import { fleetwright } from '../../sandbox/command.ts';
import { writeKubeconfig } from '../../sandbox/kubeconfig.ts';
import { graphOf } from '../../sandbox/stand-ins/managed-clusters/index.ts';
import { largestFleet } from '../../support/history-fixtures.ts';
import { rolloutOf } from '../../support/rollout-fixtures.ts';
import { eventually } from '../../support/suite.ts';
import { useUpgrades } from '../../support/upgrade-suite.ts';

const [OLD, NEW] = ['4.20.8', '4.20.9'];
// The last tests fill the hub with pages, and take its policy and its CRD away.
const fleet = useUpgrades('past', {
  graph: graphOf([OLD, NEW]),
  ownSandbox: {},
  args: ['--controllers=cluster-lifecycle,fleet-rollout', '--destroy-limit=0'],
});
const { suite } = fleet;
const ROLES = ['fleet-view', 'fleet-admin', 'approver'];
const userOf = (role: string) => `system:serviceaccount:past:${role}`;
const kubeconfigOf = (role: string) => path.join(suite.hub.access.directory, `${role}.kubeconfig`);

beforeAll(async () => {
  for (const role of ROLES) {
    await suite.kubectl('create', 'serviceaccount', role);
    await suite.kubectl(
      'create',
      'clusterrolebinding',
      role,
      `--clusterrole=fleetwright-${role}`,
      `--user=${userOf(role)}`,
    );
    await writeKubeconfig(kubeconfigOf(role), suite.hub.access, { token: await suite.hub.tokenOf('past', role) });
  }
});

const attemptAs = (role: string, ...args: string[]) => fleetwright(args, { env: { KUBECONFIG: kubeconfigOf(role) } });
async function runAs(role: string, ...args: string[]) {
  const result = await attemptAs(role, ...args);
  expect(result).toMatchObject({ code: 0 });
  return result;
}
const history = async (...args: string[]) =>
  JSON.parse((await runAs('fleet-view', 'rollout', 'history', '-o', 'json', ...args)).stdout);
const kubectlAs = (role: string, ...args: string[]) => suite.hub.attemptKubectl([`--as=${userOf(role)}`, ...args]);
/** The command also shows what the operator has yet to store, so this looks at the pages themselves. */
const isStored = (text: string) =>
  eventually(async () => JSON.stringify(await suite.hub.client.list(fleetHistoryKind)).includes(text));

test.concurrent(
  'upgrades and decisions are told under the shipped roles, and outlive all that they were about',
  async () => {
    const name = 'past-prod';
    const declared = rolloutOf(name, { waves: [{ name: 'all', maxConcurrent: 3, maxFailures: 3, approval: true }] });
    await suite.apply(declared);
    const members = await Promise.all(
      ['good', 'late', 'slow'].map((suffix) =>
        fleet.build(suffix, 'aws', {
          version: OLD,
          channel: 'stable-4.20',
          upgrade: { rollout: name, ...(suffix === 'late' && { timeout: '5s' }) },
        }),
      ),
    );
    const [good, late, slow] = members;
    for (const cluster of [late, slow]) await fleet.clusters.change(cluster, ({ holds }) => holds.add('accept'));
    for (const cluster of members) await fleet.edit(cluster, { version: NEW });
    await suite.waitCondition(fleetRolloutKind, name, { reason: 'AwaitingApproval' });
    const approved = await runAs('fleet-admin', 'rollout', 'approve', name, '--wave=all');
    expect(approved.stderr.trim()).toMatch(/^[^\n]*Approved 4.20.9 for wave all\.$/);
    await fleet.arrives(good, NEW);
    await fleet.shows(late, { state: 'TimedOut' });
    await runAs('fleet-admin', 'rollout', 'skip', name, late);
    expect(await kubectlAs('fleet-admin', 'annotate', 'flr', name, 'fleetwright.io/paused=true')).toMatchObject({
      code: 0,
    });
    await fleet.shows(slow, { state: 'Waiting' });
    for (const outcome of ['Succeeded', 'TimedOut', 'Withdrawn']) await isStored(outcome);

    const told = await history(name);
    const times = { startedAt: expect.stringMatching(/^2.*Z$/), endedAt: expect.stringMatching(/^2.*Z$/) };
    const upgrade = { wave: 'all', from: OLD, to: NEW, ...times };
    const decision = { at: times.startedAt, user: userOf('fleet-admin'), wave: null, clusters: [], version: NEW };
    expect(told.upgrades.toSorted((a, b) => a.cluster.localeCompare(b.cluster))).toEqual([
      { ...upgrade, cluster: good, outcome: 'Succeeded', cause: null },
      { ...upgrade, cluster: late, outcome: 'TimedOut', cause: expect.stringMatching(/^UpgradeTimedOut: /) },
      { ...upgrade, cluster: slow, outcome: 'Withdrawn', cause: expect.stringContaining('paused') },
    ]);
    expect(told.decisions).toEqual([
      { ...decision, action: 'approve', wave: 'all' },
      { ...decision, action: 'skip', clusters: [late] },
      { ...decision, action: 'pause', user: null, version: null },
    ]);

    // A backup has the labelled pages and the rollout with its signatures, and no status. Someone else restores it.
    const pages = await suite.hub.client.list(fleetHistoryKind, { labelSelector: BACKUP_LABEL });
    const backup = [...pages.filter(({ spec }) => spec.rollout === name), (await suite.get(fleetRolloutKind, name))!];
    await suite.hub.kubectl(['delete', `flr/${name}`, ...members.map((cluster) => `clc/${cluster}`)]);
    expect(await history(name)).toEqual(told);
    await suite.hub.kubectl(['delete', 'fleethistories', `--selector=fleetwright.io/rollout=${name}`]);
    await suite.hub.apply(
      backup.map(({ metadata: { name, labels, annotations }, ...object }) => ({
        ...object,
        metadata: { name, labels, annotations },
        status: undefined,
      })),
    );
    await suite.waitCondition(fleetRolloutKind, name, {});
    expect(await history(name)).toEqual(told);
    const { stdout, stderr } = await runAs('fleet-view', 'rollout', 'history', name, '--since=1d');
    expect([stdout, stderr]).toEqual([
      expect.stringMatching(/past-good +all .*Succeeded\n[^]*\(not signed\) +pause/),
      '',
    ]);
  },
);

test.concurrent("the API server refuses another's name, and no role for people can edit history", async () => {
  const name = 'past-forged';
  await suite.apply(rolloutOf(name, { waves: [{ name: 'all' }] }));
  const { uid } = (await suite.get(fleetRolloutKind, name))!.metadata;
  const signature = (user: string, of = uid) =>
    `signed.fleetwright.io/pause=${new Date().toISOString()} ${of} x ${user}`;
  const annotate = (text: string) => kubectlAs('fleet-admin', 'annotate', '--overwrite', 'flr', name, text);
  expect((await annotate(signature('the boss'))).stderr).toContain('only with your own name');
  expect(await annotate(signature('the boss', 'another-uid'))).toMatchObject({ code: 0 });
  await runAs('fleet-admin', 'rollout', 'pause', name);
  // A sync by someone else may carry the signature that is there.
  const { annotations } = (await suite.get(fleetRolloutKind, name))!.metadata;
  await suite.apply({ ...rolloutOf(name, { waves: [{ name: 'other' }] }), metadata: { name, annotations } });
  expect((await history(name)).decisions).toMatchObject([{ action: 'pause', user: userOf('fleet-admin') }]);
  for (const role of ROLES)
    for (const verb of ['create', 'patch', 'update', 'delete'])
      expect((await kubectlAs(role, 'auth', 'can-i', verb, 'fleethistories')).stdout.trim()).toBe('no');
});

test.concurrent('an approved destroy is recorded with its approver, with or without a rollout', async () => {
  const [member, single] = await Promise.all([
    fleet.build('member', 'aws', { upgrade: { rollout: 'past-destroys' } }),
    fleet.build('single', 'aws'),
  ]);
  for (const cluster of [member, single]) await fleet.edit(cluster, { state: 'absent' });
  await fleet.reaches(single, 'DestroyNeedsApproval');
  const { uid } = (await suite.get(clusterLifecycleKind, single))!.metadata;
  const forged = JSON.stringify({ status: { destroyApproval: { generation: 0, signature: `now ${uid} x boss` } } });
  const refused = await kubectlAs(
    'approver',
    'patch',
    'clc',
    single,
    '--subresource=status',
    '--type=merge',
    '-p',
    forged,
  );
  expect(refused.stderr).toContain('only with your own name');

  await runAs('approver', 'approve', 'destroy', member);
  const { generation } = (await fleet.status(single)).destroy!;
  await fleet.patch(clusterLifecycleKind, single, undefined, { status: { destroyApproval: { generation } } });
  for (const cluster of [member, single]) await fleet.reaches(cluster, 'Destroyed');
  await suite.hub.kubectl(['delete', 'clc', member, single]);
  const signed = { action: 'approve-destroy', user: userOf('approver'), clusters: [member] };
  expect((await history('past-destroys')).decisions).toMatchObject([signed]);
  const all = (await history()).decisions.filter(({ action }) => action === 'approve-destroy');
  expect(all).toMatchObject([signed, { user: null, clusters: [single] }]);
});

test('bad input is refused, naming the flag or the rollout', async () => {
  for (const since of ['yesterday', '-1h', '0s'])
    expect(await attemptAs('fleet-view', 'rollout', 'history', 'past-prod', `--since=${since}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--since must be a duration'),
    });
  expect(await attemptAs('fleet-view', 'rollout', 'history', 'past-typo')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no FleetRollout past-typo'),
  });
});

test('a history with more pages than one list gives is stored, read whole, and goes after 90 days', async () => {
  const { client } = suite.hub;
  const [name, now, signal] = ['past-large', Date.now(), AbortSignal.timeout(110_000)];
  const recorder = new Recorder(name, newPageId);
  recorder.ledger.observe(undefined, largestFleet(name, now).slice(0, 4000), now);
  await recorder.writeAll(pageWriter(client, signal), now);
  const sizes = (await listPages(client, name)).get(name)!.map((page) => JSON.stringify(page).length);
  expect(sizes.length).toBeGreaterThan(50);
  expect(Math.max(...sizes)).toBeLessThan(140 * 1024);
  const { stdout } = await runAs('fleet-view', 'rollout', 'history', name, '-o', 'csv');
  expect(stdout.trimEnd().split('\n')).toHaveLength(1 + 3 * 4000);

  await dropExpired(client, now + 91 * 86_400_000, signal);
  expect((await listPages(client, name)).size).toBe(0);
});

test('without the policy the command says that names are unchecked, and without the CRD a rollout goes on', async () => {
  const name = 'past-bare';
  await suite.apply(rolloutOf(name, { waves: [{ name: 'all' }] }));
  await suite.hub.kubectl(['delete', 'validatingadmissionpolicybinding', SIGNATURE_POLICY]);
  await runAs('fleet-admin', 'rollout', 'resume', name);
  expect((await runAs('fleet-view', 'rollout', 'history', name)).stderr).toContain('can sign with any name');

  await suite.hub.kubectl(['delete', 'crd', 'fleethistories.fleetwright.io']);
  const cluster = await fleet.build('bare', 'aws', {
    version: OLD,
    channel: 'stable-4.20',
    upgrade: { rollout: name },
  });
  await fleet.edit(cluster, { version: NEW });
  await fleet.arrives(cluster, NEW);
  const fieldSelector = `involvedObject.name=${name},reason=HistoryNotRecorded`;
  await eventually(async () => (await suite.hub.client.list(eventType, { fieldSelector })).length > 0);
  expect((await attemptAs('fleet-view', 'rollout', 'history', name)).stderr).toContain('fleetwright crds');
});
