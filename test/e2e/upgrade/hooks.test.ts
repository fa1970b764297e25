import path from 'node:path';
import { expect, test } from '@jest/globals';
import { fleetRolloutKind } from '../../../crds/fleet-rollout/kind.ts';
import { clusterLifecycleKind, lifecycleProfileKind } from '../../../engines/lifecycle/index.ts';
import { fleetwright } from '../../sandbox/command.ts';
import { hostedClusters } from '../../sandbox/stand-ins/engines/support/resources.ts';
import { Kubelet, logLine } from '../../sandbox/stand-ins/kubelet.ts';
import { graphOf } from '../../sandbox/stand-ins/managed-clusters/index.ts';
import { hook, hookPods, variablesOf } from '../../support/hook-pods.ts';
import { declaration, profile } from '../../support/lifecycle-fixtures.ts';
import { ring, rolloutOf } from '../../support/rollout-fixtures.ts';
import { eventually } from '../../support/suite.ts';
import { useUpgrades } from '../../support/upgrade-suite.ts';
import { unpack } from '../../unit/logs/archives.ts';

const [OLD, MIDDLE, NEW] = ['4.20.8', '4.20.9', '4.20.10'];
const fleet = useUpgrades('hook', {
  graph: graphOf([OLD, MIDDLE], [MIDDLE, NEW]),
  args: ['--controllers=cluster-lifecycle,fleet-rollout'],
});
const { suite } = fleet;
const pods = hookPods(suite);

const build = (suffix: string, variant, hooks: object, upgrade: object = {}) =>
  fleet.build(suffix, variant, { channel: 'stable-4.20', upgrade: { enabled: true, hooks, ...upgrade } });
const command = (args: string[], options = {}) => fleetwright(args, { env: suite.hub.env, ...options });
const succeeds = async (...args: string[]) => expect(await command(args)).toMatchObject({ code: 0 });
const runRemedy = (message: string) => succeeds(...message.split('Run: fleetwright ')[1].split(' '));
const loseStatus = (name: string) => fleet.patch(clusterLifecycleKind, name, undefined, { status: null });
const deleteJobs = (name: string) =>
  suite.hub.kubectl(['delete', 'jobs', '-A', `-l=fleetwright.io/upgrade-hook=${name}`]);

test.concurrent('hooks run in order and once, in a restricted namespace, whatever is lost', async () => {
  const smoke = hook('smoke', { adminKubeconfig: true, serviceAccountName: 'tester', command: ['/smoke'] });
  const name = await build('order', 'aws', { before: [hook('ticket'), hook('backup')], after: [smoke] });
  await suite.hub.kubectl(['label', 'namespace', name, 'pod-security.kubernetes.io/enforce=restricted']);
  await suite.hub.kubectl(['create', 'serviceaccount', 'tester', '-n', name]);
  await expect(suite.hub.kubectl(['run', 'plain', '--image=example.invalid/plain', '-n', name])).rejects.toThrow(
    'violates PodSecurity',
  );
  await fleet.clusters.change(name, ({ holds }) => holds.add('controlPlane'));
  await fleet.edit(name, { version: NEW });

  await fleet.reaches(name, 'HookRunning', 'before hook ticket runs');
  const ticket = await pods.end(name, 'before/ticket');
  expect(ticket.spec).toMatchObject({ automountServiceAccountToken: false, volumes: [{ name: 'home' }] });
  await pods.pending(name, 'before/backup');
  await loseStatus(name);
  await fleet.reaches(name, 'HookRunning', 'before hook backup runs');
  expect(await fleet.hops(name)).toEqual([]);
  await pods.end(name, 'before/backup');

  await fleet.shows(name, { state: 'Upgrading' });
  await deleteJobs(name);
  await loseStatus(name);
  await fleet.shows(name, { state: 'Upgrading' });
  await fleet.clusters.change(name, ({ holds }) => holds.clear());
  await pods.pending(name, 'after/smoke');
  await loseStatus(name);
  await fleet.shows(name, { state: 'Upgrading', reason: 'HookRunning' });
  const pod = await pods.end(name, 'after/smoke');
  expect(variablesOf(pod)).toMatchObject({
    FLEETWRIGHT_CLUSTER: name,
    FLEETWRIGHT_FROM_VERSION: OLD,
    FLEETWRIGHT_TO_VERSION: NEW,
    FLEETWRIGHT_ATTEMPT: variablesOf(ticket).FLEETWRIGHT_ATTEMPT,
    KUBECONFIG: '/etc/cluster/kubeconfig',
  });
  expect(pod.spec).toMatchObject({ serviceAccountName: 'tester', automountServiceAccountToken: true });
  expect(pod.spec.volumes[0].secret.secretName).toBe(`${name}-admin-kubeconfig`);

  await fleet.arrives(name, NEW);
  await deleteJobs(name);
  await loseStatus(name);
  await fleet.edit(name, { upgrade: { hooks: { after: [smoke, hook('late')] } } });
  await fleet.arrives(name, NEW);
  await fleet.comesToRest(name);
  expect([await pods.ran(name), await pods.jobs(name)]).toEqual([
    ['before/ticket', 'before/backup', 'after/smoke'],
    [],
  ]);
});

test.concurrent('a failing after hook halts the rollout until it is retried, or skipped', async () => {
  const name = 'hook-halt';
  await fleet.put(fleetRolloutKind, rolloutOf(name, { waves: [ring('canary'), { name: 'rest' }] }));
  const upgrade = { rollout: name, hooks: { before: [hook('backup')], after: [hook('smoke')] } };
  const raise = (version) =>
    fleet.put(lifecycleProfileKind, { ...profile(name, {}), spec: { version, channel: 'stable-4.20', upgrade } });
  await raise(OLD);
  const [canary, second, third] = await Promise.all(
    [
      ['a', 'aws'],
      ['b', 'kubevirt'],
      ['c', 'kubevirt'],
    ].map(([suffix, variant]) => fleet.build(`halt-${suffix}`, variant, { version: null, profiles: [name] })),
  );
  await fleet.patch(clusterLifecycleKind, canary, undefined, { metadata: { labels: { ring: 'canary' } } });
  const rolloutReaches = (reason) => suite.waitCondition(fleetRolloutKind, name, { reason });
  await raise(MIDDLE);

  await pods.end(canary, 'before/backup', 'Failed');
  const held = await fleet.reaches(canary, 'HookFailed', 'before hook backup', 'No upgrade starts');
  await eventually(async () => (await fleet.status(canary)).upgrade!.attempt === undefined);
  await rolloutReaches('VersionUnproven');
  await suite.waitCondition(clusterLifecycleKind, canary, { type: 'Healthy', status: 'True' });
  expect([await fleet.hops(canary), await pods.ran(canary)]).toEqual([[], ['before/backup']]);
  await runRemedy(held);
  await pods.end(canary, 'before/backup');

  await pods.end(canary, 'after/smoke', 'Failed');
  await rolloutReaches('FailureBudgetExceeded');
  await loseStatus(canary);
  await fleet.shows(canary, { state: 'Failing', reason: 'HookFailed', hooks: { runs: [{}, { state: 'Failed' }] } });
  await succeeds('rollout', 'retry', name);
  await fleet.shows(canary, { state: 'Failing', reason: 'HookRunning' });
  await rolloutReaches('FailureBudgetExceeded');
  expect([await pods.jobs(second), (await fleet.status(second)).version]).toEqual([[], OLD]);
  await pods.end(canary, 'after/smoke');
  await fleet.arrives(canary, MIDDLE);

  await pods.end(second, 'before/backup');
  await pods.end(second, 'after/smoke', 'Failed');
  await rolloutReaches('FailureBudgetExceeded');
  expect(await pods.jobs(third)).toEqual([]);
  await succeeds('rollout', 'skip', name, second);
  await pods.end(third, 'before/backup');
  await pods.end(third, 'after/smoke');
  await fleet.arrives(third, MIDDLE);
  await fleet.shows(second, { state: 'Failing' });
  await raise(NEW);
  await fleet.shows(second, { state: 'Waiting', settled: { version: MIDDLE } });
});

test.concurrent('a window that shuts while a before hook runs starts nothing, and the next runs it anew', async () => {
  const name = await build('window', 'kubevirt', { before: [hook('backup'), hook('ticket')] });
  await fleet.edit(name, { version: MIDDLE });
  await pods.pending(name, 'before/backup');
  await fleet.edit(name, { upgrade: { windows: [{ schedule: '0 0 29 2 *', duration: '1m' }] } });
  await fleet.reaches(name, 'WindowClosed');
  await pods.end(name, 'before/backup');
  await eventually(async () => (await fleet.status(name)).upgrade!.attempt === undefined);
  expect(await pods.ran(name)).toEqual(['before/backup']);
  expect((await suite.get(hostedClusters, name))!.spec.release.image).toContain(OLD);

  await fleet.edit(name, { upgrade: { windows: null } });
  await pods.end(name, 'before/backup');
  await pods.end(name, 'before/ticket');
  await fleet.arrives(name, MIDDLE);
  await fleet.destroy(name);
  await eventually(async () => expect(await pods.jobs(name)).toEqual([]));
});

test.concurrent('a hook without a pod fails at its timeout, and one whose Job is deleted fails at once', async () => {
  const name = await build('stuck', 'aws', {
    before: [hook('backup', { serviceAccountName: 'nobody', timeout: '2s' })],
  });
  await fleet.edit(name, { version: MIDDLE });
  await fleet.reaches(name, 'HookFailed', 'had no running pod', 'ServiceAccount');
  const [abandoned] = await pods.jobs(name);

  await fleet.edit(name, { upgrade: { hooks: { before: [hook('backup')] } } });
  await pods.pending(name, 'before/backup');
  expect((await pods.jobs(name)).map(({ metadata }) => metadata.name)).not.toContain(abandoned.metadata.name);
  await deleteJobs(name);
  const message = await fleet.reaches(name, 'HookFailed', 'was deleted');
  await loseStatus(name);
  await fleet.reaches(name, 'HookFailed', 'was deleted');
  expect([await fleet.hops(name), await pods.jobs(name)]).toEqual([[], []]);
  await eventually(async () => expect(await pods.ran(name)).toEqual([]));
  await fleet.runRemedy(message);
  await pods.end(name, 'before/backup');
  await fleet.arrives(name, MIDDLE);
});

test.concurrent("a change of nodes has hooks too, and diagnose has the log of a hosted cluster's hook", async () => {
  const name = await build('nodes', 'kubevirt', { before: [hook('backup')], after: [hook('smoke')] });
  const replacements = async () => (await fleet.engines.infrastructure(name)).rollouts[`${name}-workers`];
  const cores = { install: { nodePools: { workers: { platform: { kubevirt: { compute: { cores: 16 } } } } } } };
  await fleet.edit(name, cores);
  await pods.pending(name, 'before/backup');
  expect(await replacements()).toBe(0);
  await pods.end(name, 'before/backup');
  const pod = await pods.pending(name, 'after/smoke');
  expect(await replacements()).toBe(1);

  const kubelet = suite.teardown.add(await Kubelet.start(suite.hub, suite.name));
  await kubelet.takePod(pod.metadata, { hook: { current: [logLine('checkout answers 503')] } });
  await pods.end(name, 'after/smoke', 'Failed');
  const message = await fleet.reaches(name, 'HookFailed', 'after hook smoke');
  const cwd = await suite.teardown.directory();
  expect(await command(['diagnose', name, '--idle-timeout=5s'], { cwd })).toMatchObject({ code: 0 });
  const files = await unpack(path.join(cwd, `${name}-diagnosis.tar.gz`));
  expect(files[`namespaces/${suite.name}/pods/${pod.metadata.name}/hook/current.log`]).toContain('answers 503');
  expect(JSON.stringify(files)).not.toContain('hook-halt');

  await suite.hub.kubectl(['annotate', 'clc', name, /fleetwright.io\/skip-hook=[-\w]+/.exec(message)![0]]);
  await fleet.arrives(name, OLD);
  await fleet.shows(name, { hooks: { runs: [{ state: 'Succeeded' }, { state: 'Skipped' }] } });
});

test.concurrent('plan names the hooks that an upgrade will run', async () => {
  const name = await build('plan', 'kubevirt', { before: [hook('backup')], after: [hook('smoke')] });
  const { apiVersion, kind, metadata, spec } = (await suite.get(clusterLifecycleKind, name))!;
  const input = JSON.stringify({
    apiVersion,
    kind,
    metadata: { name, labels: metadata.labels },
    spec: { ...spec, version: MIDDLE },
  });
  const { stdout } = await command(['plan', '-f', '-', '--hub-name=test-hub'], { input });
  expect(stdout.replace(/\s+/g, ' ')).toContain('backup (before), smoke (after)');
  expect(await pods.jobs(name)).toEqual([]);
});

test.concurrent.each([
  ['hooks.before[0].image', { before: [{ name: 'backup' }] }],
  ['hooks.after', { after: [hook('smoke'), hook('smoke')] }],
  ['hooks.after[0].timeout', { after: [hook('smoke', { timeout: '10' })] }],
])('the API server and render refuse a wrong %s', async (field, hooks) => {
  const resource = declaration('hook-refused', { install: { engine: 'imported' }, upgrade: { hooks } });
  await expect(suite.hub.client.create(clusterLifecycleKind, resource)).rejects.toThrow(`spec.upgrade.${field}`);
  expect(await command(['render', '-f', '-'], { input: JSON.stringify(resource) })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`spec.upgrade.${field}`),
  });
});
