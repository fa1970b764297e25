import { beforeAll, expect, test } from '@jest/globals';
import { fleetRolloutKind } from '../../../crds/fleet-rollout/kind.ts';
import { clusterLifecycleKind } from '../../../engines/lifecycle/index.ts';
import { fleetwright } from '../../sandbox/command.ts';
import { graphOf } from '../../sandbox/stand-ins/managed-clusters/index.ts';
import { dashboardOf, userWith } from '../../support/dashboard-client.ts';
import type { DashboardClient } from '../../support/dashboard-client.ts';
import { rolloutOf } from '../../support/rollout-fixtures.ts';
import { eventually } from '../../support/suite.ts';
import { useUpgrades } from '../../support/upgrade-suite.ts';

const [OLD, NEW, NEWER] = ['4.20.8', '4.20.9', '4.20.10'];
const fleet = useUpgrades('dash', {
  graph: graphOf([OLD, NEW], [NEW, NEWER]),
  args: ['--controllers=cluster-lifecycle,fleet-rollout', '--destroy-limit=0', '--destroy-delay=2s'],
});
const { suite } = fleet;
let viewer: DashboardClient, admin: DashboardClient, approver: DashboardClient, root: DashboardClient;

beforeAll(async () => {
  const as = async (role: string) => dashboardOf(suite, (await userWith(suite, role, [role])).kubeconfig);
  [viewer, admin, approver, root] = await Promise.all([
    as('fleet-view'),
    as('fleet-admin'),
    as('approver'),
    dashboardOf(suite, suite.hub.access.kubeconfig),
  ]);
});

/** A rollout of one wave, and its one built member of the same name. */
async function start(suffix: string, wave: object, upgrade: object = {}) {
  const name = `dash-${suffix}`;
  await suite.apply(rolloutOf(name, { waves: [{ name: 'all', ...wave }] }));
  await fleet.declare(suffix, 'aws', { version: OLD, channel: 'stable-4.20', upgrade: { rollout: name, ...upgrade } });
  await fleet.arrives(name, OLD);
  return { name, page: suite.teardown.add(await admin.watch({ rollout: name, cluster: name })) };
}
const offerOf = (offers, type: string) => offers.find(({ action }) => action.type === type);

test.concurrent('each shipped role is told what it may not do, and why', async () => {
  const denied = async (client: DashboardClient, expected: string[]) => {
    const page = suite.teardown.add(await client.watch());
    await eventually(() => expect(Object.keys(page.state.hub.denied).sort()).toEqual(expected.sort()));
    return page;
  };
  const steering = ['approve', 'pause', 'resume', 'retry', 'skip', 'rollback'];
  await denied(admin, ['approveDestroy']);
  await denied(approver, steering);
  const page = await denied(viewer, [...steering, 'approveDestroy']);
  await page.shows({
    hub: {
      user: 'system:serviceaccount:dash:fleet-view',
      connection: { state: 'live' },
      omissions: expect.arrayContaining([expect.stringContaining('You may not list and watch sentinels')]),
      denied: { pause: expect.stringContaining('fleet-admin'), approveDestroy: expect.stringContaining('approver') },
    },
  });
});

test.concurrent('a pause, a resume and an approval steer a rollout, and history says who decided', async () => {
  const { name, page } = await start('steer', { approval: true });
  await fleet.edit(name, { version: NEW });
  const { rollout } = await page.shows({
    rollout: {
      holds: [{ reason: 'AwaitingApproval', level: 'Trouble', offers: [{ action: { versions: [NEW] } }] }],
      waves: [{ name: 'all', members: [{ name, state: 'waiting', reason: 'AwaitingApproval' }] }],
    },
  });
  const status = await fleetwright(['rollout', 'status', name, '-o', 'json'], { env: suite.hub.env });
  const { assumptions } = JSON.parse(status.stdout).forecast;
  expect(assumptions.map(({ reason }) => reason)).toContain('Approved');
  // The page's forecast is worked out in the background, so at first it may be one from before the edit.
  await page.shows({ rollout: { forecast: { finish: expect.any(String) } } });
  await eventually(() => expect(page.state.rollout!.forecast!.assumptions).toEqual(assumptions));
  const [{ action: approve }] = rollout!.holds[0].offers;
  const { action: pause } = offerOf(rollout!.offers, 'pause');
  const { effects } = await admin.preview(pause);
  const forbidden = { refusal: expect.stringContaining('You may not patch fleetrollouts') };
  expect([await viewer.preview(pause), await viewer.act(pause, effects)]).toEqual([forbidden, forbidden]);
  const changed = { refusal: expect.stringContaining('has changed since it was shown') };
  expect(await admin.act({ ...pause, rollout: { name, uid: 'an-earlier-one' } }, effects)).toEqual(changed);
  expect(await admin.post('/api/act', pause)).toEqual(changed);
  expect(JSON.stringify((await suite.get(fleetRolloutKind, name))!.metadata.annotations)).not.toContain('paused');

  await admin.take(pause);
  const paused = await page.shows({
    rollout: { holds: [{ reason: 'Paused', offers: [{ action: { type: 'resume' } }] }] },
  });
  await admin.take(paused.rollout!.holds[0].offers[0].action);

  const before = await admin.preview(approve);
  expect(before.effects.join(' ')).toContain(`due on 1 of its members: ${name}`);
  await fleet.edit(name, { version: NEWER });
  expect(await admin.act(approve, before.effects)).toEqual({ refusal: expect.stringContaining(NEW) });
  await fleet.edit(name, { version: NEW });
  await fleet.shows(name, { target: NEW, state: 'Waiting' });
  expect((await admin.take(approve)).done).toEqual([`Approved ${NEW} for wave all.`]);
  await fleet.arrives(name, NEW);
  const user = 'system:serviceaccount:dash:fleet-admin';
  await page.shows({
    rollout: {
      counts: { members: 1, current: 1 },
      history: {
        upgrades: [{ cluster: name, to: NEW, outcome: 'Succeeded' }],
        decisions: ['pause', 'resume', 'approve'].map((action) => ({ action, user })),
      },
    },
    cluster: {
      row: { version: NEW },
      eventsError: expect.stringContaining('You may not'),
      poolsError: expect.any(String),
    },
  });
  await suite.teardown.add(await root.watch({ cluster: name })).shows({
    cluster: {
      pools: expect.arrayContaining([expect.objectContaining({ name: 'worker', state: 'Updated' })]),
      events: expect.arrayContaining([expect.objectContaining({ reason: 'Provisioned' })]),
    },
  });
});

test.concurrent('a member that timed out is skipped, and a retry finishes it', async () => {
  const { name, page } = await start('late', {}, { timeout: '4s' });
  await fleet.clusters.change(name, ({ holds }) => holds.add('accept'));
  await fleet.edit(name, { version: NEW });
  await page.shows({
    cluster: { member: { state: 'failed' } },
    rollout: { holds: [{ reason: 'FailureBudgetExceeded' }] },
  });
  await fleet.edit(name, { upgrade: { timeout: '1h' } });
  const rollback = offerOf(page.state.cluster!.offers, 'rollback');
  expect(rollback.obstacle).toContain('only an image-based upgrade');
  expect(await admin.preview(rollback.action)).toEqual({ refusal: `${rollback.obstacle} Nothing was changed.` });

  const { action: skip } = offerOf(page.state.rollout!.holds[0].offers, 'skip');
  const other = { ...skip, clusters: [{ ...skip.clusters[0], wanted: NEWER }] };
  expect(await admin.preview(other)).toEqual({ refusal: expect.stringContaining(`${name} has changed`) });
  await admin.take(skip);
  await page.shows({ cluster: { member: { state: 'skipped' } } });
  await fleet.clusters.change(name, ({ holds }) => holds.clear());
  await admin.take(offerOf(page.state.cluster!.offers, 'retry').action);
  await fleet.arrives(name, NEW);
});

test.concurrent('a destroy is approved only by an approver who types the name, and only as it was shown', async () => {
  const name = await fleet.build('old', 'kubevirt');
  const page = suite.teardown.add(await root.watch({ cluster: name }));
  await page.shows({ cluster: { pools: [{ name: expect.stringContaining(name) }] } });
  await fleet.edit(name, { state: 'absent' });
  const pending = { approval: 'needed', deadline: expect.any(String) };
  const first = (await page.shows({ cluster: { destroy: pending } })).cluster!.destroy!;
  await eventually(() => expect(page.state.overview.destroys).toContainEqual(first));
  const action = { ...first.offer.action, typedName: name };
  const { effects } = await approver.preview(first.offer.action);
  expect(effects[0]).toContain('cannot be undone');
  expect(await approver.act(first.offer.action, effects)).toEqual({ refusal: expect.stringContaining(`Type ${name}`) });
  expect(await admin.act(action, effects)).toEqual({ refusal: expect.stringContaining('fleetwright-approver') });

  await fleet.edit(name, { labels: { edited: 'since' } });
  expect(await approver.act(action, effects)).toEqual({ refusal: expect.stringContaining('has changed') });
  const { metadata, status } = (await suite.get(clusterLifecycleKind, name))!;
  expect(status!.destroyApproval).toBeUndefined();
  const hold = { generation: metadata.generation };
  const { cluster } = await page.shows({ cluster: { destroy: { ...pending, offer: { action: { hold } } } } });
  await approver.take({ ...cluster!.destroy!.offer.action, typedName: name });
  await fleet.reaches(name, 'Destroyed');
  await eventually(() => expect(page.rows.get(name)).toMatchObject({ state: 'Destroyed' }));
  await eventually(() => expect(page.state.cluster!.destroy).toBeUndefined());
  expect((await suite.get(clusterLifecycleKind, name))!.metadata.generation).toBe(metadata.generation);
});
