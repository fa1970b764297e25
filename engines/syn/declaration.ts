import { SHARD_LABEL, annotation, objectKey, shardOf } from '../../crds/base/object.ts';
import { stall } from '../../crds/base/result.ts';
import type { Result } from '../../crds/base/result.ts';
import { VERSION } from '../../crds/cluster-lifecycle/shared-fields.ts';
import type { ClusterLifecycle } from '../../crds/cluster-lifecycle/kind.ts';
import { SYN_ANNOTATIONS, SYN_CLUSTER, SYN_TENANT } from '../../crds/syn-cluster/kind.ts';
import type { SynCluster } from '../../crds/syn-cluster/kind.ts';
import { mergeLayers } from '../json/merge.ts';
import { shortList } from '../json/messages.ts';
import { at } from '../json/paths.ts';
import type { Fields } from '../json/paths.ts';
import { clusterLifecycleKind, isHeldAtGuard, providerNamed } from '../lifecycle/index.ts';
import { urlSecretName } from './bootstrap.ts';
import { ownershipAnnotations } from './ownership.ts';
import { tenantOf } from './tenancy.ts';

/** These settings are chosen by the hub's administrator alone. */
export interface SynSettings {
  /** A tenant may never choose this URL, because a Job on the hub fetches it. */
  apiUrl: string | undefined;
  /** Whether a token that is sent to `apiUrl` would cross a network unencrypted. */
  isPlainHttp: boolean;
  allowsPlainHttp: boolean;
  defaultVersion: string;
  profiles: string[];
  /** What the name of each new cluster must begin with. It may be empty. */
  namePrefix: string;
  /** This is the operator's own namespace, where no tenant can edit the install URL. */
  namespace: string;
}

interface Input {
  /** The key of the Cluster's fact or annotation that holds the value. */
  key: string;
  form: RegExp;
  /** This text completes the words "must be" in an error message. */
  expected: string;
}

const LABEL = '[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?';
const DOTTED = new RegExp(`^(?=.{1,253}$)${LABEL}(\\.${LABEL})*$`);
/** Project Syn's design provisions through Hive. */
export const synProvider = providerNamed('hive');
const platforms = synProvider.spec?.platforms?.filter(({ isOpenToTenants }) => isOpenToTenants) ?? [];
const CLOUDS = platforms.map(({ name }) => name);

const inputs = {
  cloud: { key: 'cloud', form: new RegExp(`^(${CLOUDS.join('|')})$`), expected: `one of ${CLOUDS.join(', ')}` },
  region: {
    key: 'region',
    form: new RegExp(`^${LABEL}$`),
    expected: "the cloud's name for a region, such as us-east-2",
  },
  baseDomain: { key: SYN_ANNOTATIONS.baseDomain, form: DOTTED, expected: 'a DNS name, such as example.com' },
  secret: {
    key: SYN_ANNOTATIONS.credentialsSecret,
    form: DOTTED,
    expected: "the name of a Secret in the Cluster's own namespace",
  },
  version: {
    key: SYN_ANNOTATIONS.version,
    form: new RegExp(`(?=.{1,100}$)${VERSION}`),
    expected: 'x.y.z, such as 4.20.8',
  },
  projectID: {
    key: SYN_ANNOTATIONS.gcpProject,
    form: /^[a-z][-a-z0-9.:]{0,252}$/,
    expected: "a Google Cloud project's ID",
  },
  baseDomainResourceGroupName: {
    key: SYN_ANNOTATIONS.azureResourceGroup,
    form: /^[-\w.()]{1,90}$/,
    expected: "the resource group of the base domain's DNS zone",
  },
  destroyOnRemoval: { key: SYN_ANNOTATIONS.destroyOnRemoval, form: /^(true|false)$/, expected: '"true" or "false"' },
} satisfies Record<string, Input>;

const platformInputs: Record<string, Input> = inputs;

function isFact({ key }: Input): boolean {
  return !key.includes('/');
}

function fieldOf(input: Input): string {
  return isFact(input) ? `spec.facts.${input.key}` : `the annotation ${input.key}`;
}

export const CREDENTIAL_FIELD = fieldOf(inputs.secret);

/**
 * Builds the ClusterLifecycle for a Cluster. Only single words of the tenant's reach it, each checked against a
 * pattern.
 */
export function declare(
  cluster: SynCluster,
  live: ClusterLifecycle | undefined,
  settings: SynSettings,
): ClusterLifecycle | Result {
  const errors: string[] = [];
  const read = (input: Input, fallback?: string): string => {
    const value =
      (isFact(input) ? cluster.spec?.facts?.[input.key] : annotation(cluster, input.key))?.trim() || fallback;
    if (value === undefined) errors.push(`${fieldOf(input)} is missing, and must be ${input.expected}`);
    else if (!input.form.test(value))
      errors.push(`${fieldOf(input)} is ${JSON.stringify(value.slice(0, 64))}, and must be ${input.expected}`);
    return value ?? '';
  };
  const cloud = read(inputs.cloud);
  const required = platforms.find(({ name }) => name === cloud)?.required ?? ['region'];
  const platform = Object.fromEntries(
    required.flatMap((field) => (platformInputs[field] ? [[field, read(platformInputs[field])]] : [])),
  );
  const { name, namespace } = cluster.metadata;
  const spec = {
    // An existing cluster keeps its version and profiles, so that a new default changes only new clusters.
    version: read(inputs.version, live?.spec.version ?? settings.defaultVersion),
    profiles: live ? live.spec.profiles : settings.profiles.length > 0 ? settings.profiles : undefined,
    install: {
      engine: synProvider.name,
      credential: { namespace, name: read(inputs.secret) },
      baseDomain: read(inputs.baseDomain),
      postInstall: {
        manifestURLSecret: urlSecretName(name, settings.namespace),
        allowPlainHTTP: (settings.isPlainHttp && settings.allowsPlainHttp) || undefined,
      },
      hive: {
        platform: { [cloud]: platform },
        ...machines(live, settings),
        clusterDeployment: { metadata: { annotations: ownershipAnnotations(cluster) } },
        clusterImageSet: true,
        generateSSHKey: true,
      },
    },
  };
  read(inputs.destroyOnRemoval, 'false');
  if (errors.length > 0) return stall('InvalidCluster', `Nothing has been changed: ${shortList(errors, '; ')}.`);

  const shard = shardOf(cluster);
  const annotations = { [SYN_CLUSTER]: objectKey(cluster.metadata), ...ownershipAnnotations(cluster) };
  const metadata = { name, annotations, labels: shard ? { [SHARD_LABEL]: shard } : undefined };
  const { apiVersion, kind } = clusterLifecycleKind;
  const desired = mergeLayers(
    { apiVersion, kind, metadata, spec },
    safeguards(cluster, live),
  ) as unknown as ClusterLifecycle;
  return (live?.status?.built && immutableChange(desired, live)) ?? desired;
}

/** What a ClusterLifecycle needs to hold its tenant to, whatever else is wrong with the Cluster. */
export function safeguards(cluster: SynCluster, live: ClusterLifecycle | undefined): Fields {
  return {
    metadata: { annotations: { [SYN_TENANT]: tenantOf(cluster, live) } },
    spec: { install: { hive: { untrustedCredential: true } } },
  };
}

/**
 * A list replaces the one beneath it, so workers that were declared here would hide a profile's. Without either, the
 * installer and the MachinePool have three. An existing cluster keeps what it has.
 */
function machines(live: ClusterLifecycle | undefined, { profiles }: SynSettings): Fields {
  const controlPlane = { name: 'master', replicas: 3 };
  if (live) {
    const hive = at(live.spec.install, 'hive');
    return {
      installConfig: { controlPlane, compute: at(hive, 'installConfig', 'compute') },
      machinePool: { replicas: at(hive, 'machinePool', 'replicas') },
    };
  }
  if (profiles.length > 0) return { installConfig: { controlPlane }, machinePool: {} };
  return { installConfig: { controlPlane, compute: [{ name: 'worker', replicas: 3 }] }, machinePool: { replicas: 3 } };
}

/**
 * The ClusterLifecycle would refuse these changes too, but would name its own fields, which the tenant does not know.
 */
function immutableChange(desired: ClusterLifecycle, live: ClusterLifecycle): Result | undefined {
  const immutable = ({ spec: { install } }: ClusterLifecycle): [Input, unknown][] => {
    const blocks = at(install, 'hive', 'platform');
    const { name: cloud = '', required = [] } = platforms.find(({ name }) => at(blocks, name) !== undefined) ?? {};
    const fields = required.flatMap((field): [Input, unknown][] =>
      platformInputs[field] ? [[platformInputs[field], at(blocks, cloud, field)]] : [],
    );
    return [[inputs.cloud, cloud], [inputs.baseDomain, install?.baseDomain], ...fields];
  };
  // A stalled ClusterLifecycle may hold a value that was changed after the build, and the tenant must be able to revert
  // it.
  if (isHeldAtGuard(live)) return undefined;
  const wanted = new Map(immutable(desired));
  const [input, value] = immutable(live).find(([one, built]) => wanted.get(one) !== built) ?? [];
  if (!input) return undefined;
  const message = `The cluster was built with ${String(value)}, which cannot change. Revert ${fieldOf(input)}; nothing has been changed.`;
  return stall('FixedFieldChanged', message);
}
