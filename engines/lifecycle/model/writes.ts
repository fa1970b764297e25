import { annotation, isRecord, isTerminating } from '../../../crds/base/object.ts';
import type { Manifest } from '../../../crds/base/object.ts';
import { stall } from '../../../crds/base/result.ts';
import { afterApply, withValue } from '../../json/apply.ts';
import { digestOf } from '../../json/digest.ts';
import { changesTo } from '../../json/drift.ts';
import { mergeLayers } from '../../json/merge.ts';
import { describe, kubectl, mergePatchWords } from '../../json/messages.ts';
import { at } from '../../json/paths.ts';
import { asStored } from '../../json/respelling.ts';
import { APPLIED_FOR, BACKUP_LABEL, BACKUP_VALUE, CREATED_FOR, DIGEST } from './annotations.ts';
import { finalizersNote, overdue } from './blocker.ts';
import type { Blocker } from './blocker.ts';
import { judge } from './harm/judge.ts';
import { managedClusterRef } from './hub-objects.ts';
import { hubNamespaceType, managedClusterType } from './kinds.ts';
import { keyOf, liveObject } from './objects.ts';
import type { Desired, Live } from './objects.ts';
import type { Cluster } from './provider.ts';
import type { Action, Observed, Target, Write } from './step.ts';

const PATIENCE_MS = 10 * 60_000;

/** The writes that bring the hub to these objects, but for any harm that is held. It is undefined when none is needed. */
export function converge(cluster: Cluster, observed: Observed, objects: Desired[]): Action | Blocker | undefined {
  const writes: Write[] = [];
  for (const desired of objects) {
    const live = observed.objects.get(keyOf(desired.object));
    if (live && isTerminating(live)) return terminating({ type: desired.type, live }, observed);
    const whole = writeFor(cluster, observed, desired);
    if (!whole) continue;
    const claim =
      observed.claims.get(keyOf(desired.object)) ?? (desired.isManifest ? ownClaim(cluster, live) : undefined);
    if (claim) return stall('ObjectConflict', `${describe(desired.object)} is not written, because ${claim}.`);
    const write = allowedPart(cluster, observed, desired, whole);
    if (!write) continue;
    writes.push(write);
    // Later objects may be made from the generated value, so they wait for the next round.
    if (write.generate) break;
  }
  return writes.length > 0 ? { do: 'apply', writes } : undefined;
}

/** A held change holds only itself, so the object's other changes are still written. */
function allowedPart(cluster: Cluster, observed: Observed, desired: Desired, whole: Write): Write | undefined {
  const held = whole.harms.filter((harm) => !observed.allows(harm));
  if (held.length === 0) return whole;
  if (held.some(({ kept }) => !kept)) return undefined;
  const kept = held.flatMap((harm) => harm.kept ?? []);
  const object = kept.reduce<unknown>(
    (all, [path, value]) => withValue(all, path, value, whole.live),
    desired.object,
  ) as Manifest;
  const isPatchHeld = kept.some(([path]) => at(desired.patch, ...path) !== undefined);
  const rest = { ...desired, object, patch: isPatchHeld ? undefined : desired.patch, fallback: undefined };
  // The old digest stays. The new one would say that the held values had been applied, and then dropped by the engine.
  const write = writeFor(cluster, observed, rest, true);
  return write?.harms.every(observed.allows) ? write : undefined;
}

/** A manifest must not reach another cluster's own objects, such as its etcd key. */
function ownClaim({ name }: Cluster, live: Manifest | undefined): string | undefined {
  const creator = annotation(live, CREATED_FOR) ?? name;
  return creator === name || annotation(live, APPLIED_FOR)
    ? undefined
    : `it belongs to the cluster ${creator}. Rename one of them`;
}

/** Undefined when the live object needs no write. `isPartial` says that some declared values have been left out. */
export function writeFor(cluster: Cluster, observed: Live, desired: Desired, isPartial = false): Write | undefined {
  const { type, generate, declared, isManifest, patch } = desired;
  const live = observed.objects.get(keyOf(desired.object));
  if (live && desired.once) return undefined;
  const digest = isEmpty(declared) ? undefined : digestOf(declared);
  const wanted = live ? inEngineSpelling(desired, live, digest) : desired.object;
  const recorded = isPartial ? annotation(live, DIGEST) : digest;
  const changes = live ? pathsToWrite(live, { ...desired, object: wanted }, recorded) : [];
  if (live && changes.length === 0) return undefined;
  const object = annotated(backedUp(desired, wanted, live), {
    [CREATED_FOR]: live ? annotation(live, CREATED_FOR) : cluster.name,
    [APPLIED_FOR]: isManifest ? cluster.name : undefined,
    [DIGEST]: recorded,
  });
  const preconditions = (desired.preconditions ?? []).map((ref) => ({ ref, seen: liveObject(observed, ref) }));
  const fallback = desired.fallback && writeFor(cluster, observed, desired.fallback)?.object;
  const after = live ? (mergeLayers(afterApply(live, object), patch) as Manifest) : object;
  const harms = judge(cluster, observed, { before: live, after });
  return { type, object, generate, ...(patch && { patch }), live, changes, harms, preconditions, fallback };
}

/** Each Secret that we make is labelled for the hub's backup. The label alone is no reason to write one again. */
function backedUp({ type, isManifest }: Desired, object: Manifest, live: Manifest | undefined): Manifest {
  const value = live ? live.metadata.labels?.[BACKUP_LABEL] : BACKUP_VALUE;
  if (type.kind !== 'Secret' || isManifest || value === undefined) return object;
  return mergeLayers(object, { metadata: { labels: { [BACKUP_LABEL]: value } } }) as Manifest;
}

/**
 * While the declared values are the ones that we last applied, whatever the live object lacks or adds is the engine's
 * doing. After an edit it may be the user's, and is then written, unless the field cannot change anyway.
 */
function inEngineSpelling({ object, immutable }: Desired, live: Manifest, digest: string | undefined): Manifest {
  if (!immutable) return object;
  const recorded = annotation(live, DIGEST);
  const spec = asStored(object.spec, live.spec, 'spec', {
    wasDropped: (path) => (recorded !== undefined && recorded === digest) || immutable(path) !== undefined,
    wasFilled: (path) => recorded === undefined || recorded === digest || immutable(path) !== undefined,
  });
  return { ...object, spec };
}

function pathsToWrite(live: Manifest, desired: Desired, digest: string | undefined): string[] {
  const { object, isManifest } = desired;
  const recorded = annotation(live, DIGEST);
  const ours = Object.fromEntries([CREATED_FOR, APPLIED_FOR, DIGEST].map((name) => [name, annotation(live, name)]));
  const changes = changesTo(live, annotated(backedUp(desired, object, live), ours));
  const paths = changes.map(({ path }) => path);
  if (recorded === undefined) return paths;
  if (recorded !== digest) return paths.length > 0 ? paths : [`metadata.annotations.${DIGEST}`];
  // Neither the user nor anyone else has edited these fields, so they differ only in how the server spells them.
  return isManifest && changes.every(({ isStillOurs }) => isStillOurs) ? [] : paths;
}

function isEmpty(value: unknown): boolean {
  return value === undefined || (isRecord(value) && Object.keys(value).length === 0);
}

function annotated(object: Manifest, added: Record<string, string | undefined>): Manifest {
  const annotations = Object.assign({}, object.metadata.annotations);
  for (const [name, value] of Object.entries(added)) if (value !== undefined) annotations[name] = value;
  return isEmpty(annotations) ? object : { ...object, metadata: Object.assign({}, object.metadata, { annotations }) };
}

/** A wait for an accepted delete to finish, which becomes a stall when it has lasted too long. */
export function terminating({ type, live }: Target, { now }: Observed): Blocker {
  const patience = (blocker: Blocker): Blocker => overdue(blocker, live.metadata.deletionTimestamp, PATIENCE_MS, now);
  const state = `${describe(live)} is Terminating${finalizersNote(live)}.`;
  if (type.kind === hubNamespaceType.kind) {
    const command = kubectl('get', type, live.metadata, '-o', 'jsonpath={.status.conditions}');
    const message = `${state} Nothing can be created in it until it is gone. If that lasts, see which objects remain, and release their finalizers.`;
    return patience(stall('NamespaceTerminating', message, command));
  }
  const command = kubectl('patch', type, live.metadata, ...mergePatchWords({ metadata: { finalizers: null } }));
  const message = `${state} If the finalizer's owner can no longer finish, remove it.`;
  return patience(
    stall(type === managedClusterType ? 'ManagedClusterTerminating' : 'ObjectTerminating', message, command),
  );
}

/** Until the cluster exists, nothing shows that an object we did not create is the cluster's to overwrite. */
export function refuseOverwrite(
  cluster: Cluster,
  { root }: Observed,
  plan: Action | Blocker | undefined,
): Action | Blocker | undefined {
  if (root || plan?.do !== 'apply') return plan;
  const theirs = plan.writes.find(({ live }) => live && annotation(live, CREATED_FOR) !== cluster.name);
  if (!theirs) return plan;
  const command = kubectl(
    'annotate --overwrite',
    theirs.type,
    theirs.object.metadata,
    `${CREATED_FOR}=${cluster.name}`,
  );
  return stall(
    'ObjectConflict',
    `${describe(theirs.object)} was there before this cluster, with other contents, and is not overwritten. Remove it, or hand it over.`,
    command,
  );
}

/** A ManagedCluster that the cache does not show yet would mean that the cluster exists already. */
export function onlyIfNew(cluster: Cluster, desired: Desired): Desired {
  return { ...desired, preconditions: [...(desired.preconditions ?? []), managedClusterRef(cluster)] };
}
