import { isDeepStrictEqual } from 'node:util';
import { standardStatusFields } from '../../crds/base/conditions.ts';
import type { ClusterLifecycleStatus } from '../../crds/cluster-lifecycle/kind.ts';
import { admissionShare } from '../../crds/cluster-lifecycle/upgrade.ts';
import type { UpgradeStatus } from '../../crds/cluster-lifecycle/upgrade.ts';
import { omit } from '../../engines/json/paths.ts';
import type { Step } from '../../engines/lifecycle/index.ts';

/** Each reconcile works these fields out again from the hub's objects. */
const PROGRESS: (keyof ClusterLifecycleStatus)[] = ['engine', 'desiredVersion', 'step', 'steps', 'credentials'];
const UPGRADE_PROGRESS: (keyof UpgradeStatus)[] = ['state', 'since', 'reason', 'message', 'progress', 'hop', 'path'];
/** A cluster that has just become due works these out from its spec and its works. */
const PREPARATION: (keyof UpgradeStatus)[] = [...UPGRADE_PROGRESS, 'target', 'risks', 'checks'];
/** No rollout has anything to do about a member in these states. */
const UNDER_WAY: (UpgradeStatus['state'] | undefined)[] = ['Requested', 'Upgrading'];

/** Whether a status only tells how far an install or an upgrade has come, so that losing it would change nothing else. */
export function isOnlyProgress(
  step: Step,
  stored: ClusterLifecycleStatus = {},
  next: ClusterLifecycleStatus = {},
): boolean {
  if (step.do !== 'wait' || step.name !== 'ready') return false;
  const passing = passingFields(stored.upgrade, next.upgrade);
  const records = ({ upgrade, ...status }: ClusterLifecycleStatus): unknown =>
    JSON.parse(
      JSON.stringify({
        ...omit(status, [...Object.keys(standardStatusFields), ...admissionShare.fields, ...PROGRESS]),
        // An annotation has recorded the build by now, and the root has all that a first `built` says.
        built: stored.built && status.built,
        upgrade: upgrade && omit(upgrade, passing),
      }),
    );
  return isDeepStrictEqual(records(stored), records(next));
}

function passingFields(stored: UpgradeStatus | undefined, next: UpgradeStatus | undefined): (keyof UpgradeStatus)[] {
  if (!stored || !next) return [];
  if (UNDER_WAY.includes(stored.state) && UNDER_WAY.includes(next.state)) return UPGRADE_PROGRESS;
  // A rollout sees from the old target that the member has yet to report, and so admits it to nothing.
  const wasAtRest = stored.state === 'Current' && stored.checks?.reading !== true;
  return wasAtRest && stored.target !== next.target && next.reason === 'UpgradePreparing' ? PREPARATION : [];
}
