import { findCondition } from '../../crds/base/conditions.ts';
import type { Result } from '../../crds/base/result.ts';
import type { ClusterLifecycle, ClusterLifecycleStatus } from '../../crds/cluster-lifecycle/kind.ts';

const ON_THE_WAY_TO_ADMISSION = ['UpgradePreparing', 'AwaitingAdmission'];

/**
 * Whether a rollout's member is going from rest to its place in line, with no trouble on the way. One edit of a profile
 * does that to a whole fleet, whose Events would crowd the warnings out of the recorder's backlog.
 */
export function isJoiningQueue(resource: ClusterLifecycle, result: Result, next?: ClusterLifecycleStatus): boolean {
  if (result.do !== 'wait' || !ON_THE_WAY_TO_ADMISSION.includes(result.reason)) return false;
  if (next?.upgrade?.rollout === undefined || resource.status?.upgrade?.attempt) return false;
  const ready = findCondition(resource, 'Ready');
  const wasWaiting = findCondition(resource, 'Reconciling')?.status === 'True';
  return ready?.status === 'True' || (wasWaiting && ON_THE_WAY_TO_ADMISSION.includes(ready?.reason ?? ''));
}
