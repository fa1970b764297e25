import { expect, test } from '@jest/globals';
import { configMapType, secretType } from '../../../crds/base/core-types.ts';
import { clusterLifecycleKind } from '../../../engines/lifecycle/index.ts';
import { manifestWorks, typeOf } from '../../sandbox/stand-ins/managed-clusters/resources.ts';
import { NEW, NEWER, NO_IMPORT, OLD, seedOf, useSites } from '../../support/image-based-suite.ts';
import { secret } from '../../support/lifecycle-fixtures.ts';
import { eventually } from '../../support/suite.ts';

const sites = useSites('ibu');
const { suite } = sites;
const PREP = `prep ${NEW}`;
const SHUT = { windows: [{ schedule: '0 0 29 2 *', duration: '1m' }] };
const PULLED = { reason: 'WindowClosed', precache: { state: 'Pulled' } };
const STANDING_WORKS = ['fleetwright-access', 'fleetwright-image', 'fleetwright-watch'];

const roleOf = async (name: string) =>
  JSON.stringify((await suite.get(manifestWorks, 'fleetwright-access', name))!.spec);
const configMap = async (name: string, text: string) => {
  await sites.make(configMapType, name, 'ibu', { data: { 'objects.yaml': text } });
  return { namespace: 'ibu', name };
};

test.concurrent('a site skips a minor, is offline meanwhile, and keeps its old system for the window', async () => {
  await sites.put(
    secretType,
    secret('ibu', 'seed-login', { '.dockerconfigjson': '{"auths":{"r":{"auth":"c2VjcmV0"}}}' }),
  );
  const extra = await configMap('extra', '{apiVersion: v1, kind: ConfigMap, metadata: {namespace: a, name: extra}}');
  const imageBased = { pullSecret: { namespace: 'ibu', name: 'seed-login' }, extraManifests: [extra] };
  const name = await sites.site('whole', { imageBased });
  await sites.holdAt(name, 'pull', 'reboot');
  await sites.edit(name, { version: NEW, channel: 'fast-4.20' });
  await sites.reaches(name, 'Precaching', 'Precache job in progress');
  expect(await sites.annotations(name)).not.toHaveProperty([NO_IMPORT]);

  await sites.holdAt(name, 'reboot', 'stabilize');
  await sites.reaches(name, 'Upgrading', 'offline until its klusterlet is restored');
  await suite.waitCondition(clusterLifecycleKind, name, { type: 'Healthy', reason: 'Unreachable' });
  await sites.shows(name, { state: 'Upgrading', hop: NEW, imageBased: { stage: 'Upgrade' } });
  expect(await sites.annotations(name)).toHaveProperty([NO_IMPORT]);
  await sites.holdAt(name, 'stabilize');
  await sites.reaches(name, 'Upgrading', 'Waiting for system to fully stabilize');
  expect((await sites.status(name)).version).toBe(OLD);

  await sites.holdAt(name);
  await sites.arrives(name, NEW);
  const { imageBased: status } = await sites.shows(name, { imageBased: { stage: 'Upgrade' } });
  expect(Date.parse(status!.rollbackUntil!) - Date.now()).toBeGreaterThan(23.9 * 3_600_000);
  expect(await sites.annotations(name)).not.toHaveProperty([NO_IMPORT]);
  const { api } = await sites.openShift(name);
  expect(await api.get(typeOf('v1', 'ConfigMap', true), { namespace: 'a', name: 'extra' })).toBeDefined();
  await eventually(async () => (await (await sites.openShift(name)).clusterVersion()).spec.channel === 'fast-4.20');
  await eventually(async () => expect((await sites.works(name)).sort()).toEqual(STANDING_WORKS));

  await sites.edit(name, { version: NEWER });
  await sites.reaches(name, 'RollbackWindowOpen');
  expect(await sites.events(name)).toEqual([PREP, 'pivot']);
  await sites.endWindow(name);
  await sites.goesThrough(name, PREP, 'pivot', 'finalize', `prep ${NEWER}`, 'pivot', 'finalize');
  await sites.shows(name, { state: 'Current', imageBased: { stage: 'Idle' } });
  expect(await sites.hops(name)).toEqual([]);
});

test.concurrent('what cannot work is refused before anything starts', async () => {
  const lacking = await configMap(
    'lacking',
    '{kind: Backup, metadata: {name: acm}, spec: {includedNamespaces: [open-cluster-management-agent]}}',
  );
  const cases: [string, object, object | null, string][] = [
    ['nodes', {}, null, 'the cluster has 6'],
    ['agent', {}, { withoutAgent: true }, 'Install the Lifecycle Agent'],
    ['seed', { imageBased: { seeds: { [NEW]: null } } }, {}, `seeds has no image for ${NEW}`],
    ['oadp', {}, { withoutOadp: true }, 'Install OADP'],
    ['restore', { imageBased: { backups: [lacking] } }, {}, 'no Restore names Backup acm'],
    ['typo', { imageBased: { backups: [{ namespace: 'ibu', name: 'typo' }] } }, {}, 'backups[0], does not exist'],
  ];
  await Promise.all(
    cases.map(async ([suffix, upgrade, site, cause]) => {
      const name = await sites.site(`no-${suffix}`, upgrade, site);
      await sites.edit(name, { version: NEW });
      await sites.reaches(name, 'ImageUpgradeRefused', cause);
      expect((await sites.writes(name)).join()).not.toContain('request');
      expect(await sites.hops(name)).toEqual([]);
    }),
  );
});

test.concurrent("the Lifecycle Agent's own rollback holds the release under either method, until a retry", async () => {
  const name = await sites.site('own');
  await sites.agent(name, ({ failures }) => failures.add('restore'));
  await sites.edit(name, { version: NEW });
  await sites.goesThrough(name, PREP, 'pivot', 'rollback', 'abort');
  await sites.reaches(name, 'RolledBack', 'Rollback due to restore failure');
  await sites.shows(name, { state: 'Held', imageBased: { stage: 'Idle' } });
  await sites.shows(name, { recent: [{ to: NEW, outcome: 'RolledBack' }] });
  expect(await sites.annotations(name)).not.toHaveProperty([NO_IMPORT]);

  await sites.edit(name, { upgrade: { method: 'Standard' } });
  await eventually(async () => !(await roleOf(name)).includes('imagebasedupgrades'));
  await sites.loseStatus(name);
  const message = await sites.reaches(name, 'RolledBack');
  expect(await sites.hops(name)).toEqual([]);
  await sites.runRemedy(message);
  await sites.arrives(name, NEW);
  expect(await sites.hops(name)).toEqual([NEW]);
});

test.concurrent('a failed Prep or backup shows at once, with its cause', async () => {
  const name = await sites.site('fails', { imageBased: { seeds: { [NEW]: seedOf(NEWER) } } });
  await sites.edit(name, { version: NEW });
  await sites.reaches(name, 'PrecacheFailed', 'stateroot setup job failed');
  await sites.goesThrough(name, PREP, 'abort');

  await sites.agent(name, ({ failures }) => failures.add('backup'));
  await sites.edit(name, { upgrade: { imageBased: { seeds: { [NEW]: seedOf(NEW) } } } });
  await sites.reaches(name, 'ImageUpgradeFailed', 'Failed backup CRs');
  await sites.shows(name, { recent: [{ outcome: 'Failed', reason: 'ImageUpgradeFailed' }] });
  await sites.goesThrough(name, PREP, 'abort', PREP, 'abort');
});

/** A site that has been asked to reboot, and waits until it is healthy. */
async function awaitingHealth(suffix: string) {
  const name = await sites.site(suffix, SHUT);
  await sites.edit(name, { version: NEW });
  await sites.shows(name, PULLED);
  await sites.holdAt(name, 'health');
  await sites.edit(name, { upgrade: { windows: null } });
  await sites.reaches(name, 'Upgrading', 'Waiting for system to stabilize');
  return name;
}

async function upgradesInNextWindow(name: string) {
  await sites.shows(name, PULLED);
  await sites.edit(name, { upgrade: { windows: null } });
  await sites.goesThrough(name, PREP, 'abort', PREP, 'pivot');
}

test.concurrent('a reboot that waits for health is withdrawn when the window shuts', async () => {
  const name = await awaitingHealth('late');
  await sites.edit(name, { upgrade: SHUT });
  await sites.goesThrough(name, PREP, 'abort');
  await sites.shows(name, { recent: [{ outcome: 'Withdrawn', reason: 'WindowClosed' }] });
  await sites.holdAt(name);
  await upgradesInNextWindow(name);
});

test.concurrent('so is one whose resource is suspended', async () => {
  const name = await awaitingHealth('suspended');
  await sites.edit(name, { suspend: true });
  await sites.goesThrough(name, PREP, 'abort');
  await eventually(async () => !(NO_IMPORT in (await sites.annotations(name))));
  await sites.holdAt(name);
  await sites.edit(name, { suspend: false, upgrade: SHUT });
  await upgradesInNextWindow(name);
});

test.concurrent('and one whose resource is deleted', async () => {
  const name = await awaitingHealth('deleted');
  await suite.hub.kubectl(['delete', 'clusterlifecycle', name]);
  await sites.holdAt(name);
  expect(await sites.events(name)).toEqual([PREP, 'abort']);
  expect(await sites.annotations(name)).not.toHaveProperty([NO_IMPORT]);
});

test.concurrent('an upgrade that has begun keeps its method, and the role shrinks afterwards', async () => {
  const name = await sites.site('switch');
  await sites.holdAt(name, 'reboot');
  await sites.edit(name, { version: NEW });
  await sites.shows(name, { state: 'Upgrading' });
  await sites.edit(name, { upgrade: { method: 'Standard' } });
  await sites.holdAt(name);
  await sites.arrives(name, NEW);
  expect(await roleOf(name)).toContain('imagebasedupgrades');
  await sites.endWindow(name);
  await sites.goesThrough(name, PREP, 'pivot', 'finalize');
  await eventually(async () => !(await roleOf(name)).includes('imagebasedupgrades'));
  await eventually(async () => expect(Object.keys(await sites.annotations(name)).join()).not.toContain('image'));

  await sites.clusters.change(name, ({ holds }) => holds.add('controlPlane'));
  await sites.edit(name, { version: NEWER });
  await sites.shows(name, { state: 'Upgrading' });
  await sites.edit(name, { upgrade: { method: 'ImageBased' } });
  await sites.revisit(name);
  await sites.clusters.change(name, ({ holds }) => holds.clear());
  await sites.arrives(name, NEWER);
  expect(await sites.hops(name)).toEqual([NEWER]);
  expect(await sites.events(name)).toEqual([PREP, 'pivot', 'finalize']);
});
