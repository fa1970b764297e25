import { EventEmitter, once } from 'node:events';
import { wholeManagedClusterType } from '../../controllers/fleet-rollout/service/store.ts';
import { findCondition } from '../../crds/base/conditions.ts';
import { qualifiedPlural, shardOf } from '../../crds/base/object.ts';
import type { KubeObject } from '../../crds/base/object.ts';
import { parseDuration } from '../../crds/base/units.ts';
import { containerLogGatheringKind } from '../../crds/container-log-gathering/kind.ts';
import { fleetHistoryKind } from '../../crds/fleet-history/kind.ts';
import { fleetRolloutKind } from '../../crds/fleet-rollout/kind.ts';
import { sentinelKind } from '../../crds/sentinel/kind.ts';
import type { Connection, Hub } from '../../engines/fleet/dashboard.ts';
import { clusterLifecycleKind, lifecycleProfileKind } from '../../engines/lifecycle/index.ts';
import { errorMessage } from '../../operator/base/errors.ts';
import { sleep } from '../../operator/base/timing.ts';
import type { KubeClient } from '../../operator/kube/client.ts';
import { shardFlags } from '../io/installed-operator.ts';
import { note } from '../io/messages.ts';
import { operatorWarnings } from '../io/operator-warnings.ts';
import { userOf } from '../io/signer.ts';
import { Mirror } from './mirror.ts';
import { Views } from './views.ts';

/** A Lease that is not renewed sends no event, so it is read this often. */
const OPERATOR_POLL_MS = 5000;
const INSTALL = 'Check the context, or run: fleetwright crds | kubectl apply --server-side -f -';

/** What the user can see of a hub, kept up to date for all open pages at once. */
export class LiveHub {
  readonly client: KubeClient;
  /** It rises with each change. */
  revision = 0;
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly onChange = (): void => {
    this.revision++;
    this.changes.emit('change');
  };
  readonly clusters = new Mirror(clusterLifecycleKind, this.onChange);
  readonly profiles = new Mirror(lifecycleProfileKind, this.onChange);
  readonly rollouts = new Mirror(fleetRolloutKind, this.onChange);
  readonly histories = new Mirror(fleetHistoryKind, this.onChange);
  readonly sentinels = new Mirror(sentinelKind, this.onChange);
  readonly gatherings = new Mirror(containerLogGatheringKind, this.onChange);
  /** It is watched only once a rollout has `spec.healthy`. */
  readonly managedClusters = new Mirror(wholeManagedClusterType, this.onChange);
  readonly views = new Views(
    this,
    this.onChange,
    (shard) => this.operator.delays.find((one) => one.shard === shard)?.ms,
  );
  private readonly name: string;
  private readonly signal: AbortSignal;
  private user: string | undefined;
  private operator = { warnings: [] as string[], delays: [] as { shard: string | undefined; ms?: number }[] };

  constructor(client: KubeClient, name: string, signal: AbortSignal) {
    this.client = client;
    this.name = name;
    this.signal = signal;
  }

  /** Runs until the signal ends. */
  async run(): Promise<void> {
    const { client, signal, clusters, managedClusters } = this;
    // Only one list at a time tries a hub that does not answer, or a login that fails.
    const isReachable = (): boolean => clusters.state === 'live';
    const follow = (mirror: Mirror<KubeObject>): Promise<void> =>
      mirror.run(client, signal, () =>
        this.until(() => isReachable() && (mirror !== managedClusters || this.hasHealthCheck())),
      );
    const others = [this.profiles, this.rollouts, this.histories, this.sentinels, this.gatherings, managedClusters];
    // A rollout that cannot be decided fails only the page that shows it.
    const prepared = this.until(() => this.hasFleet()).then(() =>
      this.views.prepare(Date.now()).catch(() => undefined),
    );
    const watches = [clusters.run(client, signal), ...others.map(follow)];
    await Promise.all([...watches, prepared, this.followOperator(), this.narrate()]);
  }

  /** Resolves once the revision is another, or the signal ends. */
  async changeAfter(revision: number, signal: AbortSignal): Promise<void> {
    if (revision === this.revision) await once(this.changes, 'change', { signal }).catch(() => undefined);
  }

  async until(test: () => boolean, signal = this.signal): Promise<void> {
    while (!test() && !signal.aborted) await this.changeAfter(this.revision, signal);
  }

  /** Whether there is a fleet to show, though it may be out of date. */
  hasFleet(): boolean {
    return this.mirrors().every(({ answer }) => answer !== undefined) && !this.clusters.isRefused;
  }

  describe(): Omit<Hub, 'denied'> {
    const lack = (mirror: Mirror<KubeObject>, effect: string): string[] => {
      const kind = qualifiedPlural(mirror.type);
      const cause =
        mirror.answer === 'forbidden' ? `You may not list and watch ${kind}` : `This hub has no CRD ${kind}`;
      return mirror.isRefused ? [`${cause}, so ${effect}.`] : [];
    };
    const omissions = [
      ...lack(this.rollouts, 'no rollout is shown'),
      ...lack(this.profiles, "labels and rollouts' members that come from a profile are missing"),
      ...lack(this.histories, 'history has only what the clusters remember'),
      ...lack(this.sentinels, 'no Sentinel is shown'),
      ...lack(this.gatherings, 'no gathering is shown'),
      ...(this.hasHealthCheck() ? lack(this.managedClusters, "members' states leave out spec.healthy") : []),
    ];
    return {
      name: this.name,
      user: this.user,
      connection: this.connection(),
      warnings: this.operator.warnings,
      omissions,
    };
  }

  private hasHealthCheck(): boolean {
    return this.rollouts.items.some(({ spec }) => spec.healthy !== undefined);
  }

  private mirrors(): Mirror<KubeObject>[] {
    const always = [this.clusters, this.profiles, this.rollouts, this.histories, this.sentinels, this.gatherings];
    return this.hasHealthCheck() ? [...always, this.managedClusters] : always;
  }

  private connection(): Connection {
    const { clusters } = this;
    const broken = clusters.isRefused ? clusters : this.mirrors().find((one) => one.state !== 'live' && !one.isRefused);
    if (!broken) return { state: 'live' };
    const { state, since, error } = broken;
    const messages = {
      live: undefined,
      loading: undefined,
      lost: `The connection to the hub is lost, and is being made again: ${error}`,
      expired: `The login is not accepted (${error}). Log in again, as with \`oc login\`, and this goes on by itself.`,
      forbidden: `You may not list and watch ClusterLifecycles. Ask for the ClusterRole fleetwright-fleet-view. ${error}`,
      missingCRD: `This cluster does not serve ClusterLifecycles. ${INSTALL}`,
    };
    return { state, since, message: messages[state] };
  }

  /** Tells the terminal too, where a person may have to log in. */
  private async narrate(): Promise<void> {
    for (let told: Connection['state'] = 'live'; !this.signal.aborted;) {
      const { state, message = 'The page is live again.' } = this.connection();
      if (state !== told && state !== 'loading') note(message);
      if (state !== 'loading') told = state;
      await this.changeAfter(this.revision, this.signal);
    }
  }

  private async followOperator(): Promise<void> {
    while (!this.signal.aborted) {
      await this.until(() => this.clusters.state === 'live' || this.clusters.isRefused);
      const before = JSON.stringify([this.user, this.operator]);
      // A hub before Kubernetes 1.28 does not say who the user is.
      this.user = await userOf(this.client).catch(() => this.user);
      try {
        await this.readOperator();
      } catch (error) {
        this.operator.warnings = [`It is not known whether an operator is active: ${errorMessage(error)}`];
      }
      if (JSON.stringify([this.user, this.operator]) !== before) this.onChange();
      await sleep(OPERATOR_POLL_MS, this.signal);
    }
  }

  private async readOperator(): Promise<void> {
    const served = [...this.clusters.items, ...this.rollouts.items].map((resource) => ({
      shard: shardOf(resource),
      health: findCondition(resource, 'Ready') ? ('Ready' as const) : ('Unseen' as const),
    }));
    const { warnings, isUnknown } = await operatorWarnings(this.client, served);
    if (isUnknown) warnings.push("You may not list the operator's Leases, so it is not known whether it is active.");
    const delays: LiveHub['operator']['delays'] = [];
    for (const shard of new Set(served.map((one) => one.shard)))
      delays.push({ shard, ms: parseDuration((await shardFlags(this.client, shard))('destroy-delay') ?? '') });
    this.operator = { warnings, delays };
  }
}
