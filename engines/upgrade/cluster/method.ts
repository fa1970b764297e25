import type { UpgradeReason } from '../../../crds/cluster-lifecycle/upgrade-reasons.ts';
import type { UpgradeStatus } from '../../../crds/cluster-lifecycle/upgrade.ts';
import type { HubReader } from '../../lifecycle/chain/reader.ts';
import type { AnyBlocker, Blocker } from '../../lifecycle/model/blocker.ts';
import type { Release } from '../../lifecycle/model/objects.ts';
import type { Cluster } from '../../lifecycle/model/provider.ts';
import type { Settings } from '../../lifecycle/model/settings.ts';
import type { Action, ChecksReport, Observed } from '../../lifecycle/model/step.ts';
import type { UpdateGraph } from '../graph/graph.ts';
import type { Inspection } from './checks/findings.ts';
import type { ProxyLookup } from './checks/proxied.ts';
import type { ClusterFacts } from './handshake.ts';
import type { Phase, RequestFacts } from './phases.ts';
import type { ReleaseLookup } from './precache/release-list.ts';

/** The contract between the state machine, which decides whether a cluster may move, and a method, which knows how. */

export type UpgradeBlocker = Blocker<UpgradeReason>;

export interface UpgradeSettings extends Settings {
  /** Asks the update service of `--update-graph-url`. Without it, a cluster takes only a hop that it offers itself. */
  updateGraph?: GraphLookup | undefined;
  /** Reads a release's list of images from a registry, for the clusters that pull ahead. */
  releaseList?: ReleaseLookup | undefined;
  /** Runs the checks that go through cluster-proxy. */
  clusterProxy?: ProxyLookup | undefined;
}

export type GraphLookup = (query: {
  channel: string;
  architecture: string;
}) => Promise<{ graph: UpdateGraph } | { error: string }>;

export interface Method {
  serves(cluster: Cluster, observed: Observed): boolean;
  /** Those of its warnings that follow from the spec alone. */
  specWarnings(cluster: Cluster): string[];
  /** Reads the objects that the chain has not observed. The answer is undefined until the cluster has been installed. */
  observe(hub: HubReader, cluster: Cluster, observed: Observed): Promise<Observation | undefined>;
  /** For a cluster that the operator stops following: unpauses our pools, and withdraws our request. */
  abandon?(hub: HubReader, cluster: Cluster, observed: Observed): Promise<Abandonment | undefined>;
}

/**
 * Work that goes with an upgrade whatever its method, such as checks and hooks. A stage is given what the method and the
 * stages before it have found, and returns that with its own facts, status and writes added.
 */
export type Stage = (inner: Assessment, context: StageContext) => Assessment | Promise<Assessment>;

export interface StageContext {
  hub: HubReader;
  settings: UpgradeSettings;
  cluster: Cluster;
  observed: Observed;
  route: Route;
}

export interface Observation {
  location: Location;
  /** Why the method cannot see the cluster at all. No path is looked for then. */
  noAccess?: UpgradeBlocker | undefined;
  assess(route: Route): Assessment;
  /** Has the last word, after every stage. A method that can roll a cluster back learns here what they have found. */
  conclude?(outer: Assessment, route: Route): Assessment;
}

export interface Location {
  /** The last version that the control plane completed. */
  running: string;
  /** The version that it is moving to, or that we have asked for. */
  heading?: string | undefined;
  /** The channel that the cluster itself is set to. */
  channel?: string | undefined;
  /** The update graph is not asked, because a person has allowed a single hop to `spec.version`. */
  isDirect?: boolean;
  /** The checks go on being read although the cluster is neither due nor soaking, as while it can be rolled back. */
  keepsChecks?: boolean;
}

/** The way from a location to the version at which the upgrade ends. */
export interface Route extends Location {
  isEnabled: boolean;
  goal: string;
  /** The versions that remain. It is empty at the goal, and when there is no path. */
  hops: string[];
  graph?: UpdateGraph | undefined;
  /** The graph was not asked, because the cluster has been waiting for a single hop since before 0.3.0. */
  isWithheld?: boolean;
  /** Why there is no path. */
  noPath?: UpgradeBlocker | undefined;
}

export interface Assessment {
  facts: ClusterFacts & RequestFacts & Partial<Record<'offline' | 'blocker' | 'failure', AnyBlocker | undefined>>;
  /** A failure that has not yet lasted long enough to count. A method reports it as a `failure` that is a wait. */
  toleratedFailure?: AnyBlocker;
  /** Disruptive settings that only the method knows of, such as the image, and which of them the cluster lacks. */
  settings?: { declared: Record<string, string>; changes: Record<string, string> };
  /** The method has finished, and only `after` hooks keep `needsCleanup` true. None starts in the phase `check`. */
  awaitsOnlyHooks?: boolean;
  /** The next hop's image, once the cluster has offered it and nothing of the method's holds it. */
  nextImage?: string | undefined;
  /** What the method sees for the checks, and what their stage makes of it. */
  inspection?: Inspection;
  checks?: ChecksReport;
  status: Partial<UpgradeStatus>;
  warnings?: string[];
  /** When time alone changes what the method does, even for a cluster that is Ready. */
  recheckAt?: number | undefined;
  /** Something of ours is on the cluster, or is about to be, that must be undone before the resource may go. */
  needsFinalizer?: boolean | undefined;
  carryOut(phase: Phase): Move;
}

export interface Abandonment {
  action: Action | undefined;
  /** The pools that the cluster has not yet shown to be unpaused. */
  pausedPools: string[];
  /** Something else has yet to be undone or confirmed. */
  isUnfinished?: boolean;
  /** When time alone changes what is to be undone. */
  recheckAfterMs?: number | undefined;
}

export interface Move {
  /** Whether the action, or an earlier one, pauses pools. */
  pausesPools?: boolean;
  action?: Action | undefined;
  /** What the upgrade is waiting for, where the handshake has no cause of its own. */
  awaited?: AnyBlocker | undefined;
  /** For a method that upgrades through the objects that the chain renders. */
  release?: Release | undefined;
  /** Whether the cluster is ready for the disruptive settings that its attempt covers. */
  takesSettings?: boolean;
}
