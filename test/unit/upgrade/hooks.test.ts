import { expect, test } from '@jest/globals';
import { RETRY_HOOK, failedHook } from '../../../crds/cluster-lifecycle/upgrade-hooks.ts';
import { mergeLayers } from '../../../engines/json/merge.ts';
import { emptyHub } from '../../../engines/lifecycle/chain/observe.ts';
import { mergeCluster } from '../../../engines/lifecycle/index.ts';
import { DEFAULT_SETTINGS } from '../../../engines/lifecycle/model/settings.ts';
import { KEPT_JOBS } from '../../../engines/upgrade/cluster/hooks/job.ts';
import { HOOK_RECORD } from '../../../engines/upgrade/cluster/hooks/record.ts';
import { upgradeDecider } from '../../../engines/upgrade/cluster/machine.ts';
import type { Method } from '../../../engines/upgrade/cluster/method.ts';
import { declaration } from '../../support/lifecycle-fixtures.ts';

const MINUTE = 60_000;
const [OLD, MIDDLE, NEW] = ['4.20.8', '4.20.9', '4.20.10'];
const hook = (name: string, keys: object = {}) => ({ name, image: 'example.invalid/hook:1', ...keys });
const BOTH = { before: [hook('backup')], after: [hook('smoke')] };

/** An imported cluster whose method repeats the facts that a test gives it, on a hub that has only its root and Jobs. */
function site(hooks: object, upgrade: object = {}, name = 'shop') {
  let uids = 0;
  const world = {
    now: Date.UTC(2026, 0, 1),
    spec: { version: NEW, upgrade: { enabled: true, checks: { enabled: false }, hooks, ...upgrade } },
    annotations: {},
    status: undefined,
    root: { apiVersion: 'v1', kind: 'Root', metadata: { name, uid: 'root', annotations: {} } },
    facts: { running: OLD } as Record<string, unknown>,
    changes: {},
    jobs: [],
    /** Each hook that has been resumed, with the versions that it was told. */
    started: [] as string[],
    /** The phases that have reached the method since the last `settle` began. */
    phases: new Set<string>(),
    jobReads: 0,
    result: undefined,

    /** Takes turns until one changes nothing, and returns the state and the reason. */
    async settle(facts: object = {}) {
      Object.assign(world.facts, facts);
      world.phases.clear();
      for (let turn = 0; turn < 40; turn++) {
        const before = JSON.stringify(world.status);
        const { action, status } = (world.result = await decide());
        if (action) act(action);
        else if (JSON.stringify((world.status = status)) === before)
          return [status.state, status.reason].join(' ').trim();
      }
      throw new Error('The hooks do not come to rest.');
    },
    end(type: 'Complete' | 'Failed' = 'Complete') {
      world.jobs.at(-1).status = { conditions: [{ type, status: 'True' }] };
      world.now += MINUTE;
      return world.settle();
    },
    retry() {
      world.annotations = { [RETRY_HOOK]: failedHook(world.status)!.job };
      return world.settle();
    },
  };

  function decide() {
    const facts = { isRequested: false, isMoving: false, needsCleanup: false, ...world.facts };
    const carryOut = (phase) => (world.phases.add(phase.name), {});
    const settings = { declared: {}, changes: world.changes };
    const method: Method = {
      serves: () => true,
      observe: async () => ({
        location: { running: facts.running },
        assess: () => ({ facts, settings, status: {}, carryOut }),
      }),
    };
    const resource = mergeLayers(declaration(name, { install: { engine: 'imported' } }, world.spec), {
      metadata: { annotations: world.annotations },
      status: { upgrade: world.status },
    });
    const hub = { find: async () => (world.jobReads++, world.jobs) };
    const observed = { ...emptyHub(DEFAULT_SETTINGS), root: world.root, now: world.now };
    const cluster = mergeCluster(resource, () => undefined);
    return upgradeDecider([method], hub, DEFAULT_SETTINGS)(observed, cluster, undefined);
  }

  function act({ do: verb, annotations, targets, writes }) {
    if (verb === 'mark') Object.assign(world.root.metadata.annotations, annotations);
    if (verb === 'remove') world.jobs = world.jobs.filter((job) => !targets.some(({ live }) => live === job));
    for (const { object, live, patch } of writes ?? []) {
      const metadata = { uid: `uid-${uids++}`, creationTimestamp: new Date(world.now).toISOString() };
      if (!live) world.jobs.push(mergeLayers(object, { metadata }));
      else {
        const { env } = Object.assign(live.spec, patch.spec).template.spec.containers[0];
        const values = ['HOOK', 'FROM_VERSION', 'TO_VERSION'].map((key) => env.find((one) => one.name.endsWith(key)));
        world.started.push(values.map(({ value }) => value).join(' '));
      }
    }
  }
  return world;
}

async function moving(hooks: object = BOTH) {
  const cluster = site(hooks);
  await cluster.settle();
  await cluster.end();
  expect(await cluster.settle({ isMoving: true })).toBe('Upgrading Upgrading');
  return cluster;
}
const arrived = (running: string) => ({ running, isMoving: false });

test('a cluster without hooks reads no Job, and neither does one whose hooks are over', async () => {
  const plain = site({});
  await plain.settle();
  expect([plain.phases.has('request'), plain.jobReads, plain.root.metadata.annotations]).toEqual([true, 0, {}]);

  const cluster = await moving();
  await cluster.settle(arrived(NEW));
  expect(await cluster.end()).toBe('Current');
  cluster.jobReads = 0;
  await cluster.settle();
  expect(cluster.jobReads).toBe(0);
});

test('a failed before hook holds the cluster for good, and its retries leave few Jobs', async () => {
  const cluster = site(BOTH);
  await cluster.settle();
  expect(await cluster.end('Failed')).toBe('Held HookFailed');
  cluster.now += 1000 * MINUTE;
  cluster.status = undefined;
  expect(await cluster.settle()).toBe('Held HookFailed');
  expect([cluster.started.length, cluster.result.failure, failedHook(cluster.status)!.when]).toEqual([
    1,
    undefined,
    'before',
  ]);

  for (let retries = 0; retries < 20; retries++) {
    expect(await cluster.retry()).toBe('Requested HookRunning');
    expect(await cluster.end('Failed')).toBe('Held HookFailed');
    expect(cluster.phases).not.toContain('request');
  }
  expect([cluster.started.length, cluster.jobs.length]).toEqual([21, KEPT_JOBS + 1]);
});

test('another version is not held by the failure of the last, and a version that is taken back shows none', async () => {
  const cluster = site(BOTH);
  await cluster.settle();
  await cluster.end('Failed');
  cluster.spec.version = OLD;
  expect([await cluster.settle(), failedHook(cluster.status)]).toEqual(['Current', undefined]);
  cluster.spec.version = MIDDLE;
  expect(await cluster.settle()).toBe('Requested HookRunning');
});

test("a before hook that outlasts the upgrade's timeout fails, and does not start over with each attempt", async () => {
  const cluster = site({ before: [hook('backup', { timeout: '1h' })] }, { timeout: '10m' });
  await cluster.settle();
  cluster.jobs[0].status = { ready: 1 };
  cluster.now += 10 * MINUTE;
  expect(await cluster.settle()).toBe('Held HookFailed');
  expect([cluster.started.length, cluster.status.message]).toEqual([1, expect.stringContaining('had not ended by')]);
});

test.each([
  [30, 1],
  [300, 2],
])(
  'when status is lost and the next attempt comes %i minutes later, the backup has run %i times',
  async (minutes, times) => {
    const cluster = site(BOTH);
    await cluster.settle();
    await cluster.end();
    cluster.status = undefined;
    cluster.now += minutes * MINUTE;
    await cluster.settle();
    expect([cluster.started.length, cluster.phases.has('request')]).toEqual([times, times === 1]);
  },
);

/** Loses the status in the first of two hops, and lets that hop end. */
async function betweenHops() {
  const cluster = await moving();
  cluster.status = undefined;
  cluster.now += MINUTE;
  await cluster.settle();
  await cluster.settle(arrived(MIDDLE));
  return cluster;
}
const unanswered = { do: 'wait', reason: 'UpgradePreparing', message: '' };

test('after status is lost between hops, attempts that are dropped before they begin run no hook again', async () => {
  const cluster = await betweenHops();
  for (const minutes of [1, 1000]) {
    expect(await cluster.settle({ blocker: unanswered })).toBe('Held UpgradePreparing');
    expect(cluster.status.attempt).toBeUndefined();
    cluster.now += minutes * MINUTE;
    await cluster.settle({ blocker: undefined });
    expect(cluster.phases).toContain('request');
  }
  await cluster.settle({ isMoving: true });
  await cluster.settle(arrived(NEW));
  expect(await cluster.end()).toBe('Current');
  expect(cluster.started).toEqual([`before/backup ${OLD} ${NEW}`, `after/smoke ${OLD} ${NEW}`]);
});

test('after status is lost while the nodes follow, the settings of that upgrade run no hook again', async () => {
  const cluster = site(BOTH);
  cluster.changes = { size: 'large' };
  await cluster.settle();
  await cluster.end();
  cluster.status = undefined;
  cluster.now += MINUTE;
  await cluster.settle({ running: NEW, isMoving: true, replacesNodes: true });
  cluster.now += MINUTE;
  await cluster.settle({ isMoving: false, replacesNodes: false });
  expect([cluster.status.attempt.changes, cluster.started]).toEqual([cluster.changes, [`before/backup ${OLD} ${NEW}`]]);
});

test.each([
  ['a later version', (cluster) => (cluster.spec.version = '4.20.11'), '4.20.11'],
  ['another setting', (cluster) => (cluster.changes = { size: 'large' }), NEW],
])('after status is lost between hops, %s waits for hooks of its own', async (_what, edit, to) => {
  const cluster = await betweenHops();
  edit(cluster);
  cluster.now += MINUTE;
  expect([await cluster.settle(), cluster.phases.has('request')]).toEqual(['Requested HookRunning', false]);
  expect(cluster.started.slice(1)).toEqual([`before/backup ${MIDDLE} ${to}`]);
});

test.each([
  ['kept', moving],
  ['lost', betweenHops],
])('an upgrade that is turned off between hops runs its hooks anew, when status was %s', async (_what, begin) => {
  const cluster = await begin();
  await cluster.settle({ isMoving: true });
  cluster.spec.upgrade.enabled = false;
  await cluster.settle(arrived(MIDDLE));
  cluster.spec.upgrade.enabled = true;
  cluster.now += MINUTE;
  expect([await cluster.settle(), cluster.phases.has('request')]).toEqual(['Requested HookRunning', false]);
});

test('before the first hop, an attempt that took the hooks over and is dropped leaves them to run anew', async () => {
  const cluster = site(BOTH);
  await cluster.settle();
  await cluster.end();
  cluster.status = undefined;
  await cluster.settle();
  await cluster.settle({ blocker: unanswered });
  cluster.now += MINUTE;
  expect([await cluster.settle({ blocker: undefined }), cluster.started.length]).toEqual(['Requested HookRunning', 2]);
});

test('a cluster that arrived while status was lost is not current before its after hook', async () => {
  const cluster = await moving();
  cluster.status = undefined;
  expect(await cluster.settle(arrived(NEW))).toBe('Upgrading HookRunning');
  expect(await cluster.end()).toBe('Current');
  expect(cluster.started).toEqual([`before/backup ${OLD} ${NEW}`, `after/smoke ${OLD} ${NEW}`]);
});

test('after hooks wait for the method, and are told where an upgrade that was cut short has ended', async () => {
  const cluster = await moving();
  cluster.spec.version = MIDDLE;
  await cluster.settle({ ...arrived(MIDDLE), needsCleanup: true });
  expect(cluster.started).toHaveLength(1);
  await cluster.settle({ needsCleanup: false });
  expect(cluster.started[1]).toBe(`after/smoke ${OLD} ${MIDDLE}`);
});

test('a change of settings that moves nothing still has its hooks, and can fail', async () => {
  const cluster = site(BOTH);
  cluster.spec.version = OLD;
  cluster.changes = { size: 'large' };
  await cluster.settle();
  expect(cluster.phases).not.toContain('verify');
  await cluster.end();
  expect([cluster.phases.has('verify'), cluster.started.length]).toEqual([true, 1]);
  cluster.changes = {};
  await cluster.settle();
  expect(await cluster.end('Failed')).toBe('Failing HookFailed');
});

test('a failed after hook outlasts a newer version and the deadline, and its remedy still works', async () => {
  const cluster = await moving();
  await cluster.settle(arrived(NEW));
  await cluster.end('Failed');
  cluster.spec.version = '4.20.11';
  cluster.now += 1000 * MINUTE;
  expect(await cluster.settle()).toBe('TimedOut UpgradeTimedOut');
  expect(cluster.status.message).toContain(`${RETRY_HOOK}=${failedHook(cluster.status)!.job}`);
  await cluster.retry();
  await cluster.end();
  expect(cluster.started.slice(2)).toEqual([`after/smoke ${OLD} ${NEW}`, `before/backup ${NEW} 4.20.11`]);
});

test('the failure of an after hook goes with a rollback, and the next attempt runs every hook', async () => {
  const cluster = await moving();
  await cluster.settle(arrived(NEW));
  await cluster.end('Failed');
  expect(failedHook(cluster.status)!.when).toBe('after');
  const blocker = { do: 'stall', reason: 'RolledBack', message: '' };
  expect(await cluster.settle({ running: OLD, isUndone: true, blocker })).toBe('Held RolledBack');
  expect([cluster.status.attempt, failedHook(cluster.status)]).toEqual([undefined, undefined]);
  cluster.status = undefined;
  await cluster.settle({ isUndone: false, blocker: undefined });
  expect(cluster.started.slice(2)).toEqual([`before/backup ${OLD} ${NEW}`]);
});

test('hooks that are declared in mid-upgrade run after it only', async () => {
  const cluster = site({});
  await cluster.settle();
  await cluster.settle({ isMoving: true });
  cluster.spec.upgrade.hooks = BOTH;
  await cluster.settle(arrived(MIDDLE));
  expect(cluster.phases).toContain('request');
  await cluster.settle(arrived(NEW));
  expect(cluster.started).toEqual([`after/smoke ${OLD} ${NEW}`]);
});

test('an after hook that could never run holds the upgrade before it starts', async () => {
  const cluster = site({ after: [hook('smoke'), hook('admin', { adminKubeconfig: true })] });
  expect(await cluster.settle()).toBe('Held HookNotRunnable');
  expect(cluster.result.warnings).toEqual([expect.stringContaining('spec.upgrade.hooks.after[1].adminKubeconfig')]);
});

test.each([
  ['is cut off', (text) => text.slice(1)],
  ['has a run that is none', (text) => text.replace('"runs":[', '"runs":[null,')],
  ['has other text for a version', (text) => text.replace(OLD, 'not a version')],
])('a record that %s lets nothing start, and the hooks run anew', async (_what, damage) => {
  const cluster = site(BOTH);
  await cluster.settle();
  await cluster.end();
  const { annotations } = cluster.root.metadata;
  annotations[HOOK_RECORD] = damage(annotations[HOOK_RECORD]);
  cluster.jobs = [];
  expect([await cluster.settle(), cluster.phases.has('request')]).toEqual(['Requested HookRunning', false]);
  expect(cluster.started[1]).toBe(`before/backup ${OLD} ${NEW}`);
});

test('the longest names give Jobs of their own, with names that fit a label', async () => {
  const cluster = site({ before: ['x', 'y'].map((last) => hook(`${'a-'.repeat(31)}${last}`)) }, {}, 'c'.repeat(30));
  await cluster.settle();
  await cluster.end();
  const names = cluster.jobs.map(({ metadata }) => metadata.name);
  expect([new Set(names).size, names.every((name) => /^[-a-z0-9]{1,63}$/.test(name))]).toEqual([2, true]);
});
