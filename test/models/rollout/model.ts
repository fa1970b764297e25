import { Admitter } from '../../../controllers/fleet-rollout/service/admitter.ts';
import { Roster } from '../../../controllers/fleet-rollout/service/roster.ts';
import { SKIP, fleetRolloutKind } from '../../../crds/fleet-rollout/kind.ts';
import { clusterLifecycleKind, lifecycleProfileKind } from '../../../engines/lifecycle/index.ts';
import { decideRollout, failureId, rolloutResultOf } from '../../../engines/upgrade/index.ts';
import { seeded } from '../../support/seeded.ts';
import { Crash } from '../lifecycle/model-hub.ts';
import { MINUTE, calendar } from './model-calendar.ts';
import { CheckedSite } from './model-checked-site.ts';
import { History } from './model-history.ts';
import { HostedSite } from './model-hosted-site.ts';
import { Violation, hold } from './model-judge.ts';
import { LightSite, VERSIONS, isOlder } from './model-site.ts';
import type { Site } from './model-site.ts';
import { StandaloneSite } from './model-standalone-site.ts';
import { World } from './model-world.ts';
import type { Opening } from './model-world.ts';

const WHOLE_SITES = { standalone: StandaloneSite, hosted: HostedSite, checked: CheckedSite };
/** How a run begins, by its seed's place in each twenty. */
const OPENINGS: Record<number, Opening> = {
  0: 'ahead',
  3: 'behind',
  6: 'relapsing',
  8: 'forgetful',
  10: 'ahead',
  12: 'closing',
  13: 'paused',
  15: 'stuck',
  17: 'unreachable',
};
const TURNS = 40;
const MAX_SYNC_ROUNDS = 40;
const MAX_CALM_ROUNDS = 200;

/** The rollout's controller and its members' operator against a World. */
class Run {
  readonly world: World;
  private readonly seen: Set<string>;
  private readonly history: History;
  private isCalm = false;
  private ids = 0;
  private admitter = this.newAdmitter();
  private roster: Roster;
  /** Writes whose answer was lost, and which may yet reach the API server. */
  private readonly inFlight: (() => unknown)[] = [];
  private readonly recheckAt = new Map<object, number | undefined>();
  private last;

  constructor(world: World, seen: Set<string>, seed: number) {
    [this.world, this.seen, this.history] = [world, seen, new History(world, seeded(seed + 1e6), seen)];
  }

  async play() {
    this.roster = await Roster.of(this.world.rollout);
    this.world.judge.observe();
    await this.sync();
    this.takeBackup();
    for (let turn = 0; turn < TURNS; turn++) await this.takeTurn();
    await this.finish();
  }

  private async takeTurn() {
    const { world } = this;
    const { store } = world;
    const some = async (act) => {
      for (const site of [...world.sites]) if (world.random() < 0.7) await act(site);
    };
    const operate = () =>
      world.pick([
        () => this.reconcileRollout(),
        () => some((site) => this.reconcileMember(site)),
        () => some((site) => site.communicate()),
        () => store.ofRollout.deliver(world.random),
        () => store.ofMembers.deliver(world.random),
      ])();
    const disturb = () =>
      world.favourite({
        user: () => world.userActs(),
        trouble: () => world.troubleComesOrGoes(),
        time: () => this.passTime(),
        race: () => this.race(),
        commit: () => world.commit(),
        accident: () => this.accident(),
      })();
    const move = () => some((site) => this.advance(site));
    const progress = async () => (await move(), await move(), this.sync());
    await world.pick([operate, operate, disturb, disturb, disturb, move, progress, () => this.sync()])();
  }

  private async accident() {
    const { world } = this;
    await world.favourite({
      remove: async () => (await this.sync(), world.removeMember()),
      recreate: async () => (await this.sync(), world.recreateRollout()),
      lose: () => (world.loseStatus(), this.history.forgotten()),
      restore: () => (world.restoreEtcd(), this.history.restore(), this.takeBackup(), this.restart()),
    })();
  }

  private takeBackup() {
    this.world.takeBackup();
    this.history.takeBackup();
  }

  private restart() {
    this.admitter = this.newAdmitter();
    this.history.crash();
  }

  /** Slots are freed and given out, the world changes, and the rollout decides again on the little that it has heard. */
  private async race() {
    const { world } = this;
    const { ofMembers, ofRollout } = world.store;
    const membersAct = async () => {
      for (const site of world.sites) {
        await site.communicate();
        ofMembers.deliver();
        await this.reconcileMember(site);
      }
    };
    for (const site of world.sites) while (await this.advance(site));
    await membersAct();
    ofRollout.deliver();
    await this.reconcileRollout({ batch: 0, admission: 0.5 });
    const active = world.rollout.status?.wave ?? world.spec.waves[0].name;
    const overtake = () => world.judge.observe(...world.join(VERSIONS[0], active));
    world.pick([
      () => world.retarget(),
      () => world.userActs(),
      () => world.troubleComesOrGoes(),
      () => this.passTime(),
      overtake,
    ])();
    for (let rounds = world.pick([1, 2]); rounds > 0; rounds--) await membersAct();
    ofRollout.deliver(() => world.pick([0, 0.5, 1]));
    // When the two controllers share a process, the members' own writes overtake the watch.
    ofRollout.note(world.resourceOf(world.sites.at(-1)!));
    await this.reconcileRollout({ batch: 0, admission: 0 });
    for (const land of this.inFlight.splice(0)) land();
    await membersAct();
    await membersAct();
  }

  private passTime() {
    this.wait(this.world.now + this.world.pick([1, 20, 45, 90, 200, 500]) * MINUTE);
  }

  private wait(until: number) {
    this.world.finishCommit();
    this.world.now = until;
    this.world.judge.observe();
  }

  private async advance(site: Site) {
    const hasChanged = await site.advance();
    if (hasChanged) this.world.judge.observe(site);
    return hasChanged;
  }

  private happens(odds: number) {
    return !this.isCalm && this.world.random() < odds;
  }

  private async reconcileMember(site: Site) {
    const { store } = this.world;
    const resource = store.ofMembers.get(clusterLifecycleKind, site);
    if (!resource || resource.spec.suspend) return;
    const { status, recheckAt } = await site.reconcile(resource, () => this.happens(0.1));
    this.recheckAt.set(site, recheckAt);
    // After a crash the status is not written, and the next operator lists everything.
    if (this.happens(0.1)) store.ofMembers.deliver();
    else if (status) store.putStatus(this.world.resourceOf(site), status, store.ofMembers);
    this.history.stored(site, this.world.resourceOf(site).status?.upgrade);
    for (const { when, state } of status?.upgrade?.hooks?.runs ?? []) this.seen.add(`${when} hook ${state}`);
    if (status?.upgrade?.state === 'Failing') this.world.judge.failing(site);
    if (status?.upgrade?.attempt?.changes) this.seen.add('a change of settings');
    if (status?.upgrade?.reason === 'LeavingRollout') this.seen.add('LeavingRollout');
    if (status?.upgrade) this.seen.add(status.upgrade.state);
    for (const { state } of status?.upgrade?.checks?.findings ?? []) this.seen.add(`a finding that is ${state}`);
  }

  private newAdmitter() {
    return new Admitter(() => `id-${this.ids++}`);
  }

  private inputFrom(cache) {
    const fleet = {
      clusters: cache.all(clusterLifecycleKind),
      profiles: cache.all(lifecycleProfileKind),
      managedClusters: [],
    };
    return {
      ...this.roster.inputOf(cache.all(fleetRolloutKind)[0], this.world.store.record, fleet, this.world.now),
      calendar,
    };
  }

  /** `losses` are the odds that the answer to each kind of write is lost. */
  private async reconcileRollout(losses = { batch: 0.2, admission: 0.2 }) {
    const { store } = this.world;
    const input = this.inputFrom(store.ofRollout);
    const decision = decideRollout(input);
    const { result, status, recheckAt } = rolloutResultOf(input, decision);
    try {
      await this.admitter.write(input, decision, {
        saveRecord: async (record) => Boolean((store.record = record)),
        setSoak: async (member, soak) => this.write(clusterLifecycleKind, member, { soak }, losses.batch),
        recordBatch: async ({ metadata }, lastBatch) =>
          this.write(fleetRolloutKind, metadata, { lastBatch }, losses.batch),
        setAdmission: async (member, admission) =>
          this.write(clusterLifecycleKind, member, { admission }, losses.admission),
        setPrecacheGrant: async (member, precacheGrant) =>
          this.write(clusterLifecycleKind, member, { precacheGrant }, losses.admission),
        listMembers: async () => this.inputFrom(store).members,
      });
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
      // Either the request failed or the process died. A successor's cache may be as far behind as this one.
      if (this.happens(0.5)) this.restart();
      return;
    }
    await this.history.record(this.isCalm);
    const { rollout } = this.world;
    if (rollout.status?.waves === input.rollout.status?.waves) store.putStatus(rollout, status, store.ofRollout);
    this.recheckAt.set(this, recheckAt);
    this.last = { result, decision };
    this.seen.add(result.reason);
  }

  private write(type, { name, resourceVersion }, fields, lossOdds: number) {
    const { store } = this.world;
    const land = (writer?) => {
      const live = store.get(type, { name });
      return live?.metadata.resourceVersion === resourceVersion && Boolean(store.putStatus(live, fields, writer));
    };
    if (!this.happens(lossOdds)) return land(store.ofRollout);
    if (this.happens(0.5)) land();
    else this.inFlight.push(land);
    throw new Crash();
  }

  /** All news arrives and is acted on, while no time passes and no cluster moves. */
  private async sync() {
    const { store, sites, judge } = this.world;
    const wasCalm = this.isCalm;
    this.isCalm = true;
    for (const land of this.inFlight.splice(0)) land();
    for (let round = 0, version = -1; version !== store.version; round++) {
      hold(round < MAX_SYNC_ROUNDS, 'the operators come to rest');
      version = store.version;
      for (const site of sites) {
        await site.communicate();
        store.ofMembers.deliver();
        await this.reconcileMember(site);
      }
      store.ofRollout.deliver();
      await this.reconcileRollout();
    }
    this.isCalm = wasCalm;
    for (const site of sites) await site.judgeRest?.(false);
    judge.synced();
    this.history.judge();
  }

  /** With every trouble over, people do only what the status asks for, and time passes only as the operators ask. */
  private async finish() {
    const { world } = this;
    this.isCalm = true;
    world.calm();
    for (let round = 0; round < MAX_CALM_ROUNDS; round++) {
      await this.sync();
      const { result, decision } = this.last;
      const version = world.store.version;
      let hasMoved = false;
      for (const site of world.sites) while (await this.advance(site)) hasMoved = true;
      if (hasMoved) continue;
      if (result.do === 'done') break;
      for (const { spec, unapproved } of decision.waves)
        for (const release of unapproved) world.approve(spec.name, release);
      const gone = decision.pastFailures.filter(({ cluster }) => world.removed.some(({ name }) => name === cluster));
      if (gone.length > 0)
        world.edit(world.rollout, { metadata: { annotations: { [SKIP]: gone.map(failureId).join() } } });
      if (gone.length > 0) world.judge.skipped(world.removed);
      for (const site of world.sites) world.retry(site);
      if (version !== world.store.version) continue;
      const next = Math.min(...[...this.recheckAt.values()].filter((time) => time > world.now));
      if (next === Infinity) break;
      this.wait(next);
    }
    for (const site of world.sites) await site.judgeRest?.(true);
    const hasArrived = (site) =>
      !site.isMoving && !isOlder(site.running, world.wantedBy(site)) && site.cores === world.coresWantedBy(site);
    hold(world.sites.every(hasArrived) && this.last.result.reason === 'UpToDate', 'every healthy member arrives');
  }
}

export interface Scenario {
  /** The members are upgraded by the whole chain, through ManifestWorks or through HyperShift's objects. */
  whole?: keyof typeof WHOLE_SITES;
  /** Every run begins so. */
  opening?: Opening;
}

/** Plays seeded runs until an invariant breaks. `seen` has the states and reasons that they came through. */
export async function explore(
  runs: number,
  first = 1,
  { whole, opening }: Scenario = {},
  extended = (SiteClass) => SiteClass,
) {
  const seen = new Set<string>();
  for (let seed = first; seed < first + runs; seed++) {
    const world = whole
      ? new World(seeded(seed), extended(WHOLE_SITES[whole]), 2, whole === 'hosted')
      : new World(seeded(seed), LightSite, 5);
    world.begin(opening ?? (whole ? undefined : OPENINGS[seed % 20]));
    try {
      await new Run(world, seen, seed).play();
    } catch (error) {
      if (!(error instanceof Violation)) throw new Error(`Seed ${seed} failed`, { cause: error });
      return { seen, violated: error.message, seed };
    }
  }
  return { seen };
}
