import { objectKey } from '../../crds/base/object.ts';
import type { KubeObject, ObjectName, ResourceType } from '../../crds/base/object.ts';
import { at, listAt } from '../../engines/json/paths.ts';
import { BACKUP_LABEL, BACKUP_VALUE, clusterLifecycleKind, hubSecretType } from '../../engines/lifecycle/index.ts';
import { isStatus } from '../../operator/kube/api-error.ts';
import type { ApiError } from '../../operator/kube/api-error.ts';
import type { KubeClient } from '../../operator/kube/client.ts';
import { FEW_CLUSTERS } from '../io/listing-reader.ts';
import type { ListingReader } from '../io/listing-reader.ts';

type Secrets = ReadonlyMap<string, KubeObject>;

/**
 * Saves a plan of many clusters from asking for each Secret by name, wherever the hub gives the same answer in another way.
 *
 * - A plan of most of the fleet lists the Secrets that the operator has made, since it needs most of those. Others, such as
 *   a cluster's admin kubeconfig, never leave the hub, and one that the list lacks is still asked for.
 * - A user who has been refused a Secret is not refused each of the others in turn: the hub is asked once for a namespace.
 */
export function secretReader(real: ListingReader, client: KubeClient): ListingReader {
  let expected = FEW_CLUSTERS;
  let made: Promise<Secrets | undefined> | undefined;
  let refusal: ApiError | undefined;
  const closedNamespaces = new Map<string, Promise<boolean>>();
  const isClosed = (namespace: string): Promise<boolean> => {
    const answer = closedNamespaces.get(namespace) ?? refusesAllSecrets(client, namespace).catch(() => false);
    closedNamespaces.set(namespace, answer);
    return answer;
  };
  const getSecret = async (name: ObjectName): Promise<KubeObject | undefined> => {
    const listed = (await made)?.get(objectKey(name));
    if (listed) return listed;
    if (made && refusal && (await isClosed(name.namespace ?? ''))) throw refusal;
    return real.get(hubSecretType, name).catch((error: unknown) => {
      if (isStatus(error, 403)) refusal = error;
      throw error;
    });
  };
  return {
    ...real,
    expect(clusters) {
      real.expect(clusters);
      if (clusters <= expected) return;
      expected = clusters;
      made = Promise.resolve(made).then(
        (listed) => listed ?? listIfMostOfFleet(client, clusters).catch(() => undefined),
      );
    },
    get: <T extends KubeObject>(type: ResourceType<T>, name: ObjectName) =>
      type.plural === hubSecretType.plural && type.apiVersion === hubSecretType.apiVersion
        ? (getSecret(name) as Promise<T | undefined>)
        : real.get(type, name),
  };
}

async function listIfMostOfFleet(client: KubeClient, clusters: number): Promise<Secrets | undefined> {
  const { length: fleetSize = Infinity } = await client.listSummary(clusterLifecycleKind);
  if (2 * clusters <= fleetSize) return undefined;
  const secrets = await client.list(hubSecretType, { labelSelector: `${BACKUP_LABEL}=${BACKUP_VALUE}` });
  return new Map(secrets.map((secret) => [objectKey(secret.metadata), secret]));
}

/** Only a complete account of the user's rules counts. A webhook that authorizes requests cannot give one. */
async function refusesAllSecrets(client: KubeClient, namespace: string): Promise<boolean> {
  const review = await client.transport.json({
    method: 'POST',
    path: '/apis/authorization.k8s.io/v1/selfsubjectrulesreviews',
    body: { apiVersion: 'authorization.k8s.io/v1', kind: 'SelfSubjectRulesReview', spec: { namespace } },
  });
  const covers = (rule: unknown, field: string, value: string): boolean =>
    listAt(rule, field).some((one) => one === value || one === '*');
  const mayAllow = (rule: unknown): boolean =>
    covers(rule, 'resources', hubSecretType.plural) && covers(rule, 'verbs', 'get');
  const isComplete = at(review, 'status', 'incomplete') === false && !at(review, 'status', 'evaluationError');
  return isComplete && !listAt(review, 'status', 'resourceRules').some(mayAllow);
}
