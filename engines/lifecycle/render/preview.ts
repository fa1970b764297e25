import type { Manifest } from '../../../crds/base/object.ts';
import { MASK, maskSecrets, maskUrlLogins } from '../../json/masking.ts';
import { mergeLayers } from '../../json/merge.ts';
import { describe } from '../../json/messages.ts';
import { fieldsAt } from '../../json/paths.ts';
import { sources, stepsOf } from '../chain/inventory.ts';
import { beyondLimits } from '../chain/limits.ts';
import { machineConflict } from '../chain/machines.ts';
import { emptyHub } from '../chain/observe.ts';
import { warnings } from '../chain/warnings.ts';
import type { AnyBlocker, Blocker } from '../model/blocker.ts';
import { desire, keyOf } from '../model/objects.ts';
import type { Desired } from '../model/objects.ts';
import type { Cluster } from '../model/provider.ts';
import { SSH_KEY, encode, hubSecretType, secretText } from '../model/secrets.ts';
import type { Settings } from '../model/settings.ts';

export const GENERATED_KEYS = { 'etcd-key': ['key'], 'ssh-key-pair': ['ssh-privatekey', SSH_KEY] };

/** What a hub without the cluster would be given, in order. No Secret need exist, and their values are masked. */
export function previewObjects(cluster: Cluster, settings: Settings): Manifest[] {
  const objects = new Map<string, Manifest>();
  const live = emptyHub(settings, objects);
  const masked = (keys: string[]): object => ({ data: Object.fromEntries(keys.map((key) => [key, encode(MASK)])) });
  const pretend = (object: Manifest, keys: string[]): void =>
    void objects.set(keyOf(object), mergeLayers(objects.get(keyOf(object)), object, masked(keys)) as Manifest);
  for (const { name, namespace, keys } of sources(cluster))
    pretend(desire({ type: hubSecretType, name, namespace }).object, keys);
  const preview = (): Desired[] => stepsOf(cluster).flatMap((step) => step.preview?.(cluster, live) ?? []);
  // Other objects may be made from a generated key, so the keys are put in place before the real pass.
  for (const { object, generate } of cluster.provider.credentials?.secrets?.(cluster, live).objects ?? [])
    if (generate) pretend(object, GENERATED_KEYS[generate]);

  return preview().map(({ object, generate, isManifest }) => {
    const shown = readable((generate && objects.get(keyOf(object))) ?? object);
    // Our own Secrets are made from masked sources, so what is left in them is the user's spec, such as an install-config.
    return maskUrlLogins(shown.kind === hubSecretType.kind && !isManifest ? shown : maskSecrets(shown)) as Manifest;
  });
}

function readable(object: Manifest): Manifest {
  if (object.apiVersion !== 'v1' || object.kind !== 'Secret') return object;
  const { data, ...rest } = object;
  const entries = Object.keys(fieldsAt(data)).map((key) => [key, secretText(object, key) ?? '']);
  return { ...rest, stringData: Object.fromEntries(entries) as object };
}

export type Rendered = { objects: Manifest[]; warnings: string[] } | AnyBlocker;

/** The objects and the chain's warnings for a cluster that is wanted. */
export function renderNew(cluster: Cluster, settings: Settings): Rendered {
  if (cluster.install.adopted)
    return {
      objects: [],
      warnings: ['install.adopted is true, so nothing is built. `fleetwright plan` shows what would change.'],
    };
  const hub = emptyHub(settings);
  return beyondLimits(cluster, hub) ?? { objects: previewObjects(cluster, settings), warnings: warnings(cluster, hub) };
}

/** By cluster, the refusal of each that names a machine which an earlier one of these names too. */
export function sharedMachines(clusters: Cluster[]): Map<string, Blocker> {
  const owners = new Map<string, Cluster>();
  const refusals = new Map<string, Blocker>();
  for (const cluster of clusters) {
    for (const address of cluster.provider.machines?.declared(cluster.install) ?? []) {
      const owner = owners.get(address.key) ?? cluster;
      owners.set(address.key, owner);
      if (owner.name !== cluster.name) refusals.set(cluster.name, machineConflict(address, describe(owner.resource)));
    }
  }
  return refusals;
}
