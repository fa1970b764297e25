import type { ClusterLifecycle } from '../../crds/cluster-lifecycle/kind.ts';
import { decideChain } from '../lifecycle/index.ts';
import type { Decision, HubReader } from '../lifecycle/index.ts';
import { abandonWith } from './cluster/abandon.ts';
import { upgradeDecider } from './cluster/machine.ts';
import type { UpgradeSettings } from './cluster/method.ts';
import { previewWith } from './cluster/preview.ts';
import { methods } from './methods/table.ts';

/** How a cluster gets to a version, and when it may go. This is all that code outside this folder imports. */

/** Resolves a declaration, observes the hub, and decides the next step of its chain or of its upgrade. It writes nothing. */
export function decide(
  hub: HubReader,
  resource: ClusterLifecycle,
  settings: UpgradeSettings,
  now: number,
): Promise<Decision> {
  return decideChain(upgradeDecider(methods, hub, settings), hub, resource, settings, now);
}

export const abandonUpgrade = abandonWith.bind(undefined, methods);
export const previewCluster = previewWith.bind(undefined, methods);

export { hasUpgradeToAbandon } from './cluster/abandon.ts';
export { PROXY_POLL_MS, runProxiedCheck } from './cluster/checks/proxied.ts';
export type { ProxyLookup, ProxyQuery } from './cluster/checks/proxied.ts';
export type { Cause } from './cluster/handshake.ts';
export type { GraphLookup, UpgradeSettings } from './cluster/method.ts';
export { afterUnpinning } from './cluster/precache/abandon.ts';
export { parseReleaseList } from './cluster/precache/release-list.ts';
export type { ReleaseList, ReleaseLookup, ReleaseQuery } from './cluster/precache/release-list.ts';
export { GraphError, MAX_GRAPH_BYTES, parseGraph } from './graph/graph.ts';
export type { Risk, UpdateGraph } from './graph/graph.ts';
export { findPath } from './graph/paths.ts';
export type { Hop } from './graph/paths.ts';
export { reportedPools } from './methods/manifest-work/reported-pools.ts';
export { UPGRADES_ROLE, UPGRADE_WORK_LABEL, manifestWorkType, upgradeRbacRules } from './works/kind.ts';
export { decideRollout } from './rollout/admission.ts';
export type { NewAdmission, RolloutDecision } from './rollout/admission.ts';
export { openingOf } from './rollout/gates.ts';
export type { RolloutInput } from './rollout/input.ts';
export { forecast } from './rollout/forecast/forecast.ts';
export type { Assumption } from './rollout/forecast/assumptions.ts';
export { hopsAhead } from './rollout/forecast/hops.ts';
export type { Concern, HopAhead } from './rollout/forecast/hops.ts';
export { declaredOf, memberOf, rememberingOrder, reportedOf } from './rollout/member.ts';
export type { Declared, Member, Reported } from './rollout/member.ts';
export { specErrors, waveFinder } from './rollout/policy.ts';
export { EMPTY_RECORD, approvedReleases, failureId, isPaused, skippedFailures } from './rollout/record.ts';
export { describeRelease } from './rollout/release.ts';
export type { Standing } from './rollout/standing.ts';
export { rolloutResultOf } from './rollout/status.ts';
export type { RolloutResult } from './rollout/status.ts';
export { distinctAttempts } from './history/attempts.ts';
export { approvalSubject, destroyDecision } from './history/destroys.ts';
export { NO_ENTRIES } from './history/entries.ts';
export type { Entries } from './history/entries.ts';
export { Ledger } from './history/ledger.ts';
export { newPage, pageSelector, pageWrites } from './history/pages.ts';
export type { PageWrite } from './history/pages.ts';
export { RETENTION_MS } from './history/retention.ts';
