import { expect, test } from '@jest/globals';
import { clusterLifecycleKind } from '../../../engines/lifecycle/index.ts';
import { LIFECYCLE_ARGS, useLifecycle } from '../../support/lifecycle-suite.ts';
import { eventually } from '../../support/suite.ts';

const fleet = useLifecycle('standby');
const { suite } = fleet;

test('a standby has the caches that its fleet needs once it is ready, and takes over without listing again', async () => {
  const cluster = await fleet.build('till', 'aws');
  await suite.waitCondition(clusterLifecycleKind, cluster, { type: 'Healthy', status: 'True' });
  const leader = suite.operator;
  const standby = await suite.startOperator({ args: [...LIFECYCLE_ARGS, '--log-level=debug'] });
  const listed = () => standby.logs().flatMap(({ message, resource }) => (message === 'Watching' ? [resource] : []));
  const before = listed();
  expect(before).toEqual(expect.arrayContaining(['clusterdeployments.hive.openshift.io', 'secrets']));
  expect(await standby.writes()).toEqual([]);

  await fleet.revisit(cluster);
  await leader.stop();
  await fleet.revisit(cluster);
  expect(listed().filter((resource) => before.includes(resource))).toEqual(before);
  await eventually(async () =>
    expect((await standby.writes()).map(({ resource }) => resource)).toEqual(['clusterlifecycles/status']),
  );
});
