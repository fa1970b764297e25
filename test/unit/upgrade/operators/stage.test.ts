import { describe, expect, test } from '@jest/globals';
import { resolveCluster } from '../../../../engines/lifecycle/index.ts';
import { isEarlier } from '../../../../engines/upgrade/cluster/operators/names.ts';
import { installPlans, subscriptions } from '../../../sandbox/stand-ins/managed-clusters/olm.ts';
import { Decider, NEW, OLD, ring } from '../../../support/rollout-fixtures.ts';
import { BEFORE, END, TWO_CHANNELS, endOf, journey, names } from './journey.ts';
import { NAMESPACE, OperatorSite, chain, ptp, wanting } from './site.ts';

const upTo = (last: number) => ({ ptp: { stable: chain(...[1, 2, 3, 4].slice(0, last).map(ptp)) } });
const IN_ROLLOUT = { upgrade: { rollout: 'prod' } };
const deletePlan = async (site: OperatorSite) => {
  const { api } = site.openShift;
  await api.delete(installPlans, (await api.get(installPlans, (await site.subscription()).status!.installPlanRef!))!);
};

test.each([
  ['ptp.v4.9.0', 'ptp.v4.10.0', true],
  ['ptp.4.12.0-202301010000', 'ptp.v4.12.0-202302010000', true],
  ['ptp.v4.10.0', 'ptp.v4.10.0', false],
  ['amq.v3.7.1-0.1690.p', 'amq.v3.7.1', false],
  ['amq.v3.7.1', 'amq.v3.7.1-0.1690.p', false],
  ['ptp.v1.0.0', 'sriov.v2.0.0', false],
  ['ptp', 'ptp.v2.0.0', false],
])('%s is known to come before %s: %s', (name, other, expected) => {
  expect(isEarlier(name, other)).toBe(expected);
});

describe('an operator', () => {
  test('goes through each version on the way, and stops at its own although OLM offers another', async () => {
    const site = await OperatorSite.with(upTo(4));
    expect([...site.rules]).toEqual([]);
    expect(await site.edit([wanting(3)]).settle()).toMatchObject({
      state: 'Current',
      operators: [{ installed: ptp(3) }],
    });
    expect(site.events).toEqual([ptp(2), ptp(3)]);
    expect((await site.subscription()).status).toMatchObject({ state: 'UpgradePending', currentCSV: ptp(4) });
    expect([...site.rules].filter((rule) => !rule.startsWith('get '))).toEqual([
      'patch installplans install-1',
      'patch installplans install-2',
    ]);
    expect([site.attempts.size, names(site)]).toEqual([1, ['access', 'operators', 'watch']]);
    await site.edit(undefined).settle();
    expect([names(site), site.upgrade.operators]).toEqual([['access', 'watch'], undefined]);
    expect(JSON.stringify(site.works.map(({ spec }) => spec))).not.toContain('coreos.com');
  });

  test.each([
    ['runs the version', 1, {}],
    ['runs it under automatic approval', 1, { installPlanApproval: 'Automatic' }],
    ['is ahead', 0, {}],
  ])('that %s starts nothing', async (_case, version, subscription) => {
    const site = await OperatorSite.with(upTo(1), subscription);
    const before = await site.subscription();
    expect((await site.edit([wanting(version, { channel: 'stable' })]).settle()).state).toBe('Current');
    expect([site.attempts.size, await site.subscription()]).toEqual([0, before]);
  });

  test('under automatic approval is made manual together with its new channel, and so never passes its version', async () => {
    const site = await OperatorSite.with(TWO_CHANNELS, { installPlanApproval: 'Automatic' });
    expect((await site.edit([wanting(2, { channel: 'next' })]).settle()).state).toBe('Current');
    expect(site.events).toEqual([ptp(2)]);
    expect((await site.subscription()).spec).toMatchObject({
      channel: 'next',
      installPlanApproval: 'Manual',
      name: 'ptp',
    });
  });

  test("takes its old channel's pending plan as a step, because OLM looks at no new channel until then", async () => {
    const site = await OperatorSite.with({ ptp: { stable: chain(ptp(1), ptp(2)), next: chain(ptp(2), ptp(3)) } });
    await site.edit([wanting(3, { channel: 'next' })]).settle();
    expect(site.events).toEqual([ptp(2), ptp(3)]);
  });

  test('whose change another tool takes back stalls, and is not fought over', async () => {
    const site = await OperatorSite.with(TWO_CHANNELS);
    site.edit([wanting(2, { channel: 'next' })]);
    await site.until(() => names(site).includes('operators-act'));
    await site.communicate();
    await site.openShift.api.mergePatch(
      subscriptions,
      { namespace: NAMESPACE, name: 'ptp' },
      { spec: { channel: 'stable' } },
    );
    expect((await site.settle()).reason).toBe('UpgradeConflict');
    expect((await site.subscription()).spec.channel).toBe('stable');
  });
});

describe('with the platform', () => {
  test.each([
    [BEFORE, [ptp(2), NEW]],
    [{}, [NEW, ptp(2)]],
  ])('%j gives the order %j, in one attempt', async (order, events) => {
    const site = await OperatorSite.with(upTo(2));
    expect((await site.withPlatform([wanting(2, order)]).settle()).state).toBe('Current');
    expect([site.events, site.attempts.size]).toEqual([events, 1]);
  });

  test("an automatic operator is made manual before the hop, and waits for the new platform's catalog", async () => {
    const site = await OperatorSite.with(upTo(1), { installPlanApproval: 'Automatic' });
    await site.withPlatform([wanting(2)]).until(() => site.events.length > 0);
    expect((await site.subscription()).spec.installPlanApproval).toBe('Manual');
    expect(await site.settle()).toMatchObject({ state: 'Upgrading', reason: 'OperatorNotOffered' });
    expect(await site.settle(21)).toMatchObject({ state: 'Failing', reason: 'OperatorNotOffered' });
    await site.olm.publish(upTo(4));
    expect([(await site.settle()).state, site.events]).toEqual(['Current', [NEW, ptp(2)]]);
  });

  test('a failed operator that goes first keeps the platform where it is', async () => {
    const site = await OperatorSite.with(upTo(2));
    site.olm.broken.add(ptp(2));
    expect((await site.withPlatform([wanting(2, BEFORE)]).settle()).state).toBe('Upgrading');
    expect(await site.settle(21)).toMatchObject({
      state: 'Failing',
      message: expect.stringContaining('install timeout'),
    });
    expect(site.events).toEqual([ptp(2)]);
    site.olm.broken.clear();
    expect([(await site.settle()).state, site.events]).toEqual(['Current', [ptp(2), NEW]]);
  });

  test('an edit of an operator that goes first ends the attempt, and the platform waits for a new admission', async () => {
    const site = await OperatorSite.with(upTo(3));
    await site.edit([wanting(2, BEFORE)], { version: NEW, ...IN_ROLLOUT }).settle();
    await site.admit('a').until(() => site.events.length > 0);
    expect([(await site.edit([wanting(3, BEFORE)]).settle()).state, site.events]).toEqual(['Waiting', [ptp(2)]]);
    await site.admit('b').settle();
    expect(site.events).toEqual([ptp(2), ptp(3), NEW]);
  });
});

describe('nothing starts', () => {
  const skipping = { ptp: { stable: [{ name: ptp(1) }, { name: ptp(2) }, { name: ptp(3), from: [ptp(1)] }] } };
  const down = { ptp: { stable: [{ name: ptp(2) }, { name: ptp(0), from: [ptp(1)] }] } };

  test.each([
    [
      'past the version',
      skipping,
      wanting(2),
      'OperatorPlanRefused',
      `${ptp(3)}, which is not on the way to ${ptp(2)}`,
    ],
    ['downwards', down, wanting(2), 'OperatorPlanRefused', `which is older than ${ptp(1)}`],
    ['towards a version that does not exist', upTo(3), wanting(9), 'OperatorNotOffered', `There is no ${ptp(9)}`],
    ['in a misspelt channel', upTo(2), wanting(3, { channel: 'stabel' }), 'OperatorNotOffered', 'channel stabel'],
    [
      'without a Subscription',
      upTo(2),
      wanting(2, { subscription: 'ptq' }),
      'SubscriptionNotFound',
      'openshift-ptp/ptq',
    ],
  ])('%s', async (_case, catalog, operator, reason, part) => {
    const site = await OperatorSite.with(catalog);
    const upgrade = await site.withPlatform([{ ...operator, ...BEFORE }]).settle();
    expect(upgrade).toMatchObject({ state: 'Held', reason, message: expect.stringContaining(part) });
    expect([site.events, site.attempts.size]).toEqual([[], 0]);
  });

  test('in a misspelt channel, even if the pending plan has the very version', async () => {
    const site = await OperatorSite.with(upTo(2));
    expect((await site.edit([wanting(2, { channel: 'stabel' })]).settle()).reason).toBe('OperatorNotOffered');
    expect((await site.subscription()).spec.channel).toBe('stable');
  });

  test("with a step that only another catalog's answer vouches for", async () => {
    const site = await OperatorSite.with(upTo(3));
    await site.olm.publish(upTo(3), 'community-operators');
    expect([(await site.edit([wanting(3)]).settle()).reason, site.events]).toEqual(['OperatorNotOffered', []]);
    await site.edit([wanting(2)]).settle();
    expect(site.events).toEqual([ptp(2)]);
  });

  test('with a plan that also has an operator that is not listed, until that is listed too', async () => {
    const site = await OperatorSite.with(upTo(1));
    await site.olm.subscribe(NAMESPACE, 'sriov', 'sriov.v1.0.0');
    await site.olm.publish({ ...upTo(2), sriov: { stable: chain('sriov.v1.0.0', 'sriov.v2.0.0') } });
    const sriov = (version: string) => ({ namespace: NAMESPACE, subscription: 'sriov', version });
    for (const operators of [[wanting(2)], [wanting(2), sriov('sriov.v1.0.0')]])
      expect((await site.edit(operators).settle()).message).toContain('would install sriov.v2.0.0, which');
    expect(site.events).toEqual([]);
    await site.edit([wanting(2), sriov('sriov.v2.0.0')]).settle();
    expect(site.events).toEqual([ptp(2), 'sriov.v2.0.0']);
  });

  test('until a refused plan is deleted, as its message says', async () => {
    const site = await OperatorSite.with(skipping);
    const { message } = await site.edit([wanting(2)]).settle();
    expect(message).toContain('kubectl delete installplans.operators.coreos.com install-1 -n openshift-ptp');
    await site.olm.publish(upTo(2));
    await deletePlan(site);
    expect([(await site.settle()).state, site.events]).toEqual(['Current', [ptp(2)]]);
  });

  test.each([
    [[wanting(2), wanting(3)], 'operators[1] repeats the Subscription'],
    [[wanting(2), wanting(2, { subscription: 'sriov', ...BEFORE })], 'operators[1].order must be that of'],
  ])('with the list %j', async (operators, error) => {
    const site = (await OperatorSite.with(upTo(2))).edit(operators);
    expect(resolveCluster(site.resource, () => undefined)).toMatchObject({ message: expect.stringContaining(error) });
  });
});

test.each([[undefined], [[wanting(2)]]])(
  'without the right to read works, %j is held with that cause',
  async (operators) => {
    const site = (await OperatorSite.with(upTo(2))).edit(operators, { version: NEW });
    expect(await site.decideWithoutWorks()).toMatchObject({ state: 'Held', reason: 'UpgradeRightsMissing' });
  },
);

test('two namespaces may have Subscriptions of one name', async () => {
  const site = await OperatorSite.with(upTo(3));
  await site.olm.subscribe('other', 'ptp', ptp(2));
  const { operators } = await site.edit([wanting(1), wanting(3, { namespace: 'other' })]).settle();
  expect([operators.map(({ installed }) => installed), site.events]).toEqual([[ptp(1), ptp(3)], [ptp(3)]]);
});

test('a failed plan fails the upgrade at once, and a new plan is approved', async () => {
  const site = await OperatorSite.with(upTo(2));
  site.olm.uninstallable.add(ptp(2));
  expect(await site.edit([wanting(2)]).settle()).toMatchObject({ state: 'Failing', reason: 'OperatorFailed' });
  site.olm.uninstallable.clear();
  await deletePlan(site);
  expect([(await site.settle()).state, site.events]).toEqual(['Current', [ptp(2)]]);
});

describe('in a rollout', () => {
  const waiting = async (version = 2) => {
    const site = await OperatorSite.with(upTo(3));
    expect((await site.edit([wanting(version)], IN_ROLLOUT).settle()).state).toBe('Waiting');
    return site;
  };
  const asMember = ({ resource }: OperatorSite, name: string) => ({
    ...resource,
    metadata: { name, labels: { ring: name } },
  });

  test('a later wave needs a canary that runs that very version', async () => {
    const [canary, rest] = [await OperatorSite.with(upTo(3)), await waiting()];
    const admitted = () =>
      new Decider({ waves: [ring('canary'), ring('rest')] }).decide([
        asMember(canary, 'canary'),
        asMember(rest, 'rest'),
      ]).admitted;
    await canary.edit([wanting(1)], IN_ROLLOUT).settle();
    expect(admitted()).toEqual([]);
    await canary.edit([wanting(2)]).settle();
    expect([admitted(), canary.events]).toEqual([['canary'], []]);
    await canary.admit('a').settle();
    expect(admitted()).toEqual(['rest']);
    await canary.edit([wanting(3)]).settle();
    await canary.admit('b').settle();
    await canary.edit([wanting(2)]).settle();
    expect([admitted(), canary.upgrade.state]).toEqual([[], 'Current']);
  });

  test('an approval that the cluster has not taken is withdrawn with the admission', async () => {
    const site = await waiting();
    await site.admit('a').until(() => names(site).includes('operators-act'));
    site.isOnline = false;
    await site.admit(undefined).settle();
    site.isOnline = true;
    expect([(await site.settle()).state, site.events]).toEqual(['Waiting', []]);
  });

  test('an approval that the cluster has not taken is withdrawn when the resource is suspended', async () => {
    const site = await waiting();
    await site.admit('a').until(() => names(site).includes('operators-act'));
    await site.abandon();
    await site.communicate();
    while (await site.advance());
    expect(site.events).toEqual([]);
    await site.settle();
    expect(site.events).toEqual([ptp(2)]);
  });

  test('an edit in mid-upgrade waits for an admission of its own', async () => {
    const site = await waiting();
    await site.admit('a').until(() => site.events.length > 0);
    expect([(await site.edit([wanting(3)]).settle()).state, site.events]).toEqual(['Waiting', [ptp(2)]]);
  });

  test('no further plan is approved past the deadline', async () => {
    const site = await waiting(3);
    await site.admit('a').until(() => site.events.length > 0);
    expect([(await site.settle(5 * 60)).state, site.events]).toEqual(['TimedOut', [ptp(2)]]);
    await site.admit('retry').settle();
    expect(site.events).toEqual([ptp(2), ptp(3)]);
  });

  test('after lost status, a running plan takes a slot, and no other is approved without an admission', async () => {
    const site = await waiting(3);
    await site.admit('a').until(() => site.events.length > 0);
    site.loseStatus();
    await site.step();
    expect(site.upgrade).toMatchObject({ state: 'Upgrading', attempt: { from: OLD, to: OLD } });
    expect([(await site.settle()).state, site.events]).toEqual(['Waiting', [ptp(2)]]);
  });
});

test('the result is the same with a crash after every write', async () => {
  const site = await journey();
  site.crashes = () => true;
  expect(await endOf(site)).toEqual(END);
});
