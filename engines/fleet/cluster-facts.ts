import { findCondition } from '../../crds/base/conditions.ts';
import { shardOf } from '../../crds/base/object.ts';
import { runtimeReasons } from '../../crds/base/reasons.ts';
import type { ReasonTable } from '../../crds/base/reasons.ts';
import { splitRemedy } from '../../crds/base/result.ts';
import { approvalOf } from '../../crds/cluster-lifecycle/destroy.ts';
import type { ClusterLifecycle, ClusterLifecycleStatus } from '../../crds/cluster-lifecycle/kind.ts';
import { lifecycleReasons, stepNames } from '../lifecycle/index.ts';

/** What the operator last said of a cluster. */
export interface ClusterFacts extends Pick<
  ClusterLifecycleStatus,
  | 'engine'
  | 'step'
  | 'apiURL'
  | 'consoleURL'
  | 'kubeconfigSecret'
  | 'destroy'
  | 'destroyApproval'
  | 'unmanaged'
  | 'retained'
  | 'credentials'
  | 'warnings'
  | 'upgrade'
> {
  name: string;
  shard: string | undefined;
  state: 'present' | 'absent';
  /** The version that runs, as in the resource's status. It is undefined until the cluster is installed. */
  version: string | undefined;
  desiredVersion: string;
  /** `Unseen`: the operator has not looked at the current spec. `Preserved`: it left the hub, and still runs. */
  health: 'Ready' | 'Destroyed' | 'Preserved' | 'Progressing' | 'Stalled' | 'Suspended' | 'Unseen';
  /** The Healthy condition: whether the cluster works, where `health` says whether it is as declared. */
  healthy: { status: string; reason: string; message: string; since: string | undefined } | undefined;
  reason: string;
  message: string;
  since: string | undefined;
  steps: { name: string; state: string; since?: string }[];
  /** What clears the block: a command if there is one, or else advice. */
  command: string | undefined;
  fix: string | undefined;
}

/** The API server notes when each writer last changed an object. Status is written through a subresource. */
function editedAt({ metadata }: ClusterLifecycle): string | undefined {
  const times = metadata.managedFields?.flatMap(({ subresource, time }) => (subresource ? [] : (time ?? [])));
  return times?.sort().at(-1);
}

export function clusterFacts(resource: ClusterLifecycle): ClusterFacts {
  const { metadata, spec, status = {} } = resource;
  const { name } = metadata;
  const shard = shardOf(resource);
  const state = spec.state ?? 'present';
  const { engine, unmanaged, retained, credentials, warnings, upgrade } = status;
  const { apiURL, consoleURL, kubeconfigSecret, destroy, destroyApproval } = status;
  const healthy = findCondition(resource, 'Healthy');
  const facts = {
    name,
    shard,
    state,
    engine,
    version: status.version,
    desiredVersion: spec.version ?? status.desiredVersion ?? '',
    healthy: healthy && {
      status: healthy.status,
      reason: healthy.reason,
      message: healthy.message,
      since: healthy.lastTransitionTime,
    },
    apiURL,
    consoleURL,
    kubeconfigSecret,
    destroy,
    destroyApproval: approvalOf(destroy?.changes ? destroy : { generation: metadata.generation ?? 0 }, destroyApproval),
    unmanaged,
    retained,
    credentials,
    warnings,
    upgrade,
  };
  const pending = stepNames(state).map((step) => ({ name: step, state: 'Pending' }));
  const ready = findCondition(resource, 'Ready');
  if (!ready || status.observedGeneration !== metadata.generation) {
    const flag = shard ? `with --shard=${shard}` : 'without --shard';
    return {
      ...facts,
      health: 'Unseen',
      reason: 'NotObserved',
      message: 'No operator has seen this spec yet.',
      since: status.observedGeneration === undefined ? metadata.creationTimestamp : editedAt(resource),
      steps: pending,
      command: undefined,
      fix: `If that lasts, check that an operator runs the cluster-lifecycle controller ${flag}.`,
    };
  }
  const { explanation, command } = splitRemedy(ready.message);
  const isStalled = findCondition(resource, 'Stalled')?.status === 'True';
  const unready = spec.suspend ? 'Suspended' : isStalled ? 'Stalled' : 'Progressing';
  const removed = ready.reason === 'Preserved' ? 'Preserved' : 'Destroyed';
  const finished = state === 'absent' ? removed : 'Ready';
  const health = ready.status === 'True' ? finished : unready;
  const resume = `kubectl patch clc ${name} --type=merge -p '{"spec":{"suspend":false}}'`;
  const steps = status.steps ?? pending;
  return {
    ...facts,
    health,
    step: status.step,
    reason: ready.reason,
    message: explanation,
    since:
      (!spec.suspend && status.steps?.find((step) => step.name === status.step)?.since) || ready.lastTransitionTime,
    steps,
    command: spec.suspend ? resume : command,
    fix: ready.status === 'True' || spec.suspend || command ? undefined : adviceFor(ready.reason),
  };
}

const reasons: ReasonTable = { ...runtimeReasons, ...lifecycleReasons };

export function adviceFor(reason: string): string | undefined {
  return reasons[reason]?.fix;
}

/** Whether the operator has nothing left to do for the cluster. */
export function isFinished({ health }: ClusterFacts): boolean {
  return ['Ready', 'Destroyed', 'Preserved'].includes(health);
}

/** A cluster that hibernates is out of service on purpose, and so is not counted. */
export function isUnhealthy({ healthy }: ClusterFacts): boolean {
  return healthy?.status === 'False' && healthy.reason !== 'Hibernating';
}

/** Whether the cluster is as declared and works, so that `--exit-code` passes it. */
export function isSound(view: ClusterFacts): boolean {
  return isFinished(view) && !isUnhealthy(view);
}
