import { annotation } from '../../../../crds/base/object.ts';
import type { Manifest } from '../../../../crds/base/object.ts';
import { stall } from '../../../../crds/base/result.ts';
import { digestOf } from '../../../json/digest.ts';
import { mergeLayers } from '../../../json/merge.ts';
import { at, fieldsAt, textAt } from '../../../json/paths.ts';
import { copyInUse } from '../../model/adoption.ts';
import { rootRef } from '../../model/hub-objects.ts';
import { desire, liveObject } from '../../model/objects.ts';
import type { Copy, Live, Ref, Rendering } from '../../model/objects.ts';
import { SSH_KEY, credential, pullSecretCopy, secretRef, secretText, sourceSecret } from '../../model/secrets.ts';
import type { HyperShiftBlocker } from './reasons.ts';
import type { HyperShiftCluster } from './schema.ts';

/** A hosted cluster's keys. A new etcd key makes its data unreadable, and a new SSH key replaces every node. */

/** On the ClusterLifecycle: a digest of the SSH key that a hosted cluster's nodes have. */
const SSH_KEY_DIGEST = 'fleetwright.io/ssh-key-digest';
const SSH_FILE = 'id_rsa.pub';
const ASK = 'set install.replaceNodesOnSSHKeyChange to true';

export function etcdKeyRef(cluster: HyperShiftCluster): Ref {
  return { isIrreplaceable: true, ...secretRef(cluster, 'etcd-encryption-key') };
}

export function sshKeyRef(cluster: HyperShiftCluster): Ref {
  return { isIrreplaceable: true, ...secretRef(cluster, 'ssh-key') };
}

/**
 * We generate the etcd key, except on KubeVirt, where HyperShift makes its own, and where the user names a key or a
 * KMS. A cluster that exists keeps its key unless the spec says otherwise, because someone may have rotated it.
 */
export function secretEncryption(cluster: HyperShiftCluster, root: Manifest | undefined): unknown {
  const { platform, hostedCluster: overlay } = cluster.install;
  const declared = fieldsAt(overlay?.spec, 'secretEncryption');
  const current = root && fieldsAt(root, 'spec', 'secretEncryption');
  if (declared.type === 'kms' || (platform === 'KubeVirt' && declared.type)) return declared;
  if (current) return current.type ? mergeLayers(current, declared) : overlay?.spec?.secretEncryption;
  const ours = { type: 'aescbc', aescbc: { activeKey: { name: etcdKeyRef(cluster).name } } };
  return platform === 'KubeVirt' ? undefined : mergeLayers(ours, declared);
}

export function needsEtcdKey(cluster: HyperShiftCluster, root: Manifest | undefined): boolean {
  const activeKey = textAt(secretEncryption(cluster, root), 'aescbc', 'activeKey', 'name');
  return cluster.install.platform !== 'KubeVirt' && activeKey === etcdKeyRef(cluster).name;
}

function etcdKey(cluster: HyperShiftCluster, live: Live): Rendering {
  if (!needsEtcdKey(cluster, live.root)) return { objects: [] };
  const ref = etcdKeyRef(cluster);
  const key = liveObject(live, ref);
  if ((key ?? live.root) && !textAt(key, 'data', 'key')) {
    const remedy = live.root
      ? `A new key could not read the cluster's etcd, so none is made. Restore it from a backup, or from its copy in namespace ${cluster.namespace}-${cluster.name}.`
      : 'Restore the key, or delete the Secret to have a new one made.';
    const error = key ? 'has no "key"' : 'is gone';
    return { objects: [], held: stall('EtcdKeyLost', `Secret ${cluster.namespace}/${ref.name} ${error}. ${remedy}`) };
  }
  return { objects: [{ ...desire(ref), once: true, generate: 'etcd-key', preconditions: [rootRef(cluster)] }] };
}

/** HyperShift also replaces the nodes when the name of either Secret changes, so a cluster that exists keeps its own. */
export function secretReferences(
  cluster: HyperShiftCluster,
  root: Manifest | undefined,
): { pullSecret: unknown; sshKey: unknown } {
  const keepsSshKey = root && !cluster.install.replaceNodesOnSSHKeyChange;
  return {
    pullSecret: at(root, 'spec', 'pullSecret') ?? { name: secretRef(cluster, 'pull-secret').name },
    sshKey: keepsSshKey ? at(root, 'spec', 'sshKey') : { name: sshKeyRef(cluster).name },
  };
}

export function copies(cluster: HyperShiftCluster, live: Live): Copy[] {
  const sshKey = { from: credential(cluster, [SSH_KEY]), to: sshKeyRef(cluster), renamed: { [SSH_KEY]: SSH_FILE } };
  const isUnused = !cluster.install.adopted && otherSecret(cluster, live, 'pullSecret') !== undefined;
  const pullSecret = copyInUse(
    cluster,
    { ...pullSecretCopy(cluster), isUnused },
    textAt(live.root, 'spec', 'pullSecret', 'name'),
  );
  const isKept = live.root && !cluster.install.replaceNodesOnSSHKeyChange && copiedSshKey(cluster, live);
  return isKept || !followsSshKey(cluster) || isSshKeyLost(cluster, live) ? pullSecret : [...pullSecret, sshKey];
}

/** An adopted cluster's nodes have their SSH key already, or none, so the credential's is read only on request. */
export function followsSshKey({ install }: HyperShiftCluster): boolean {
  return !install.adopted || install.replaceNodesOnSSHKeyChange === true;
}

export function keys(cluster: HyperShiftCluster, live: Live): Rendering {
  const etcd = etcdKey(cluster, live);
  return { ...etcd, held: etcd.held ?? lostSshKey(cluster, live) };
}

export function rememberSshKey(cluster: HyperShiftCluster, live: Live): Record<string, string> {
  const key = copiedSshKey(cluster, live);
  return key ? { [SSH_KEY_DIGEST]: digestOf(key) } : {};
}

/** Whether this Secret has the key that the nodes were given, as far as that was recorded. */
export function isBuiltWithSshKey({ resource }: HyperShiftCluster, secret: Manifest): boolean {
  const given = digestOf(secretText(secret, SSH_FILE) ?? '');
  return (annotation(resource, SSH_KEY_DIGEST) ?? given) === given;
}

export function keyWarnings(cluster: HyperShiftCluster, live: Live): string[] {
  if (!live.root) return [];
  const { adopted } = cluster.install;
  const declared = (field: string): boolean => at(cluster.install.hostedCluster?.spec, field) !== undefined;
  const pullSecret = adopted ? undefined : otherSecret(cluster, live, 'pullSecret');
  const hasOtherKey = adopted
    ? differsFromAdoptedKey(cluster, live)
    : otherSecret(cluster, live, 'sshKey') !== undefined || copiedSshKey(cluster, live) !== wantedSshKey(cluster, live);
  return [
    ...(pullSecret !== undefined && !declared('pullSecret')
      ? [
          `The cluster keeps its pull secret in Secret ${cluster.namespace}/${pullSecret}, which install.credential does not update. To switch, which replaces every node, set install.hostedCluster.spec.pullSecret.name to ${secretRef(cluster, 'pull-secret').name}.`,
        ]
      : []),
    ...(hasOtherKey && !declared('sshKey') && !cluster.install.replaceNodesOnSSHKeyChange
      ? [
          `The nodes keep the SSH key that they were built with, not the credential's. To give them that one, which replaces every node, ${ASK}.`,
        ]
      : []),
  ];
}

/** The Secret that the HostedCluster names in this field, if it is not our copy. It is empty when none is named. */
function otherSecret(cluster: HyperShiftCluster, { root }: Live, field: 'pullSecret' | 'sshKey'): string | undefined {
  const ours = field === 'sshKey' ? sshKeyRef(cluster) : secretRef(cluster, 'pull-secret');
  const named = textAt(root, 'spec', field, 'name') ?? '';
  return root && named !== ours.name ? named : undefined;
}

function differsFromAdoptedKey(cluster: HyperShiftCluster, live: Live): boolean {
  const named = { ...sshKeyRef(cluster), name: textAt(live.root, 'spec', 'sshKey', 'name') ?? '' };
  const wanted = wantedSshKey(cluster, live)?.trim();
  return wanted !== undefined && wanted !== secretText(liveObject(live, named), SSH_FILE)?.trim();
}

function copiedSshKey(cluster: HyperShiftCluster, live: Live): string | undefined {
  return secretText(liveObject(live, sshKeyRef(cluster)), SSH_FILE);
}

function wantedSshKey(cluster: HyperShiftCluster, live: Live): string | undefined {
  return secretText(sourceSecret(live, credential(cluster)), SSH_KEY);
}

/** The copy is gone, and making it again from the credential would give the nodes another key. */
function isSshKeyLost(cluster: HyperShiftCluster, live: Live): boolean {
  const built = annotation(cluster.resource, SSH_KEY_DIGEST);
  if (!live.root || built === undefined || cluster.install.adopted || cluster.install.replaceNodesOnSSHKeyChange)
    return false;
  if (copiedSshKey(cluster, live) !== undefined || otherSecret(cluster, live, 'sshKey') !== undefined) return false;
  return built !== digestOf(wantedSshKey(cluster, live) ?? '');
}

function lostSshKey(cluster: HyperShiftCluster, live: Live): HyperShiftBlocker | undefined {
  const message = `Secret ${cluster.namespace}/${sshKeyRef(cluster).name} is gone, and the credential's ${SSH_KEY} is not the key that it held. Restore the Secret or, to take the new key and replace every node, ${ASK}.`;
  return isSshKeyLost(cluster, live) ? stall('SSHKeyLost', message) : undefined;
}
