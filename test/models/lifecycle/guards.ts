import { BUILT, CREATED_FOR, REBUILD, REMOVAL } from '../../../engines/lifecycle/model/annotations.ts';
import { returning, withArguments, withResult } from '../../support/mutation.ts';
import type { Guard } from '../../support/mutation.ts';

/** The guards of the lifecycle's chain, each with the invariant that breaks without it. */

const ABSENT = 'no delete without absent';
const OWNERSHIP = /^no (delete|write) without ownership$/;
const POOLS = 'no pool passes its control plane';
const INSTALL = /second install|etcd key/;
const SSH = 'no new SSH key without intent';
const ORDER = 'no step runs early';

const imageOf = (object) => object?.spec.release?.image;
const annotated = (object, key: string, value: string | undefined) => ({
  ...object,
  metadata: { ...object.metadata, annotations: { ...object.metadata.annotations, [key]: value } },
});
const withoutStep = (step: string) => ({ chainsFor: withResult((steps) => steps.filter(({ name }) => name !== step)) });

function asCreatedFor(cluster, observed) {
  const objects = [...observed.objects].map(([key, live]) => [key, live && annotated(live, CREATED_FOR, cluster.name)]);
  return [cluster, { ...observed, objects: new Map(objects) }];
}

function replacingCopiedKey(cluster, live) {
  const isCopied = [...live.objects.values()].some((one) => one?.metadata.name === `${cluster.name}-ssh-key`);
  return [isCopied ? { ...cluster, install: { ...cluster.install, replaceNodesOnSSHKeyChange: true } } : cluster];
}

/** A decision's reader is the one that is asked for with a barrier. The last reads before a write stay fresh. */
function decidingFromCache(resource, dependencies) {
  return [resource, { ...dependencies, fresh: (barrier) => (barrier ? dependencies.cached : dependencies.fresh()) }];
}

// prettier-ignore
export const guards: Guard[] = [
  ['the last read of the spec', ABSENT, { isStillDeclared: withResult((isSame, { spec }) => isSame || spec.state === 'absent') }],
  ['the last read before a write', /without (present|intent)/, { isStillDeclared: withResult((isSame, { spec }) => isSame || spec.state !== 'absent') }],
  ['deletion protection', ABSENT, { 'chain/#protection': withArguments((cluster) => [{ ...cluster, isProtected: false }]) }],
  ["the ManagedCluster's ownership annotation", /without ownership|needs no acknowledgement/, {
    'guard#notOurs': withResult((blocker, { kind }) => (kind === 'ManagedCluster' ? undefined : blocker)),
  }],
  ["the root's ownership annotation", OWNERSHIP, { 'guard#notOurs': withResult((blocker, { kind }) => (kind === 'ManagedCluster' ? blocker : undefined)) }],
  ["the creator's ownership annotation", OWNERSHIP, { 'chain/#leftovers': withArguments(asCreatedFor) }],
  ['the fresh look before a delete', /ownership|early/, { advance: withArguments(decidingFromCache) }],
  ["other clusters' claims", /another cluster|credential/, { 'chain/#leftovers': withArguments((cluster, observed) => [cluster, { ...observed, claims: new Map() }]) }],
  ['the report of a lost key', 'the etcd key is made once', { etcdKey: withArguments((cluster, live) => [cluster, { ...live, root: undefined }]) }],
  ['the fresh look before the key and its cluster', /etcd key|ownership|pool/, { preconditionsHold: returning(true) }],
  ["the check of other clusters' credentials", 'the credential is never written', { credentialClaim: returning(undefined) }],
  ['the wait for the control plane', POOLS, {
    'hypershift/#releases': withResult((real, _cluster, { root }) => ({ ...real, forPool: (pool) => (pool && imageOf(root)) ?? real.forPool(pool) })),
  }],
  ["a new pool's release", POOLS, {
    'hypershift/#releases': withResult((real, { releaseImage }) => ({ ...real, forPool: (pool) => (pool ? real.forPool(pool) : releaseImage) })),
  }],
  ["the control plane's kept image", /no image change|no downgrade/, {
    'hypershift/#releases': withResult((real, { releaseImage }, { release }) => (release?.controlPlane ? real : { ...real, controlPlane: releaseImage })),
  }],
  ['the kept SSH key', SSH, { 'hypershift/#copies': withArguments(replacingCopiedKey) }],
  ['the record of the SSH key', SSH, { isSshKeyLost: returning(false) }],
  ['the stall of a missing cluster', INSTALL, { missingCluster: returning(undefined) }],
  ['the record that survives a backup', INSTALL, {
    'chain/#evidence': withArguments((cluster) => [{ ...cluster, resource: annotated(cluster.resource, BUILT, undefined) }]),
  }],
  ['an acknowledgement that fits one loss', /second install|etcd key|SSH key/, {
    rebuildToken: returning('loss-0'),
    'chain/#withRoot': withResult((annotations) => ({ ...annotations, [REBUILD]: 'loss-0' })),
  }],
  ['the record of our own destroy', 'our own destroy needs no acknowledgement', {
    wasRemovedByUs: withResult((isOurs, { resource }) => isOurs && resource.metadata.annotations[REMOVAL] !== 'destroyed'),
  }],
  ['the wait for the detach', ORDER, withoutStep('detached')],
  ['the wait for the destroy', ORDER, withoutStep('destroyed')],
  ['the credentials step', /early|comes to rest/, {
    chainsFor: withResult((steps) => steps.map((step) => (step.name === 'credentials' ? { ...step, decide: () => undefined } : step))),
  }],
  ['the search under other providers', /built twice|early/, {
    findRoots: withResult((found, _hub, { provider }) => ({ ...found, roots: found.roots.filter(({ kind }) => kind === provider.rootType.kind) })),
  }],
];
