import { isDeepStrictEqual } from 'node:util';
import { secretType } from '../../../crds/base/core-types.ts';
import { annotation } from '../../../crds/base/object.ts';
import type { Manifest, ObjectName } from '../../../crds/base/object.ts';
import { SYN_CLUSTER, SYN_CLUSTER_UID, SYN_TENANT } from '../../../crds/syn-cluster/kind.ts';
import { textAt } from '../../json/paths.ts';
import type { HubType } from './kinds.ts';
import { desire, liveObject } from './objects.ts';
import type { Copy, Desired, Live, Ref, Source } from './objects.ts';
import type { Cluster } from './provider.ts';

export const hubSecretType = secretType as unknown as HubType;
export const PULL_SECRET_KEY = 'pullSecret';
export const SSH_KEY = 'ssh-publickey';

export function secretRef(cluster: Cluster, suffix: string): Ref {
  return { type: hubSecretType, name: `${cluster.name}-${suffix}`, namespace: cluster.namespace };
}

export function source(field: string, reference: Partial<ObjectName> | undefined, keys: string[]): Source {
  return { field, name: reference?.name ?? '', namespace: reference?.namespace, keys };
}

export function credential(cluster: Cluster, keys: string[] = []): Source {
  return { tenant: synTenant(cluster), ...source('install.credential', cluster.install.credential, keys) };
}

/** An administrator takes a cluster from its tenant by removing the UID, or by naming another namespace's credential. */
function synTenant({ resource, install }: Cluster): string | undefined {
  if (annotation(resource, SYN_CLUSTER_UID) === undefined) return undefined;
  const isTenantsNamespace = annotation(resource, SYN_CLUSTER)?.split('/')[0] === install.credential?.namespace;
  return isTenantsNamespace ? (annotation(resource, SYN_TENANT) ?? '') : undefined;
}

export function sourceSecret(live: Pick<Live, 'objects'>, { name, namespace }: Source): Manifest | undefined {
  return liveObject(live, { type: hubSecretType, name, namespace });
}

export function encode(text: string): string {
  return Buffer.from(text).toString('base64');
}

/** Undefined when the key is missing or blank. */
export function secretText(secret: Manifest | undefined, key: string): string | undefined {
  const text = Buffer.from(textAt(secret, 'data', key) ?? '', 'base64').toString();
  return text.trim() === '' ? undefined : text;
}

/** It returns nothing if the source lacks a key, so that a copy is never emptied. */
export function desiredCopy(live: Live, { from, to, renamed = {}, isAdopted }: Copy): Desired[] {
  const secret = sourceSecret(live, from);
  if (from.keys.some((key) => secretText(secret, key) === undefined)) return [];
  const current = liveObject(live, to);
  const entry = (key: string, name = renamed[key] ?? key): [string, unknown] => {
    const isKept = isAdopted && isDeepStrictEqual(meaning(secretText(current, name)), meaning(secretText(secret, key)));
    return [name, isKept ? textAt(current, 'data', name) : textAt(secret, 'data', key)];
  };
  const data = Object.fromEntries(from.keys.map((key) => entry(key)));
  // A Secret's type cannot change, and some tools store a pull secret as Opaque.
  const type = textAt(current, 'type') ?? 'kubernetes.io/dockerconfigjson';
  return [desire(to, '.dockerconfigjson' in data ? { type, data } : { data })];
}

/** A JSON file means the same however it is spaced. In any other value, such as a password, only a last newline is spare. */
function meaning(text = ''): unknown {
  try {
    if (text.trimStart().startsWith('{')) return JSON.parse(text);
  } catch {
    // It only looked like JSON.
  }
  return text.replace(/\r?\n$/, '');
}

export function copiesOf(cluster: Cluster, live: Live): Copy[] {
  return cluster.provider.credentials?.copies(cluster, live) ?? [];
}

export function sourcesOf(cluster: Cluster, live: Pick<Live, 'root'> & Partial<Live>): Source[] {
  return cluster.provider.credentials?.sources(cluster, live) ?? [];
}

export function desiredCopies(cluster: Cluster, live: Live): Desired[] {
  return copiesOf(cluster, live).flatMap((copy) => desiredCopy(live, copy));
}

export function pullSecretCopy(cluster: Cluster): Copy {
  const renamed = { [PULL_SECRET_KEY]: '.dockerconfigjson' };
  return { from: credential(cluster, [PULL_SECRET_KEY]), to: secretRef(cluster, 'pull-secret'), renamed };
}

export function missingFields(values: Record<string, unknown>): string[] {
  return Object.keys(values).flatMap((field) => (values[field] ? [] : [`${field} is required`]));
}

/** The keys of an `authorized_keys` file, however an editor saved it. */
export function sshKeys(text = ''): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
}
