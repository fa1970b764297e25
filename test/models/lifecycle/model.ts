import { advance } from '../../../controllers/cluster-lifecycle/service/advance.ts';
import { mergeLayers } from '../../../engines/json/merge.ts';
import { clusterLifecycleKind, progress } from '../../../engines/lifecycle/index.ts';
import { hubNamespaceType } from '../../../engines/lifecycle/model/kinds.ts';
import { keyOf } from '../../../engines/lifecycle/model/objects.ts';
import { hubSecretType } from '../../../engines/lifecycle/model/secrets.ts';
import { DEFAULT_SETTINGS, brakeSettings } from '../../../engines/lifecycle/model/settings.ts';
import { seeded } from '../../support/seeded.ts';
import { Crash } from './model-hub.ts';
import { MANIFEST, NAME, ROOT_TYPES, World, versionOf } from './model-world.ts';

const TURNS = 30;

class Violation extends Error {}
/** The cluster was gone, and another engine builds it now: a World plays only one. */
class Rebuilt extends Error {}

/** Reads that are sent together are answered together. */
function oncePerTick(act: () => void) {
  let hasActed = false;
  return () => {
    if (hasActed) return;
    hasActed = true;
    queueMicrotask(() => (hasActed = false));
    act();
  };
}

/** The controller's own loop against a World, with every write judged by the truth that the operator cannot see. */
class Run {
  readonly world: World;
  readonly seen: Set<string>;
  isCalm = false;
  private now = 0;
  lastMessage = '';
  private deletedFrom = new Set<string>();
  private startedAt = 0;
  /** The operator itself deleted the last root that there was. */
  private hasDestroyed = false;

  constructor(seed: number, seen: Set<string>) {
    this.world = new World(seeded(seed));
    this.seen = seen;
  }

  /** The world moves before any read. Between a decision's last read and its write, nothing could be guarded. */
  disturb = (odds: number) => {
    const { world } = this;
    if (this.isCalm || world.random() > odds) return;
    const lag = () => world.hub.deliver(() => world.random() < 0.5);
    const [user, engines] = [() => world.userActs(), () => world.enginesAct()];
    world.pick([user, user, engines, engines, engines, engines, lag, lag, lag, () => world.strangerActs()])();
  };

  async reconcile() {
    const { hub } = this.world;
    const cached = hub.view('cached', () => this.disturb(0.01));
    const resource = await cached.get(clusterLifecycleKind, { name: NAME });
    this.startedAt = hub.version;
    this.now += 10_000;
    try {
      const rest = await advance(resource, {
        cached,
        fresh: () =>
          hub.view(
            'fresh',
            oncePerTick(() => this.disturb(0.03)),
          ),
        writer: this.writer,
        settings: { ...DEFAULT_SETTINGS, ...brakeSettings('0s', 'off') },
        now: () => this.now,
        onRemove: () => undefined,
        deletedFrom: this.deletedFrom,
      });
      if (rest === 'stale') return rest;
      const status = {
        ...progress(resource, rest, new Date(this.now)),
        observedGeneration: resource.metadata.generation,
      };
      hub.put({ ...this.world.resource, status }, true);
      this.judgeRest(resource, rest);
      this.seen.add(rest.step.reason);
      this.lastMessage = rest.step.message;
      return rest.step.reason;
    } catch (error) {
      if (String(error).includes('keeps changing')) return 'failed';
      if (!(error instanceof Crash)) throw error;
      this.deletedFrom = new Set();
      hub.deliver();
      return 'crash';
    }
  }

  private readonly writer = {
    apply: async ({ type, object, live, generate }) => {
      const { hub } = this.world;
      const current = hub.get(type, object.metadata);
      if (current?.metadata.resourceVersion !== live?.metadata.resourceVersion) return 'stale';
      const namespace = hub.get(hubNamespaceType, { name: object.metadata.namespace });
      const isHomeless = object.metadata.namespace === NAME && (!namespace || namespace.metadata.deletionTimestamp);
      if (!current && isHomeless) return 'stale';
      this.judgeWrite(object, current);
      const filled = { ...current, ...object, spec: object.spec && { ...current?.spec, ...object.spec } };
      hub.put(
        {
          ...filled,
          metadata: { ...current?.metadata, ...object.metadata },
          ...(generate && { data: { key: 'a2V5' } }),
        },
        true,
      );
      return this.written();
    },
    dryRun: async () => 'done',
    record: async (resource, metadata) => {
      const { hub, resource: current } = this.world;
      if (current.metadata.resourceVersion !== resource.metadata.resourceVersion) return 'stale';
      const recorded = hub.put(mergeLayers(current, { metadata }), true);
      this.written();
      return recorded;
    },
    annotate: async ({ type, live, annotations, labels }) => {
      const current = this.world.hub.get(type, live.metadata);
      if (current?.metadata.resourceVersion !== live.metadata.resourceVersion) return 'stale';
      if (type.kind !== 'Namespace') this.judgeWrite(current, current);
      this.world.hub.put(mergeLayers(current, { metadata: { annotations, labels } }), true);
      return this.written();
    },
    remove: async ({ type, live }) => {
      const { hub } = this.world;
      const current = hub.get(type, live.metadata);
      if (!current) return 'done';
      if (current.metadata.uid !== live.metadata.uid) return 'stale';
      this.judgeDelete(current);
      this.seen.add(`deleted ${type.kind}`);
      if (['Secret', 'ConfigMap'].includes(type.kind)) hub.erase(current);
      else hub.terminate(current);
      return this.written();
    },
  };

  private written() {
    if (!this.isCalm && this.world.random() < 0.05) throw new Crash();
    return 'done';
  }

  /** It was there all through this reconcile, so a fresh read could not have missed it. */
  private wasThere(object) {
    return object !== undefined && object.metadata.bornAt <= this.startedAt;
  }

  private judgeRest({ metadata, spec }, { step, observed }) {
    const { root, resource } = this.world;
    const isCurrent = metadata.generation === resource.metadata.generation && spec.state !== 'absent';
    const hasSeenRoot = root && observed?.root?.metadata.uid === root.metadata.uid && !root.metadata.deletionTimestamp;
    if (isCurrent && hasSeenRoot && !this.world.isStrange(root)) this.world.isPrecious = true;
    hold(step.reason !== 'ClusterMissing' || !this.hasDestroyed, 'our own destroy needs no acknowledgement');
  }

  private judgeDelete(object) {
    const { world } = this;
    const { state, deletionProtection } = world.resource.spec;
    const isRoot = object === world.root;
    const isCleanup = !isRoot && object !== world.managed;
    const other = world.hub.get(clusterLifecycleKind, { name: 'other' });
    hold(state === 'absent' && !deletionProtection, 'no delete without absent');
    hold(!world.isStrange(object), 'no delete without ownership');
    hold(!isRoot || !this.wasThere(world.managed) || !world.isStrange(world.managed), 'no delete without ownership');
    hold(!world.credentials.has(object.metadata.uid), 'the credential is never written');
    hold(keyOf(object) !== keyOf(MANIFEST) || !other?.spec.install.manifests, 'what another cluster names stays');
    hold(!isRoot || world.variant === 'ai' || !this.wasThere(world.managed), 'no step runs early');
    hold(!isCleanup || !this.wasThere(world.root), 'no step runs early');
    if (isRoot) this.hasDestroyed = true;
  }

  private judgeWrite(object, current) {
    const { world } = this;
    const { root, hub } = world;
    const isRoot = ROOT_TYPES.some(({ kind }) => kind === object.kind);
    hold(!world.credentials.has(current?.metadata.uid), 'the credential is never written');
    hold(!world.isStrange(current), 'no write without ownership');
    hold(object.kind !== 'ManagedCluster' || !world.isStrange(root), 'no write without ownership');
    if (object.metadata.name.endsWith('-etcd-encryption-key'))
      hold(!root && !current && !world.isPrecious, 'the etcd key is made once');
    if (object.metadata.name.endsWith('-ssh-key')) {
      hold(!world.isPrecious || object.data['id_rsa.pub'] === world.sshKey, 'no new SSH key without intent');
      world.sshKey = object.data['id_rsa.pub'];
    }
    if (isRoot && !current) {
      const isBuilt = ROOT_TYPES.flatMap((type) => hub.all(type)).some((one) => !world.isStrange(one));
      const pullSecret = hub.get(hubSecretType, { name: `${NAME}-pull-secret`, namespace: object.metadata.namespace });
      hold(!world.isPrecious, 'no second install without intent');
      hold(world.resource.spec.state !== 'absent', 'no install without present');
      this.hasDestroyed = false;
      hold(!isBuilt, 'one cluster is never built twice');
      hold(pullSecret && hub.get(MANIFEST, MANIFEST.metadata), 'no step runs early');
      hold(object.kind !== 'HostedCluster' || world.etcdKey, 'the etcd key is made once');
      if (object.kind !== world.rootRef.type.kind) throw new Rebuilt();
    }
    const version = versionOf(object.spec?.release?.image)!;
    const [before, after] = [current, object].map((one) => one?.spec?.release?.image);
    if (before && before !== after && versionOf(before) === version) {
      hold(after === world.resource.spec.install.releaseImages?.[version], 'no image change without intent');
      const [newest] = root?.status?.version.history ?? [];
      hold(isRoot || (newest?.image === after && newest.state === 'Completed'), 'no pool passes its control plane');
      this.seen.add(`moved a ${object.kind} to a named image`);
    }
    const { desired, history = [] } = root?.status?.version ?? {};
    if (object.kind === 'HostedCluster') hold(!desired || version >= desired.version, 'no downgrade');
    if (object.kind !== 'NodePool' || current?.spec.release.image === object.spec.release.image) return;
    const completed = history.find(({ state }) => state === 'Completed')?.version;
    const ceiling = completed ?? (current ? '' : (desired?.version ?? versionOf(root?.spec.release?.image) ?? ''));
    hold(version <= ceiling, 'no pool passes its control plane');
    if (current) this.seen.add('upgraded a pool');
  }
}

function hold(holds: unknown, invariant: string) {
  if (!holds) throw new Violation(invariant);
}

async function play(run: Run) {
  const { world } = run;
  for (let turn = 0; turn < TURNS; turn++) {
    if ((await run.reconcile()) === 'ClusterMissing' && world.random() < 0.2) world.allowRebuild(run.lastMessage);
    if (world.random() < 0.05) world.restore();
    for (let move = 0; move < 3; move++) run.disturb(0.8);
  }
  // Left in peace, it must come to rest where the spec says, or at a stall that a person has to clear.
  run.isCalm = true;
  world.strangersLeave();
  const goal = world.resource.spec.state === 'absent' ? 'Destroyed' : 'Provisioned';
  const needsPerson = /Protected|KeyLost|EngineChanged|InvalidSpec|ObjectConflict|Foreign|UpgradeDisabled/;
  for (let turn = 0; turn < 40; turn++) {
    world.enginesAct();
    world.hub.deliver();
    const reason = await run.reconcile();
    if (reason === goal || needsPerson.test(reason)) return;
    if (reason === 'ClusterMissing') world.allowRebuild(run.lastMessage);
    // With no ClusterInstance to do it, a person deletes SiteConfig's ManagedCluster.
    if (['Destroying', 'DeprovisionFailed'].includes(reason) && !world.root && world.managed)
      world.hub.terminate(world.managed);
  }
  hold(false, `it comes to rest, not at ${run.lastMessage}`);
}

/** Stops at the first violation. `seen` says what the runs went through. */
export async function explore(runs: number, first = 1) {
  const seen = new Set<string>();
  for (let seed = first; seed < first + runs; seed++) {
    try {
      await play(new Run(seed, seen));
    } catch (error) {
      if (error instanceof Rebuilt) continue;
      if (!(error instanceof Violation)) throw error;
      return { violated: error.message, seed, seen };
    }
  }
  return { seen };
}
