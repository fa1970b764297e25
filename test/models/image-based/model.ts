import { ROLLBACK } from '../../../crds/cluster-lifecycle/upgrade-image-based.ts';
import { RETRY } from '../../../crds/fleet-rollout/kind.ts';
import { mergeLayers } from '../../../engines/json/merge.ts';
import { clusterLifecycleKind } from '../../../engines/lifecycle/index.ts';
import { conditionOf } from '../../sandbox/stand-ins/engines/support/conditions.ts';
import { managedClusters, objectOf } from '../../sandbox/stand-ins/engines/support/resources.ts';
import { setOperator } from '../../sandbox/stand-ins/managed-clusters/cluster-operators.ts';
import { LifecycleAgent } from '../../sandbox/stand-ins/managed-clusters/lifecycle-agent.ts';
import { machineConfigPools, manifestWorks } from '../../sandbox/stand-ins/managed-clusters/resources.ts';
import { seeded } from '../../support/seeded.ts';
import { HOUR, MINUTE } from '../rollout/model-calendar.ts';
import { Violation, hold } from '../rollout/model-judge.ts';
import { Store } from '../rollout/model-store.ts';
import { served } from '../rollout/model-whole-site.ts';
import { Node } from './model-node.ts';

/** One site's image-based upgrades, by the real decision code, against the sandbox's Lifecycle Agent. */

const [OLD, NEW, NEWER] = ['4.19.1', '4.20.1', '4.20.2'];
const NAME = 'mast';
const TURNS = 70;
const MAX_ROUNDS = 60;
const ROLLBACK_WINDOW_MS = 30 * HOUR;
const NO_IMPORT = 'import.open-cluster-management.io/disable-auto-import';
const HOLDS = ['health', 'pull', 'reboot', 'agentStart', 'stabilize'] as const;
const FAILURES = ['pull', 'backup', 'restore'] as const;

interface Scenario {
  /** What is wrong with NEW in every run. */
  fault?: World['fault'];
  /** People change the upgrade's method far more often. */
  switchesMethod?: boolean;
}

class World {
  readonly store = new Store();
  readonly profile = { spec: {} };
  readonly node = new Node(this, NAME, OLD);
  now = Date.parse('2027-06-07T00:30:00Z');
  private readonly random: () => number;
  private readonly seen: Set<string>;
  /** What is wrong with NEW. */
  readonly fault: 'none' | 'hook' | 'check';
  /** A run has restores of the hub or an admin on the cluster. With both, nothing might remember a rollback. */
  private readonly hasRestores: boolean;
  private readonly methodSwitches: number;
  private backup: object[] | undefined;
  private wasRestored = false;

  /** The judge's own memory. */
  private judged = 0;
  private hops = new Map<object, number>();
  private readonly rollbacks = new Map<string, number>();
  private readonly retries = new Map<string, Set<string>>();
  private pivotedTo = '';
  private upgradedAt: number | undefined;
  /** The window is shut, and the hub and the cluster have since had time to talk. */
  private isShutForGood = false;
  private mustRollBack = false;

  constructor(seed: number, seen: Set<string>, { fault, switchesMethod }: Scenario) {
    [this.random, this.seen] = [seeded(seed), seen];
    this.fault = this.pick(fault ? [fault] : ['none', 'none', 'hook', 'check']);
    this.methodSwitches = switchesMethod ? 6 : 1;
    this.hasRestores = seed % 4 === 0;
  }

  resourceOf() {
    return this.store.get(clusterLifecycleKind, { name: NAME });
  }

  failsHook(version: string) {
    return this.fault === 'hook' && version === NEW;
  }

  async play() {
    const { node } = this;
    const spoilSeed = async (seed) => {
      if (this.fault === 'check' && (await seed.version()) === NEW)
        await setOperator(seed, 'ingress', { type: 'Degraded', message: 'No router is ready.' });
    };
    node.agent = await LifecycleAgent.install(OLD, { graph: served, spoilSeed });
    node.agent.now = () => this.now;
    const seeds = Object.fromEntries([NEW, NEWER].map((version) => [version, `seeds.invalid/mast:${version}`]));
    const upgrade = {
      enabled: true,
      method: 'ImageBased',
      controlPlaneOnly: true,
      imageBased: { seeds, rollbackWindow: '30h' },
      // The checks take most of a run's time, so they are on only where they have something to find.
      checks: { enabled: this.fault === 'check' },
      hooks: { after: [{ name: 'smoke', image: 'tests.invalid/smoke' }] },
      windows: [{ schedule: '0 1 * * *', duration: '4h', timeZone: 'UTC' }],
    };
    const spec = { version: NEW, channel: 'stable-4.20', install: { engine: 'imported' }, upgrade };
    this.store.put(objectOf(clusterLifecycleKind, { name: NAME }, { spec }));
    await this.talk();
    for (let turn = 0; turn < TURNS; turn++) await this.takeTurn();
    await this.finish();
  }

  private pick<T>(items: readonly T[]): T {
    return items[Math.floor(this.random() * items.length)];
  }

  private toggle<T>(set: Set<T>, item: T) {
    if (set.size > 0) set.clear();
    else set.add(item);
  }

  private edit(layer: object) {
    this.store.put(mergeLayers(this.resourceOf(), layer));
  }

  private get isWindowOpen() {
    const hour = new Date(this.now).getUTCHours();
    return hour >= 1 && hour < 5;
  }

  private wait(ms: number) {
    this.now += ms;
    if (this.isWindowOpen) this.isShutForGood = false;
  }

  /** Goes to just after the window next opens or shuts. */
  private waitForWindow() {
    const { isWindowOpen } = this;
    while (this.isWindowOpen === isWindowOpen) this.wait(30 * MINUTE);
  }

  private async takeTurn() {
    const { node, store, random } = this;
    const operate = () =>
      this.pick([
        () => this.reconcile(() => random() < 0.15),
        () => this.reconcile(() => false),
        () => node.communicate(() => random() < 0.7),
        () => store.ofMembers.deliver(random),
        () => store.ofMembers.deliver(),
        () => node.register(),
        () => this.advance(),
      ])();
    const roll = random();
    if (roll < 0.3) await this.disturb();
    else if (roll < 0.55) await this.talk();
    else if (roll < 0.75) for (let steps = 1 + random() * 6; steps > 1; steps--) await this.advance();
    for (let steps = random() * 6; steps > 1; steps--) await operate();
    this.wait(1000);
  }

  private async disturb() {
    const { node } = this;
    const { upgrade } = this.resourceOf().status ?? {};
    const flip = (spec: object, back: object, isSo: boolean) => this.edit({ spec: isSo ? back : spec });
    const { spec } = this.resourceOf();
    const switchMethod = () => this.edit({ spec: { upgrade: { method: this.pick(['Standard', 'ImageBased']) } } });
    const repair = () => {
      node.hasLink = true;
      node.agent.holds.clear();
      this.edit({ spec: { suspend: false, upgrade: { enabled: true, method: 'ImageBased' } } });
    };
    await this.pick([
      ...Array(5).fill(() => this.waitForWindow()),
      ...Array(3).fill(repair),
      ...Array(3).fill(() => this.toggle(node.agent.holds, this.pick(HOLDS))),
      () => this.toggle(node.agent.failures, this.pick(FAILURES)),
      () => (node.hasLink = !node.hasLink),
      ...Array(2).fill(() => this.store.put({ ...this.resourceOf(), status: undefined })),
      () => this.edit({ spec: { version: this.pick([OLD, NEW, NEW, NEWER]) } }),
      () => flip({ suspend: true }, { suspend: false }, spec.suspend),
      () => flip({ upgrade: { enabled: false } }, { upgrade: { enabled: true } }, !spec.upgrade.enabled),
      ...Array(this.methodSwitches).fill(switchMethod),
      () => upgrade?.failed && this.retry(upgrade.failed),
      () => upgrade?.imageBased?.id && this.edit({ metadata: { annotations: { [ROLLBACK]: upgrade.imageBased.id } } }),
      ...Array(2).fill(() => (this.hasRestores ? this.backUpOrRestore() : this.actAsAdmin())),
    ])();
  }

  private retry({ version, at }) {
    this.retries.set(version, (this.retries.get(version) ?? new Set<string>()).add(at));
    this.edit({ metadata: { annotations: { [RETRY]: at } } });
  }

  /** An admin aborts, or rolls back, but never finalizes an upgrade. */
  private async actAsAdmin() {
    const { agent } = this.node;
    const stage = (await agent.object())?.status?.validNextStages?.findLast((one) => /Idle|Rollback/.test(one));
    if (stage && (await agent.isConnected()) && this.random() < 0.5) await agent.setStage(stage);
    this.node.touch();
  }

  private backUpOrRestore() {
    const { store, backup } = this;
    this.backup = backup ? undefined : [...store.objects.values()];
    if (!backup) return;
    for (const object of [...store.objects.values()]) store.erase(object);
    for (const object of backup) {
      const { uid, generation } = object.metadata;
      Object.assign(store.put(object).metadata, { uid, generation });
    }
    store.ofMembers.deliver();
    [this.wasRestored, this.isShutForGood, this.mustRollBack] = [true, false, false];
    this.node.touch();
  }

  private async reconcile(crashes: () => boolean) {
    const { store } = this;
    const cached = store.ofMembers.get(clusterLifecycleKind, { name: NAME });
    const { status } = cached ? await this.node.reconcile(cached, crashes) : {};
    const current = this.resourceOf();
    if (!status || JSON.stringify(current.status) !== JSON.stringify(cached.status) || crashes()) return;
    store.putStatus(current, JSON.parse(JSON.stringify(status)), store.ofMembers);
    if (status.upgrade?.reason) this.seen.add(status.upgrade.reason);
  }

  /** The hub and the cluster exchange all that they have to say, while the cluster itself stands still. */
  private async talk() {
    const { node, store } = this;
    for (let [round, before] = [0, -1]; before !== store.version; round++) {
      hold(round < MAX_ROUNDS, 'the hub comes to rest');
      before = store.version;
      await node.register();
      await node.communicate();
      await node.runHooks();
      store.ofMembers.deliver();
      await this.reconcile(() => false);
    }
    if (!node.isOnline) return;
    const { spec, status } = this.resourceOf();
    this.isShutForGood = !this.isWindowOpen;
    const hasFailed = this.fault === 'check' || status?.upgrade?.hooks?.runs.some(({ state }) => state === 'Failed');
    const isInWindow = this.upgradedAt !== undefined && this.now < this.upgradedAt + ROLLBACK_WINDOW_MS;
    const isFollowed = !spec.suspend && spec.upgrade.enabled && status?.upgrade?.imageBased?.stage !== 'Idle';
    this.mustRollBack ||= hasFailed && node.running === NEW && isInWindow && isFollowed;
  }

  private async advance() {
    const { agent } = this.node;
    const hasChanged = await this.node.advance();
    const { openShift } = agent;
    for (const event of agent.events.slice(this.judged)) this.judge(event, await openShift.version());
    this.judged = agent.events.length;
    if (conditionOf(await agent.object(), 'UpgradeCompleted')?.status === 'True') this.upgradedAt ??= this.now;
    for (const { version } of openShift.updates.slice(this.hops.get(openShift) ?? 0)) {
      this.seen.add('a standard hop');
      if (version === this.resourceOf().spec.version && !this.wasRestored) this.judgeRepeat(version);
    }
    this.hops.set(openShift, openShift.updates.length);
    return hasChanged;
  }

  private judgeRepeat(version: string) {
    hold(
      (this.rollbacks.get(version) ?? 0) <= (this.retries.get(version)?.size ?? 0),
      'no loop of upgrade and rollback',
    );
  }

  /** `version` is that of the system which is booted after the event. */
  private judge(event: string, version: string) {
    this.seen.add(event.split(' ')[0]);
    if (event === 'pivot') {
      hold(!this.isShutForGood, 'no reboot outside a window');
      this.judgeRepeat(version);
      [this.pivotedTo, this.upgradedAt, this.mustRollBack] = [version, undefined, false];
    } else if (event === 'rollback') {
      this.rollbacks.set(this.pivotedTo, (this.rollbacks.get(this.pivotedTo) ?? 0) + 1);
      [this.upgradedAt, this.mustRollBack] = [undefined, false];
    } else if (event === 'finalize' && this.upgradedAt !== undefined) {
      this.seen.add('the end of a window');
      hold(this.now >= this.upgradedAt + ROLLBACK_WINDOW_MS, 'no finalize before the window ends');
      hold(!this.mustRollBack, 'a failed release is rolled back');
      this.upgradedAt = undefined;
    }
  }

  /** With every trouble over, the site reaches its version or is held for a failure, and nothing of ours is left. */
  private async finish() {
    const { node, store } = this;
    node.hasLink = true;
    node.agent.holds.clear();
    node.agent.failures.clear();
    this.edit({ spec: { suspend: false, upgrade: { enabled: true } } });
    const isOver = async () => {
      const { state, failed, imageBased } = this.resourceOf().status?.upgrade ?? {};
      const isIdle = (imageBased?.stage ?? 'Idle') === 'Idle' && !imageBased?.id;
      // A fault that shows only after the window, or that a standard upgrade brought, stays for a person to mend.
      const isLeftOnFault = this.fault !== 'none' && node.running === NEW;
      return isIdle && (state === 'Current' || failed || isLeftOnFault);
    };
    for (let round = 0; round === 0 || !(await isOver()); round++) {
      hold(round < 14, 'every upgrade ends');
      if (round > 0) this.waitForWindow();
      do await this.talk();
      while (await this.advance());
    }
    const { annotations } = store.get(managedClusters, { name: NAME }).metadata;
    hold(!(NO_IMPORT in annotations), 'no import annotation is left behind');
    hold((await node.agent.object())?.spec.stage === 'Idle', 'the Lifecycle Agent ends idle');
    hold(
      !store.all(manifestWorks).some(({ metadata }) => metadata.name.endsWith('request')),
      'no request is left behind',
    );
    const workers = await node.agent.openShift.api.get(machineConfigPools, { name: 'worker' });
    hold(!workers?.spec.paused, 'no pause is left behind');
  }
}

export async function explore(runs: number, first = 1, scenario: Scenario = {}) {
  const seen = new Set<string>();
  for (let seed = first; seed < first + runs; seed++) {
    try {
      await new World(seed, seen, scenario).play();
    } catch (error) {
      if (!(error instanceof Violation)) throw new Error(`Seed ${seed} failed`, { cause: error });
      return { seen, violated: error.message, seed };
    }
  }
  return { seen };
}
