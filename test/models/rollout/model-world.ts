import { APPROVAL_PREFIX, PAUSED, RETRY, SKIP, fleetRolloutKind } from '../../../crds/fleet-rollout/kind.ts';
import { mergeLayers } from '../../../engines/json/merge.ts';
import { clusterLifecycleKind, lifecycleProfileKind } from '../../../engines/lifecycle/index.ts';
import { FREEZES, MINUTE, STARTS, WINDOWS } from './model-calendar.ts';
import { Judge } from './model-judge.ts';
import { CORES, TIMEOUT_HOURS, VERSIONS, coresIn, isOlder, withCores } from './model-site.ts';
import type { Site } from './model-site.ts';
import { Store } from './model-store.ts';

const NAME = 'fleet';
const MAX_SITES = 8;
const objectOf = ({ apiVersion, kind }, name: string, spec: object, labels = {}) => ({
  apiVersion,
  kind,
  metadata: { name, labels },
  spec,
});

export type Opening = 'ahead' | 'unreachable' | 'behind' | 'paused' | 'closing' | 'relapsing' | 'forgetful' | 'stuck';

/** The odds that an opening fixes. The run draws the rest. */
const ODDS: Partial<Record<Opening, Record<string, number>>> = {
  closing: { race: 8, time: 0 },
  relapsing: { trouble: 16, time: 8, user: 0, commit: 0, race: 0, offline: 4, degraded: 4, failing: 0, stuck: 0 },
  forgetful: { accident: 8, lose: 8, time: 1 },
  stuck: { trouble: 8, time: 8, user: 8, stuck: 8, retarget: 8 },
};

/** A fleet with a random rollout, and all that its users and its clusters may do. */
export class World {
  readonly random: () => number;
  readonly store = new Store();
  readonly judge = new Judge(this);
  readonly sites: Site[] = [];
  /** The clusters whose resource has been deleted. */
  readonly removed: Site[] = [];
  /** Each approval that was ever given, as `wave release`. */
  readonly approved = new Set<string>();
  readonly spec;
  now: number;
  /** What a person last decided, whether or not the FleetRollout still has the annotation. */
  private isPausedByHand = false;
  /** The edits of a commit that have yet to land. */
  private readonly landing: (() => Site[])[] = [];
  private highest = VERSIONS[0];
  private backup;
  private readonly SiteClass;
  private readonly odds = new Map<string, number>();

  constructor(random: () => number, SiteClass, size: number, isHosted = random() < 0.4) {
    [this.random, this.SiteClass] = [random, SiteClass];
    this.now = this.pick(STARTS) + this.pick([0, 100, 200, 300]) * MINUTE;
    const waves = this.pick([['all'], ['canary', 'rest'], ['canary', 'rest'], ['canary', 'early', 'rest']]);
    this.spec = {
      waves: waves.map((name, index) => ({
        name,
        optional: index >= size || random() < 0.15,
        selector: { matchLabels: { ring: name } },
        maxConcurrent: this.pick([1, 1, 2, '70%']),
        maxFailures: this.pick([0, 0, 0, 1, '34%']),
        soak: this.pick(['0h', '1h', '3h']),
        approval: random() < 0.25,
      })),
      ...(random() < 0.3 && { windows: [this.pick(WINDOWS)] }),
      ...(random() < 0.25 && { freezes: FREEZES }),
    };
    this.store.put(objectOf(fleetRolloutKind, NAME, this.spec));
    this.store.put(
      objectOf(lifecycleProfileKind, NAME, {
        version: this.asked(this.pick(VERSIONS.slice(isHosted ? 0 : 1, 3))),
        ...(isHosted ? mergeLayers(SiteClass.profile, withCores(CORES[0])) : { install: { engine: 'imported' } }),
      }),
    );
    for (const { name } of this.spec.waves) if (random() < 0.5) this.approve(name, this.profile.spec.version);
    for (let index = 0; index < size; index++) this.join(VERSIONS[0], waves[index] ?? this.pick([waves[0], ...waves]));
    if (isHosted && (this.highest === VERSIONS[0] || random() < 0.3))
      this.edit(this.profile, { spec: withCores(CORES[1]) });
  }

  /** Some runs begin in a state that chance seldom reaches. */
  begin(state: Opening | undefined) {
    const first = this.sites.filter((site) => this.waveOf(site) === this.spec.waves[0]);
    if (state === 'paused') this.pause(true);
    if (state === 'closing') this.approachFreeze();
    if (state === 'relapsing') this.soakAlone(first.splice(1));
    if (state === 'stuck') this.editWaves({ maxConcurrent: 1, maxFailures: 1 });
    for (const [name, odds] of Object.entries(ODDS[state] ?? {})) this.odds.set(name, odds);
    for (const site of first) {
      const { running, cores } = site;
      // The first wave was installed at the release, or its files were left out of the commit.
      if (state === 'ahead' || state === 'unreachable' || state === 'relapsing')
        Object.assign(site, { running: this.wantedBy(site), cores: this.coresWantedBy(site) });
      if (state === 'unreachable') site.isOnline = false;
      if (state === 'behind')
        this.edit(this.resourceOf(site), { spec: cores ? withCores(cores) : { version: running } });
    }
  }

  /** The first wave's proof rests on one member, so that its illness counts. */
  private soakAlone(others: Site[]) {
    this.editWaves({ soak: '3h' });
    const ring = this.spec.waves.at(-1).name;
    for (const site of others) this.edit(this.resourceOf(site), { metadata: { labels: { ring } } });
  }

  private editWaves(keys: object) {
    this.spec.waves = this.spec.waves.map((wave) => ({ ...wave, ...keys }));
    this.edit(this.rollout, { spec: { waves: this.spec.waves } });
  }

  /** A freeze begins in a minute, so that it can come between an admission and its use. */
  private approachFreeze() {
    this.spec.freezes = FREEZES;
    this.edit(this.rollout, { spec: { freezes: FREEZES } });
    this.now = Date.parse(this.pick(FREEZES).from) - MINUTE;
  }

  pick<T>(choices: T[]): T {
    return choices[Math.floor(this.random() * choices.length)];
  }

  /**
   * Each run draws its own odds, in which some choices never come and others come often. That reaches rare states far
   * sooner than runs in which everything happens.
   */
  favourite<T>(choices: Record<string, T>): T {
    const names = Object.keys(choices);
    for (const name of names) if (!this.odds.has(name)) this.odds.set(name, this.pick([0, 1, 1, 4]));
    return choices[this.pick(names.flatMap((name) => Array(this.odds.get(name)).fill(name))) ?? this.pick(names)];
  }

  get rollout() {
    return this.store.get(fleetRolloutKind, { name: NAME });
  }

  get profile() {
    return this.store.get(lifecycleProfileKind, { name: NAME });
  }

  get isPaused(): boolean {
    return this.rollout.spec.suspend === true || this.isPausedByHand;
  }

  resourceOf(site: Site) {
    return this.store.get(clusterLifecycleKind, site);
  }

  wantedBy(site: Site): string {
    return this.resourceOf(site).spec.version ?? this.profile.spec.version;
  }

  coresWantedBy(site: Site): number | undefined {
    return coresIn(this.resourceOf(site).spec) ?? coresIn(this.profile.spec);
  }

  waveOf(site: Site) {
    const { metadata, spec } = this.resourceOf(site);
    return spec.upgrade.rollout && this.spec.waves.find(({ name }) => name === metadata.labels.ring);
  }

  /** A merge patch. A spec that it does not name keeps its generation. */
  edit(object, patch) {
    const { metadata, spec = object.spec } = mergeLayers(
      { metadata: object.metadata },
      patch.spec && { spec: object.spec },
      patch,
    );
    this.store.put({ ...object, metadata, spec });
  }

  approve(wave: string, release: string) {
    this.approved.add(`${wave} ${release}`);
    const releases = [...this.approved].filter((one) => one.startsWith(`${wave} `)).map((one) => one.split(' ')[1]);
    this.edit(this.rollout, { metadata: { annotations: { [APPROVAL_PREFIX + wave]: releases.join() } } });
  }

  private pause(isPaused: boolean) {
    this.isPausedByHand = isPaused;
    this.edit(this.rollout, { metadata: { annotations: { [PAUSED]: String(isPaused) } } });
  }

  private asked(version: string) {
    if (isOlder(this.highest, version)) this.highest = version;
    return version;
  }

  /** Another version, or on hosted clusters perhaps other workers. */
  private newRelease() {
    const isResize = coresIn(this.profile.spec) && this.random() < 0.6;
    return { spec: isResize ? withCores(this.pick(CORES)) : { version: this.asked(this.pick(VERSIONS)) } };
  }

  /** As `fleetwright rollout retry` does. It gives false if there is nothing to retry. */
  retry(site: Site): boolean {
    const resource = this.resourceOf(site);
    const { state, attempt } = resource.status?.upgrade ?? {};
    const isDue = state === 'TimedOut' && resource.metadata.annotations?.[RETRY] !== attempt.deadline;
    if (isDue) this.edit(resource, { metadata: { annotations: { [RETRY]: attempt.deadline } } });
    return Boolean(site.retryHook?.() || isDue);
  }

  retarget() {
    this.edit(this.profile, this.newRelease());
    this.judge.observe(...this.sites);
  }

  /** A commit that edits every cluster's own file, or moves one cluster's `upgrade.rollout`, lands a resource at a time. */
  commit() {
    if (this.landing.length === 0) {
      const edit = (site, patch) => () => (this.edit(this.resourceOf(site), patch), [site]);
      const [site, release] = [this.pickSite(), this.newRelease()];
      const { spec, status } = this.resourceOf(site);
      if (this.random() < 0.5 && spec.upgrade.rollout && status?.upgrade?.rollout && !status.upgrade.leftRolloutAt)
        this.landing.push(
          ...[null, NAME].map((rollout) => edit(site, { spec: { upgrade: { rollout, enabled: true } } })),
        );
      else this.landing.push(...this.sites.toReversed().map((one) => edit(one, release)));
    }
    this.judge.observe(...this.landing.shift()!());
  }

  /** A commit lands within seconds. */
  finishCommit() {
    if (this.landing.length === 0) return;
    while (this.landing.length > 0) this.commit();
    this.store.ofMembers.deliver();
  }

  /** A member, a failed one if there is any, is deleted or labelled out of its wave. */
  removeMember() {
    this.finishCommit();
    const site = this.sites.find((one) => one.isDegraded || one.isFailing) ?? this.pickSite();
    const resource = this.resourceOf(site);
    if (this.sites.length < 2 || this.random() < 0.4)
      this.edit(resource, { metadata: { labels: { ring: this.spec.waves.at(-1).name } } });
    else {
      this.store.erase(resource);
      this.removed.push(...this.sites.splice(this.sites.indexOf(site), 1));
    }
    this.judge.observe(site);
  }

  /** The FleetRollout is deleted, and made again from Git. */
  recreateRollout() {
    const { spec } = this.rollout;
    this.store.erase(this.rollout);
    this.store.put(objectOf(fleetRolloutKind, NAME, spec));
    this.store.ofRollout.deliver();
  }

  /** One resource is made again, or all come from a backup without status. */
  loseStatus() {
    this.finishCommit();
    const sites = this.random() < 0.5 ? [this.pickSite()] : this.sites;
    for (const object of [this.rollout, ...sites.map((site) => this.resourceOf(site))])
      this.store.put({ ...object, status: undefined });
    this.store.ofMembers.deliver();
    this.judge.forgotten(sites);
  }

  takeBackup() {
    const { store, isPausedByHand, rollout } = this;
    const statuses = new Map(this.sites.map((site) => [site, this.resourceOf(site).status]));
    this.backup = { statuses, rollout, record: store.record, isPausedByHand };
  }

  /** Our own statuses, annotations and record go back in time. Git at once puts the specs back as they were. */
  restoreEtcd() {
    if (!this.backup) return;
    this.finishCommit();
    const { store } = this;
    const { statuses, rollout, record, isPausedByHand } = this.backup;
    for (const site of this.sites) store.put({ ...this.resourceOf(site), status: statuses.get(site) });
    store.put({ ...rollout, spec: this.rollout.spec });
    [store.record, this.isPausedByHand] = [record, isPausedByHand];
    for (const cache of [store.ofMembers, store.ofRollout]) cache.deliver();
    this.judge.restored();
  }

  userActs() {
    this.finishCommit();
    const site = this.pickSite();
    const resource = this.resourceOf(site);
    const toMember = (patch) => () => (this.edit(resource, patch), [site]);
    const toRollout = (patch) => () => (this.edit(this.rollout, patch), []);
    const approve = () => (this.approve(this.pick(this.spec.waves).name, this.pick(VERSIONS.slice(1))), []);
    const isLeaving = resource.spec.upgrade.rollout !== undefined;
    const changed = this.favourite({
      retarget: () => (this.retarget(), []),
      pin: toMember({ spec: { version: this.pick([null, ...VERSIONS.filter((one) => !isOlder(this.highest, one))]) } }),
      relabel: toMember({ metadata: { labels: { ring: this.pick([...this.spec.waves, { name: 'none' }]).name } } }),
      leave: toMember({ spec: { upgrade: { rollout: isLeaving ? null : NAME, enabled: isLeaving ? false : null } } }),
      suspendMember: toMember({ spec: { suspend: this.random() < 0.4 } }),
      skip: toMember({ metadata: { annotations: { [SKIP]: this.pick([null, this.wantedBy(site)]) } } }),
      suspend: toRollout({ spec: { suspend: !this.isPaused && this.random() < 0.5 } }),
      pause: () => (this.pause(!this.isPaused), []),
      join: () => this.join(this.asked(this.pick(VERSIONS.slice(0, 3))), this.pick(this.spec.waves).name),
      retry: () => this.sites.filter((one) => this.retry(one)),
      approve,
    })();
    this.judge.observe(...changed);
  }

  troubleComesOrGoes() {
    const isWell = (site) => site.isOnline && !site.isFailing && !site.isStuck && !site.isDegraded;
    const site =
      this.pick([this.pickSite(), this.pickSite(), this.sites.find((one) => !isWell(one))]) ?? this.pickSite();
    const trouble = this.favourite({
      offline: { isOnline: false },
      failing: { isFailing: true },
      stuck: { isStuck: true },
      degraded: { isDegraded: true },
    });
    if (isWell(site) || this.random() < 0.3) Object.assign(site, trouble);
    else this.heal(site);
    this.judge.observe(site);
  }

  /** Undoes all that would keep a member from arriving for good. */
  calm() {
    this.finishCommit();
    this.pause(false);
    this.edit(this.profile, { spec: { version: this.highest } });
    for (const site of this.sites) {
      this.heal(site);
      const ring = this.waveOf(site)?.name ?? this.spec.waves[0].name;
      this.edit(this.resourceOf(site), {
        metadata: { labels: { ring }, annotations: { [SKIP]: null } },
        spec: { version: null, install: null, suspend: null, upgrade: { rollout: NAME, enabled: null } },
      });
    }
    for (const wave of this.spec.waves) wave.optional ||= !this.sites.some((site) => this.waveOf(site) === wave);
    this.edit(this.rollout, { spec: { suspend: false, waves: this.spec.waves } });
    this.judge.observe(...this.sites);
  }

  /** Most things happen to the clusters that are moving or have just moved. */
  private pickSite(): Site {
    const busy = this.sites.filter((site) => site.isMoving || site.isAsked);
    const moved = this.sites.filter((site) => site.running !== VERSIONS[0]);
    return this.pick(this.pick([busy, busy, moved, moved, this.sites])) ?? this.pick(this.sites);
  }

  private heal(site: Site) {
    Object.assign(site, { isOnline: true, isFailing: false, isStuck: false, isDegraded: false });
  }

  join(version: string, ring: string): Site[] {
    const count = this.sites.length + this.removed.length;
    if (count === MAX_SITES) return [];
    // Members are admitted by name, and a newcomer comes before all others.
    const name = `site-${MAX_SITES - count}`;
    const windows = this.random() < 0.1 ? (this.spec.windows ?? [WINDOWS[1]]) : undefined;
    const upgrade = { rollout: NAME, timeout: `${TIMEOUT_HOURS}h`, windows, controlPlaneOnly: this.random() < 0.6 };
    this.store.put(objectOf(clusterLifecycleKind, name, { profiles: [NAME], upgrade }, { ring }));
    this.sites.push(new this.SiteClass(this, name, version));
    return this.sites.slice(-1);
  }
}
