import type { Registry } from 'prom-client';
import type { Condition, StandardStatus } from '../../crds/base/conditions.ts';
import type { KubeObject } from '../../crds/base/object.ts';
import type { PolicyRule } from '../../crds/base/rbac.ts';
import type { Result } from '../../crds/base/result.ts';
import type { Logger } from '../base/log.ts';
import type { KubeClient } from '../kube/client.ts';
import type { Reader, WatchedType } from '../kube/reads/reader.ts';
import type { RouteHandler } from '../net/http-server.ts';
import type { HeldLease } from './election.ts';

/** This file is the whole contract between the runtime and a controller. */

export interface Reconcilable extends KubeObject {
  spec?: object;
  status?: object;
}

export type OwnStatus<T extends Reconcilable> = Omit<NonNullable<T['status']>, keyof StandardStatus>;
export type OwnCondition = Pick<Condition, 'type' | 'status' | 'reason' | 'message'>;

export interface Reconciled<T extends Reconcilable> {
  /** Omit it when this controller has nothing to say about the object. Nothing is then written. */
  result?: Result;
  /** All of this controller's own status fields. When it is omitted, they stay as they are. */
  status?: OwnStatus<T>;
  /** All of this controller's own conditions. When it is omitted, they stay as they are. */
  conditions?: OwnCondition[];
  /** The resource runs again after this long at the latest. It replaces the back-off of a `retry` result. */
  requeueAfterMs?: number;
  /**
   * The status records nothing that the next reconcile could not work out again, and nothing waits for it to be stored.
   * A busy operator then writes it, and its Event, only if it still holds a second later.
   */
  isOnlyProgress?: boolean;
  /** A whole fleet comes to this result at once, and nobody has to act on it, so it is logged but is no Event. */
  isRoutine?: boolean;
}

export interface ReconcileContext {
  /** Cached reads. Whatever is read here, present or not, runs this resource again when it changes. */
  read: Reader;
  log: Logger;
  /** Ends at the reconcile's deadline, with the leadership, or when a cache that it read loses its watch. */
  signal: AbortSignal;
  /** True on the first run after the `fleetwright.io/reconcile-at` annotation changed. */
  runNow: boolean;
  /** Records an Event on the resource. The runtime already records each change of the result's reason. */
  event(type: 'Normal' | 'Warning', reason: string, message: string): void;
}

export interface Controller<T extends Reconcilable> {
  type: WatchedType<T>;
  /** How many resources are reconciled at once. */
  workers: number;
  /**
   * Set this for another project's kind. Its status is never written, and its results become Events, which the
   * controller must be allowed to list. A resource is still reconciled while it is being deleted.
   */
  unowned?: boolean;
  /** The controller is given suspended resources too, because it has work to take back when one is suspended. */
  handlesSuspend?: boolean;
  /** A resource that is being deleted is still reconciled while it has this finalizer. The controller adds and removes it. */
  finalizer?: string;
  /** A thrown ResultError is recorded as its result, and any other error as `retry`. */
  reconcile(resource: T, context: ReconcileContext): Promise<Reconciled<T>>;
  /**
   * Stops a resource's background work. It is called when the resource is deleted, suspended, moved to another shard or
   * rewound by an etcd restore, and when the leadership ends.
   */
  release?(key: string): Promise<void>;
}

/** What a controller is given for one leadership: from winning the Lease to losing it, or to the end of the process. */
export interface Leadership {
  /** This client refuses every write once the Lease may have been lost. */
  client: KubeClient;
  log: Logger;
  /** Metrics in this registry are dropped when the leadership ends. */
  metrics: Registry;
  signal: AbortSignal;
  now: () => Date;
  /** This replica: its host name (in a pod, the pod's name), `_` and a random suffix. */
  identity: string;
  /** The operator's own namespace. */
  namespace: string;
  /** The value of `--watch-timeout`, for a controller that opens watches of its own. */
  watchTimeoutMs: number;
  /** Serves the paths under a prefix such as `/archives/` on the metrics listener, until the leadership ends. */
  serve: (pathPrefix: string, handler: RouteHandler) => void;
  /** The port of that listener. */
  metricsPort: number;
  /** Throws unless the Lease is still ours. Call it just before acting on anything outside Kubernetes. */
  assertLeading: () => void;
  /** The Lease outlasts `signal` when the operator stops cleanly, until every resource has been released. */
  lease: Pick<HeldLease, 'lost' | 'remainingMs'> & {
    /** This client writes for as long as the Lease is held, so `release` can save its work with it. */
    client: KubeClient;
  };
  /** Queues a resource of this controller by its `objectKey`. Background work calls it to get its status written. */
  wake: (key: string) => void;
  /** This shard's cached resources of a kind that this controller serves, suspended ones too. It is meant for metrics. */
  resources: <T extends Reconcilable>(type: WatchedType<T>) => T[];
}

/** The flags of `fleetwright run`, by their camel-case names. */
export type Settings = Readonly<Record<string, string | undefined>>;

export interface ControllerFlag {
  flag: string;
  description: string;
  default?: string;
  env?: string;
  /** The leader writes the value on its Lease, where commands read it. For a flag that may hold a secret, a function says whether this value is safe. */
  published?: boolean | ((value: string) => boolean);
  /** The value is checked at start, also on a standby. The error reads "--flag must be <wanted>". */
  form?: { accepts: (value: string) => boolean; wanted: string };
}

/** The form of a flag that is on or off. */
export const BOOLEAN = { accepts: (value: string): boolean => /^(true|false)$/i.test(value), wanted: 'true or false' };

/** What is known of a controller without loading it: enough for `--help`, RBAC and the manifests. */
export interface ControllerDefinition {
  /** Its name in `--controllers`. */
  name: string;
  enabledByDefault: boolean;
  /** Its cluster-wide RBAC rules, beyond those for the Lease and Events that the runtime itself needs. */
  rules: PolicyRule[];
  /** Its own flags of `fleetwright run`, such as `--hub-name <name>`. Each is a FLEETWRIGHT_* variable too. */
  flags?: ControllerFlag[];
  /**
   * Reads what its controllers would, and changes nothing. A standby calls it now and then, so that those caches are
   * full when it takes over.
   */
  warm?(read: Reader, client: KubeClient, settings: Settings): Promise<void>;
  /** Starts the controllers, usually one. It imports their code lazily, so that a disabled one costs no memory. */
  start(leadership: Leadership, settings: Settings): Promise<Controller<Reconcilable>[]>;
}
