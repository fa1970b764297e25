import { expect, test } from '@jest/globals';
import { graphOf, payloadOf } from '../../sandbox/stand-ins/managed-clusters/index.ts';
import {
  VERSION,
  clusterVersions,
  machineConfigPools,
  manifestWorks,
} from '../../sandbox/stand-ins/managed-clusters/resources.ts';
import type { Variant } from '../../support/lifecycle-fixtures.ts';
import { eventually } from '../../support/suite.ts';
import { useUpgrades } from '../../support/upgrade-suite.ts';

const ACK = 'ack-4.18-kube-1.32-api-removals-in-4.19';
const fleet = useUpgrades('up', {
  graph: graphOf(
    ['4.18.1', '4.18.9'],
    ['4.18.9', '4.19.5'],
    ['4.19.5', '4.20.8', 'SlowDisks'],
    ['4.20.8', '4.20.9'],
    ['4.20.9', '4.20.10'],
    ['4.20.8', '4.20.20', 'AlwaysBroken'],
  ),
  clusters: { gates: { [ACK]: 'Some APIs are removed in 4.19.' }, pools: { worker: 3, infra: 2 } },
});

async function build(suffix: string, spec: object = {}, variant: Variant = 'aws') {
  const name = await fleet.build(suffix, variant, { upgrade: { enabled: true } }, spec);
  await fleet.clusters.get(name);
  return name;
}
const pool = async (name: string, poolName = 'worker') =>
  (await (await fleet.openShift(name)).api.get(machineConfigPools, { name: poolName }))!;
const request = async (name: string) => (await (await fleet.openShift(name)).clusterVersion()).spec.desiredUpdate;
const asAdmin = (name: string, type, objectName: string, spec: object) =>
  fleet.clusters.change(name, ({ api }) => api.mergePatch(type, { name: objectName }, { spec }));
const SHUT = { windows: [{ schedule: '0 0 29 2 *', duration: '1m' }] };
const EUS = { version: '4.18.9', upgrade: { controlPlaneOnly: true, acknowledge: [ACK] } };

test.concurrent(
  'a Hive cluster takes each hop by digest, held by its gate and its risk, and its workers move once',
  async () => {
    const name = await build('eus', { version: '4.18.1', channel: 'eus-4.20', upgrade: { controlPlaneOnly: true } });
    await fleet.clusters.change(name, ({ exposedTo }) => exposedTo.add('SlowDisks'));
    await fleet.edit(name, { version: '4.20.8' });
    await fleet.reaches(name, 'NotUpgradeable', `add ${ACK} to spec.upgrade.acknowledge`, 'paused MachineConfigPool');
    await fleet.shows(name, { state: 'Upgrading', path: ['4.19.5', '4.20.8'], pausedPools: ['infra', 'worker'] });

    await fleet.edit(name, { upgrade: { acknowledge: [ACK] } });
    await fleet.reaches(name, 'RiskNotAccepted', 'add SlowDisks to', 'https://issues.example.com/SlowDisks');
    expect((await fleet.status(name)).version).toBe('4.19.5');

    await fleet.clusters.change(name, ({ holds }) => holds.add('pools'));
    await fleet.edit(name, { upgrade: { acceptRisks: ['SlowDisks'] } });
    await fleet.reaches(
      name,
      'Upgrading',
      'The control plane runs 4.20.8. Waiting for MachineConfigPool infra, worker',
    );
    await fleet.clusters.change(name, ({ holds }) => holds.clear());
    await fleet.arrives(name, '4.20.8');

    const openShift = await fleet.openShift(name);
    const hops = ['4.18.9', '4.19.5', '4.20.8'];
    expect(openShift.updates).toEqual(hops.map((version) => ({ version, image: payloadOf(version), force: false })));
    expect(openShift.reboots).toEqual({ master: hops, worker: ['4.20.8'], infra: ['4.20.8'] });
    expect((await openShift.clusterVersion()).spec.channel).toBe('eus-4.20');
    expect((await fleet.status(name)).warnings).toBeUndefined();
    await eventually(async () => expect(await fleet.works(name)).toEqual(['fleetwright-access', 'fleetwright-watch']));
    await fleet.comesToRest(name);
  },
);

test.concurrent(
  'a SiteConfig cluster moves its workers at every hop, and its works go when upgrades are turned off',
  async () => {
    const name = await build('metal', {}, 'ibi');
    await fleet.edit(name, { version: '4.20.10' });
    await fleet.arrives(name, '4.20.10');
    expect((await fleet.openShift(name)).reboots.worker).toEqual(['4.20.9', '4.20.10']);
    expect((await fleet.engines.infrastructure(name)).installs).toBe(1);
    expect((await fleet.status(name)).warnings).toBeUndefined();

    await fleet.edit(name, { upgrade: null });
    await eventually(async () => expect(await fleet.works(name)).toEqual([]));
    await eventually(async () => expect((await fleet.status(name)).upgrade).toBeUndefined());
    await fleet.reaches(name, 'Provisioned', 'installed with 4.20.10');
  },
);

test.concurrent(
  'without spec.upgrade, a higher version moves nothing, and stalls until upgrades are turned on or off',
  async () => {
    const name = await fleet.build('off', 'aws');
    await fleet.edit(name, { version: '4.20.9' });
    await fleet.reaches(name, 'UpgradeDisabled', 'runs 4.20.8', 'set spec.upgrade.enabled to true');
    await fleet.edit(name, { upgrade: { enabled: false } });
    await fleet.reaches(name, 'Provisioned', 'installed with 4.20.8');
    expect(await fleet.works(name)).toEqual([]);
  },
);

test.concurrent('a request that the cluster refuses is withdrawn when the version is taken back', async () => {
  const name = await build('back');
  await fleet.clusters.change(name, ({ holds }) => holds.add('accept'));
  await fleet.edit(name, { version: '4.20.9' });
  await eventually(async () => expect(await request(name)).toMatchObject({ version: '4.20.9' }));
  await fleet.edit(name, { version: '4.20.8' });
  await fleet.arrives(name, '4.20.8');
  await fleet.clusters.change(name, ({ holds }) => holds.clear());
  expect([await request(name), await fleet.hops(name)]).toEqual([undefined, []]);
});

test.concurrent('a withdrawal leaves a valid ClusterVersion where oc once forced an upgrade', async () => {
  const name = await build('forced');
  const running = { version: '4.20.8', image: payloadOf('4.20.8') };
  await asAdmin(name, clusterVersions, VERSION.name, { desiredUpdate: { ...running, force: true, architecture: '' } });
  await fleet.clusters.change(name, ({ holds }) => holds.add('accept'));
  await fleet.edit(name, { version: '4.20.9' });
  await eventually(async () => expect(await request(name)).toMatchObject({ version: '4.20.9', force: false }));
  await fleet.edit(name, { upgrade: SHUT });
  await fleet.reaches(name, 'WindowClosed');
  await eventually(async () => expect((await fleet.status(name)).upgrade!.attempt).toBeUndefined());
  expect([await request(name), await fleet.hops(name)]).toEqual([{ ...running, force: false, architecture: '' }, []]);
});

test.concurrent('turning upgrades off between two hops unpauses the pools', async () => {
  const name = await build('abort', EUS);
  await fleet.clusters.change(name, ({ exposedTo }) => exposedTo.add('SlowDisks'));
  await fleet.edit(name, { version: '4.20.8' });
  await fleet.reaches(name, 'RiskNotAccepted');
  expect((await pool(name)).spec.paused).toBe(true);
  await fleet.edit(name, { upgrade: { enabled: false } });
  await fleet.shows(name, { state: 'Held', reason: 'UpgradeDisabled', settled: { version: '4.19.5' } });
  expect((await fleet.openShift(name)).reboots.worker).toEqual(['4.19.5']);
  await eventually(async () => expect(await fleet.works(name)).toEqual([]));
});

test.concurrent('pools are unpaused even if the work that paused them is lost', async () => {
  const name = await build('lost', EUS);
  await fleet.clusters.change(name, ({ exposedTo }) => exposedTo.add('SlowDisks'));
  await fleet.edit(name, { version: '4.20.8' });
  await fleet.reaches(name, 'RiskNotAccepted');
  await fleet.suite.hub.kubectl(['delete', manifestWorks.plural, 'fleetwright-act', '--namespace', name]);
  await fleet.edit(name, { upgrade: { acceptRisks: ['SlowDisks'] } });
  await fleet.arrives(name, '4.20.8');
  expect((await fleet.openShift(name)).reboots.worker).toEqual(['4.20.8']);
});

test.concurrent(
  "a pool that the cluster's admin paused stays paused, and the upgrade is not done until it has moved",
  async () => {
    const name = await build('theirs', { upgrade: { controlPlaneOnly: true } });
    await asAdmin(name, machineConfigPools, 'infra', { paused: true });
    await fleet.edit(name, { version: '4.20.9' });
    await fleet.reaches(name, 'PoolPaused', 'MachineConfigPool infra was paused by someone else');
    expect((await pool(name, 'infra')).spec.paused).toBe(true);
    await asAdmin(name, machineConfigPools, 'infra', { paused: false });
    await fleet.arrives(name, '4.20.9');
  },
);

test.concurrent('an offline or failing cluster is asked for nothing until it has recovered', async () => {
  const name = await build('ill', { upgrade: SHUT });
  await fleet.edit(name, { version: '4.20.9' });
  await fleet.reaches(name, 'WindowClosed');
  await fleet.clusters.change(name, (_openShift, cluster) => (cluster.isOnline = false));
  await fleet.shows(name, { state: 'Offline', reason: 'ClusterOffline' });
  await fleet.edit(name, { upgrade: { windows: null } });
  await fleet.clusters.change(name, (openShift) => (openShift.failure = 'Cluster operator dns is degraded'));
  // Its last report, from before the outage, shows a healthy cluster that offers the hop.
  await fleet.clusters.change(name, (_openShift, cluster) =>
    Object.assign(cluster, { isOnline: true, isAgentIdle: true }),
  );
  await fleet.shows(name, { state: 'Held', reason: 'UpgradePreparing' });
  await fleet.clusters.change(name, (_openShift, cluster) => (cluster.isAgentIdle = false));
  await fleet.reaches(name, 'ClusterFailing', 'Cluster operator dns is degraded');
  expect(await fleet.hops(name)).toEqual([]);
  await fleet.clusters.change(name, (openShift) => (openShift.failure = undefined));
  await fleet.arrives(name, '4.20.9');
});

test.concurrent('past its timeout an upgrade counts as failed, and is still seen to its end', async () => {
  const name = await build('slow', { upgrade: { timeout: '5s' } });
  await fleet.clusters.change(name, ({ holds }) => holds.add('controlPlane'));
  await fleet.edit(name, { version: '4.20.9' });
  await fleet.reaches(name, 'UpgradeTimedOut', 'moving from 4.20.8 to 4.20.9');
  await fleet.shows(name, { state: 'TimedOut', hop: '4.20.9', progress: expect.stringContaining('16% complete') });
  await fleet.clusters.change(name, ({ holds }) => holds.clear());
  await fleet.arrives(name, '4.20.9');
});

test.concurrent('a cluster that someone else moved is reported at its version, and not pulled back', async () => {
  const name = await build('moved');
  await asAdmin(name, clusterVersions, VERSION.name, { desiredUpdate: { version: '4.20.9' } });
  await fleet.reaches(name, 'Provisioned', 'installed with 4.20.9', 'never taken back');
  expect([(await fleet.status(name)).version, await fleet.hops(name)]).toEqual(['4.20.9', ['4.20.9']]);
});

test.concurrent('no upgrade starts while its rollout does not exist', async () => {
  const name = await build('orphan', { upgrade: { enabled: null, rollout: 'up-missing' } });
  await fleet.edit(name, { version: '4.20.9' });
  await fleet.reaches(name, 'RolloutNotFound', 'FleetRollout up-missing');
  expect(await fleet.hops(name)).toEqual([]);
});

test.concurrent('a target with no path says which risks would open one', async () => {
  const name = await build('nopath');
  await fleet.edit(name, { version: '4.20.20' });
  await fleet.reaches(name, 'RiskNotAccepted', 'add AlwaysBroken to spec.upgrade.acceptRisks');
  await fleet.edit(name, { version: '4.20.21' });
  await fleet.reaches(name, 'NoUpgradePath', 'channel stable-4.20');
  await fleet.edit(name, { version: '4.20.20', upgrade: { acceptRisks: ['AlwaysBroken'] } });
  await fleet.arrives(name, '4.20.20');
});

test.concurrent('a bad graph holds an upgrade that has not started, and disturbs none that runs', async () => {
  const name = await build('graph');
  fleet.answers
    .set('gone', 404)
    .set('garbled', '{"nodes": [')
    .set('huge', ' '.repeat(17 * 2 ** 20));
  for (const [channel, cause] of [
    ['gone', '404'],
    ['garbled', 'JSON'],
    ['huge', 'larger than 16 MiB'],
  ]) {
    await fleet.edit(name, { version: '4.20.10', channel });
    await fleet.reaches(name, 'UpdateGraphUnavailable', `channel ${channel}`, cause);
  }
  expect(await fleet.hops(name)).toEqual([]);

  await fleet.clusters.change(name, ({ holds }) => holds.add('controlPlane'));
  await fleet.edit(name, { channel: 'stable-4.20' });
  await fleet.shows(name, { state: 'Upgrading', hop: '4.20.9' });
  await fleet.edit(name, { channel: 'gone' });
  await fleet.reaches(name, 'Upgrading');
  await fleet.clusters.change(name, ({ holds }) => holds.clear());
  await fleet.arrives(name, '4.20.10');
});

test.concurrent('a window in no real zone is refused, naming the field', async () => {
  const inZone = (timeZone: string) =>
    fleet.declare('zone', 'aws', { upgrade: { windows: [{ schedule: '0 22 * * *', duration: '1h', timeZone }] } });
  await expect(inZone('Europe/Atlantis')).rejects.toThrow('spec.upgrade.windows[0].timeZone');
  // The API server takes an offset for a zone.
  const name = await inZone('+02:00');
  await fleet.reaches(name, 'InvalidSpec', 'spec.upgrade.windows[0].timeZone');
});

test.concurrent('a cluster with works can be destroyed', async () => {
  const name = await build('doomed');
  await fleet.destroy(name);
  expect((await fleet.status(name)).upgrade).toBeUndefined();
});
