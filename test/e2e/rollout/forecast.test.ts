import { expect, test } from '@jest/globals';
import { fleetRolloutKind } from '../../../crds/fleet-rollout/kind.ts';
import { clusterLifecycleKind } from '../../../engines/lifecycle/index.ts';
import { fleetwright } from '../../sandbox/command.ts';
import { eventually } from '../../sandbox/eventually.ts';
import { graphOf } from '../../sandbox/stand-ins/managed-clusters/index.ts';
import { ring, rolloutOf } from '../../support/rollout-fixtures.ts';
import { useUpgrades } from '../../support/upgrade-suite.ts';

const [OLD, ODD, NEW] = ['4.20.8', '4.21.5', '4.22.3'];
const GATE = 'ack-4.21-boot-image-opt-out-in-4.22';
const fleet = useUpgrades('fc', {
  graph: graphOf([OLD, ODD], [ODD, NEW, 'SlowDisks']),
  clusters: { gates: { [GATE]: 'Boot images are updated from 4.22 on.' } },
  args: ['--controllers=cluster-lifecycle,fleet-rollout'],
});
const { suite } = fleet;

/** A daily window that opened ten minutes ago. */
function openFor(duration: string) {
  const start = new Date(Date.now() - 600_000);
  return [{ schedule: `${start.getUTCMinutes()} ${start.getUTCHours()} * * *`, duration }];
}

test.concurrent(
  "a canary's upgrade times the rest, shows them a later gate, and lets them fit their window",
  async () => {
    const rollout = rolloutOf('fc-eus', {
      waves: [ring('canary'), { name: 'rest', approval: true }],
      windows: openFor('1h'),
    });
    await suite.apply(rollout);
    const run = async (...args: string[]) => {
      const { code, stdout, stderr } = await fleetwright(['rollout', args[0], 'fc-eus', ...args.slice(1)], {
        env: suite.hub.env,
      });
      expect([code, code && stderr]).toEqual([0, 0]);
      return stdout;
    };
    const member = (name: string, upgrade: object) =>
      fleet.build(name, 'aws', { version: OLD, channel: 'eus-4.22', upgrade: { rollout: 'fc-eus', ...upgrade } });
    const [canary, shop] = await Promise.all([
      member('canary', { acknowledge: [GATE] }),
      member('shop', { controlPlaneOnly: true, finishWithinWindow: true }),
    ]);
    await fleet.patch(clusterLifecycleKind, canary, undefined, { metadata: { labels: { ring: 'canary' } } });

    await fleet.edit(shop, { version: NEW });
    await suite.waitCondition(fleetRolloutKind, 'fc-eus', { type: 'Stalled', reason: 'WindowTooShort' });
    expect(await run('status')).toMatch(
      /needs 4h, at 2h a hop while no past upgrade is known[^]*No finish, because of/,
    );

    await fleet.edit(canary, { version: NEW });
    await fleet.arrives(canary, NEW);
    await suite.waitCondition(fleetRolloutKind, 'fc-eus', { type: 'Stalled', reason: 'AwaitingApproval' });
    const text = await run('plan');
    expect(text).toContain(
      `Hop ${ODD} -> ${NEW}, for 1 member:\n  Risk SlowDisks (https://issues.example.com/SlowDisks)`,
    );
    expect(text).toContain(
      `Gate ${GATE} (a member has met it)\n    Not acknowledged by 1: ${shop}.\n    1 of them would stop on ${ODD} with paused workers.`,
    );
    const { forecast } = JSON.parse(await run('status', '-o', 'json'));
    expect(forecast.assumptions.map(({ reason }) => reason)).toEqual([
      'FleetDurations',
      'Approved',
      'HopsClear',
      'NoFailure',
    ]);
    expect(Date.parse(forecast.finish) - Date.now()).toBeLessThan(5 * 60_000);

    await fleet.edit(shop, { upgrade: { acknowledge: [GATE] } });
    // Until the member has reported on that edit, its wave asks for nothing.
    await eventually(() => run('approve', '--wave=rest'));
    await fleet.arrives(shop, NEW);
    await fleet.comesToRest(shop);
  },
);

test.concurrent(
  'a cluster with no rollout stalls in a window that is too short, and goes once it is longer',
  async () => {
    const upgrade = { enabled: true, finishWithinWindow: true, windows: openFor('2h') };
    const name = await fleet.build('alone', 'aws', { version: OLD, channel: 'eus-4.22', upgrade });
    await fleet.edit(name, { version: ODD });
    await suite.waitCondition(clusterLifecycleKind, name, { type: 'Stalled', reason: 'WindowTooShort' });
    await fleet.edit(name, { upgrade: { windows: openFor('2h5m') } });
    await fleet.reaches(name, 'WindowClosed', 'with that much time opens at');
    expect(await fleet.hops(name)).toEqual([]);
    await fleet.edit(name, { upgrade: { windows: openFor('3h') } });
    await fleet.arrives(name, ODD);
  },
);
