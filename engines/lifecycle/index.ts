/** The lifecycle's public face. It hands the providers to the chain, and is all that code outside this folder imports. */
import type { ReasonTable } from '../../crds/base/reasons.ts';
import { handshakeReasons } from '../../crds/cluster-lifecycle/handshake-reasons.ts';
import { defineClusterLifecycleKind } from '../../crds/cluster-lifecycle/kind.ts';
import { defineLifecycleProfileKind } from '../../crds/cluster-lifecycle/profile.ts';
import { clusterLifecycleReasons, healthReasons } from '../../crds/cluster-lifecycle/reasons.ts';
import { upgradeReasons } from '../../crds/cluster-lifecycle/upgrade-reasons.ts';
import { rolloutPresenceType } from '../../crds/fleet-rollout/type.ts';
import type { AdoptOptions, Adopter } from './adopt/adopter.ts';
import { inOwnScope } from './adopt/file-reader.ts';
import { createCatalog, rbacRules } from './chain/catalog.ts';
import { decideIn } from './chain/decide.ts';
import { stepNamesIn, wholeNumbersOf } from './chain/inventory.ts';
import { progressIn } from './chain/progress.ts';
import type { HubReader } from './chain/reader.ts';
import { mergeIn, resolveIn } from './chain/resolve.ts';
import type { FleetConverter } from './import/conversion.ts';
import type { Provider } from './model/provider.ts';
import { planRules } from './plan/partial-reader.ts';
import { providers } from './providers/table.ts';

const catalog = createCatalog(providers);

export const clusterLifecycleKind = defineClusterLifecycleKind(providers);
export const lifecycleProfileKind = defineLifecycleProfileKind(providers);
// An upgrade has to know whether its rollout exists.
export const lifecycleRbacRules = rbacRules(catalog, [{ type: rolloutPresenceType, access: 'read' }]);
export const planRbacRules = planRules(lifecycleRbacRules);
export const lifecycleReasons: ReasonTable = Object.fromEntries(
  [
    clusterLifecycleReasons,
    healthReasons,
    handshakeReasons,
    upgradeReasons,
    ...providers.map((provider) => provider.reasons ?? {}),
  ].flatMap((table) => Object.entries(table)),
);
/** Deciding any cluster reads these kinds, whatever its provider. */
export const rootTypes = providers.map(({ rootType }) => rootType);
export const wholeNumberPaths = wholeNumbersOf(catalog);

/** The keys of `install` that the providers add, for code that writes a whole spec. */
export type ProviderKeys = Intersection<KeysOf<(typeof providers)[number]>>;
type KeysOf<P> = P extends Provider<infer Keys> ? Keys : never;
type Intersection<Union> = (Union extends unknown ? (member: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

export const decideChain = decideIn.bind(undefined, catalog);
export const resolveCluster = resolveIn.bind(undefined, catalog);
export const mergeCluster = mergeIn.bind(undefined, catalog);
export const progress = progressIn.bind(undefined, catalog);
export const withOwnScope = inOwnScope.bind(undefined, catalog);
export const stepNames = stepNamesIn.bind(undefined, catalog);

export function providerNamed(name: string): Provider {
  const provider = catalog.providers.find((candidate) => candidate.name === name);
  if (!provider) throw new Error(`There is no provider ${name}.`);
  return provider;
}

/** The importer needs a schema validator and CEL, which the operator should not have to load. */
export async function loadFleetConverter(): Promise<FleetConverter> {
  const { FleetConverter: Converter } = await import('./import/conversion.ts');
  return new Converter(catalog);
}

/** Adoption needs the same validator. */
export async function loadAdopter(hub: HubReader, options: AdoptOptions): Promise<Adopter> {
  const { Adopter: Loaded } = await import('./adopt/adopter.ts');
  return new Loaded(catalog, hub, options);
}

export type { Adoption, AdoptOptions } from './adopt/adopter.ts';
export { fileReader } from './adopt/file-reader.ts';
export { profilesOf } from './chain/claims.ts';
export type { Decision } from './chain/decide.ts';
export { UNKNOWN_HEALTH } from './chain/health.ts';
export type { HistoryUpdate } from './chain/history.ts';
export { emptyHub } from './chain/observe.ts';
export { isAction } from './model/step.ts';
export { manifestObject } from './chain/manifests.ts';
export { hasDestroyBegun, isHeldAtGuard } from './chain/progress.ts';
export type { HubReader, Query } from './chain/reader.ts';
export { sourceError } from './chain/sources.ts';
export { evidenceOf } from './diagnosis/evidence.ts';
export type { Evidence, ObjectQuery } from './model/evidence.ts';
export type { Cascade } from './import/conversion.ts';
export { isFleetFile, readFleetFile } from './import/fleet-file.ts';
export type { FleetFile, Layer, ValuesFile } from './import/fleet-file.ts';
export {
  BACKUP_LABEL,
  BACKUP_VALUE,
  BUILT,
  CREATED_FOR,
  PAUSED_POOLS,
  POST_INSTALL_DONE,
  REBUILD,
  REMOVAL,
} from './model/annotations.ts';
export { isBlocker } from './model/blocker.ts';
export type { Blocker } from './model/blocker.ts';
export { keyOf } from './model/objects.ts';
export type { Desired } from './model/objects.ts';
export { hubNamespaceType, managedClusterType } from './model/kinds.ts';
export type { HubType } from './model/kinds.ts';
export { SSH_KEY, encode, hubSecretType } from './model/secrets.ts';
export { DEFAULT_DESTROY_DELAY, DEFAULT_DESTROY_LIMIT, DEFAULT_SETTINGS, brakeSettings } from './model/settings.ts';
export type { Settings } from './model/settings.ts';
export type { Action, MetadataPatch, Step, Target, Write } from './model/step.ts';
export { applyPatch, patched } from './plan/differences.ts';
export type { Difference } from './plan/differences.ts';
export { heldEndings, planEnding } from './plan/ending.ts';
export type { PlannedCluster } from './plan/ending.ts';
export { nullFields, nullWarning } from './plan/null-fields.ts';
export type { NullField } from './plan/null-fields.ts';
export { Draft } from './plan/draft.ts';
export { OverlayReader } from './plan/overlay.ts';
export { assumeSources, assumeWritten } from './plan/assumptions.ts';
export { clusterChanges, credentialChanges } from './plan/cluster-changes.ts';
export type { ChangedSecrets, Versions } from './plan/cluster-changes.ts';
export { PartialReader } from './plan/partial-reader.ts';
export { CLUSTER_CHANGES, clusterSummary, effectOn, summary, writeEffect } from './plan/plan.ts';
export type { ClusterChange, Effect, PlanResult, ResourcePlan } from './plan/plan.ts';
export { awaitedRemovals, dependentsOfRoot, removalsByEngine } from './plan/removals.ts';
export { renderNew, sharedMachines } from './render/preview.ts';
export { compareVersions, isVersion } from './model/versions.ts';
