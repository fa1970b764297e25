import { annotation } from '../../../../crds/base/object.ts';
import type { Manifest } from '../../../../crds/base/object.ts';
import { digestOf } from '../../../json/digest.ts';
import { textAt } from '../../../json/paths.ts';
import { condition, quoted } from '../../../lifecycle/model/blocker.ts';
import { AVAILABLE } from '../../../lifecycle/model/health.ts';
import { managedClusterRef } from '../../../lifecycle/model/hub-objects.ts';
import { hubType } from '../../../lifecycle/model/kinds.ts';
import { liveObject } from '../../../lifecycle/model/objects.ts';
import type { Live } from '../../../lifecycle/model/objects.ts';
import type { Cluster } from '../../../lifecycle/model/provider.ts';
import { feedbackConfig, namesIn, namesRule, readBack, valuesOf } from '../../works/feedback.ts';
import {
  AGENT_RULES,
  CLUSTER_VERSION,
  MACHINE_CONFIG,
  agentRule,
  conditionIn,
  manifestIn,
  statusIn,
} from '../../works/works.ts';
import type { RemoteRef, TypeConfig, WorkItem } from '../../works/works.ts';
import type { Route } from '../method.ts';
import { unavailable } from './findings.ts';
import type { Check, Inspection, Trouble } from './findings.ts';
import { wantsChecks } from './reading.ts';
import { removedBetween } from './removed-apis.ts';

/** The checks that ride on a standalone cluster's `watch` work: its ClusterOperators, and the APIs that it will lose. */

/** A work cannot list objects. An operator that a cluster lacks belongs to a disabled capability or to another release. */
export const CLUSTER_OPERATORS = `
  authentication baremetal cloud-controller-manager cloud-credential cluster-api cluster-autoscaler config-operator console
  control-plane-machine-set csi-snapshot-controller dns etcd image-registry ingress insights kube-apiserver
  kube-controller-manager kube-scheduler kube-storage-version-migrator machine-api machine-approver machine-config
  marketplace monitoring network node-tuning olm openshift-apiserver openshift-controller-manager openshift-samples
  operator-lifecycle-manager operator-lifecycle-manager-catalog operator-lifecycle-manager-packageserver service-ca storage`
  .trim()
  .split(/\s+/);

const requestCountType = hubType('apiserver.openshift.io/v1', 'APIRequestCount', 'cluster');
const operatorRef = (name: string): RemoteRef => ({ type: MACHINE_CONFIG.type, name });
const requestCountRef = (name: string): RemoteRef => ({ type: requestCountType, name });

const SYMPTOMS = [
  { kind: 'ClusterOperatorUnavailable', type: 'Available', status: 'False' },
  { kind: 'ClusterOperatorDegraded', type: 'Degraded', status: 'True' },
] as const;

const OPERATOR_PATHS = Object.fromEntries(
  SYMPTOMS.flatMap(({ type }) =>
    Object.entries({ status: 'status', message: 'message', since: 'lastTransitionTime' }).map(([name, field]) => [
      `${type}-${name}`,
      `.status.conditions[?(@.type=="${type}")].${field}`,
    ]),
  ),
);

/** These walk through every API that is served, and so call a removed one without depending on it. */
const WALKERS = JSON.stringify([
  'system:kube-controller-manager',
  'system:cluster-policy-controller',
  'system:serviceaccount:kube-system:generic-garbage-collector',
  'system:serviceaccount:kube-system:namespace-controller',
]);
const anyOf = (owner: string, list: string, item: string, test: string): string =>
  `has(${owner}.${list}) && ${owner}.${list} != null && ${owner}.${list}.exists(${item}, ${test})`;
const HAS_OTHER_CALLERS = anyOf(
  'object.status',
  'last24h',
  'hour',
  anyOf('hour', 'byNode', 'node', anyOf('node', 'byUser', 'user', `!(user.username in ${WALKERS})`)),
);

const NO_OPERATORS =
  'The cluster has no ClusterOperator with a status, or its klusterlet is older than multicluster engine 2.8.';

/** What the `watch` work asks for the checks. */
export interface CheckQuestion {
  /** When the cluster came online. It changes the question, so that answers from before an outage are not trusted. */
  onlineSince: string;
  removedAPIs: Record<string, string>;
}

function predatesChecks(watch: Manifest | undefined): boolean {
  return watch !== undefined && annotation(watch, AGENT_RULES) === undefined;
}

/**
 * A new operator changes no cluster by itself, and the checks need more of the agent's role. So an upgrade that release
 * 0.2.0 began ends without them, and one that it left waiting gets them when it is about to start.
 */
export function areChecksDeferred({ resource, version }: Cluster, watch: Manifest | undefined): boolean {
  const { upgrade, admission } = resource.status ?? {};
  if (!predatesChecks(watch) || !upgrade || upgrade.state === 'Current') return false;
  if (upgrade.attempt) return upgrade.attempt.startedAt !== undefined;
  const isAdmitted = admission !== undefined && admission.id !== upgrade.settled?.admission;
  return upgrade.target === version && !isAdmitted;
}

/** It is undefined while the checks are not read. */
export function checkQuestion(
  cluster: Cluster,
  live: Live,
  route: Route,
  watch: Manifest | undefined,
): CheckQuestion | undefined {
  if (areChecksDeferred(cluster, watch)) return undefined;
  // When a status has been lost, the work still shows that the checks of an upgrade had not ended.
  const wasAsking = !cluster.resource.status?.upgrade && manifestIn(watch, operatorRef('etcd')) !== undefined;
  if (!wantsChecks(cluster, wasAsking ? { ...route, keepsChecks: true } : route)) return undefined;
  const online = condition(liveObject(live, managedClusterRef(cluster)), AVAILABLE, 'True');
  return { onlineSince: online?.since ?? '', removedAPIs: removedBetween(route.running, route.goal) };
}

/** A path for the ClusterVersion. The agent reports a whole work at once, so this value dates all the others. */
export function checkEcho(question: CheckQuestion | undefined): Record<string, string> {
  return question ? { [`checks-${digestOf(question.onlineSince).slice(0, 8)}`]: '.metadata.name' } : {};
}

/** The objects to read, but for the machine-config operator, which the work names in any case. */
export function checkItems(question: CheckQuestion | undefined, withCel: boolean): WorkItem[] {
  if (!question) return [];
  const callers = withCel ? namesRule(`${HAS_OTHER_CALLERS} ? ' others' : ''`) : undefined;
  return [
    ...CLUSTER_OPERATORS.filter((name) => name !== MACHINE_CONFIG.name).map((name) => readBack(operatorRef(name), {})),
    ...Object.keys(question.removedAPIs).map((api) =>
      readBack(requestCountRef(api), { requests: '.status.requestCount' }, callers),
    ),
  ];
}

/** One entry asks all operators the same questions. Repeated for each, they would be a third of the work. */
export function checkConfigs(question: CheckQuestion | undefined): TypeConfig[] {
  return question ? [{ type: MACHINE_CONFIG.type, config: feedbackConfig(OPERATOR_PATHS) }] : [];
}

/** The role keeps these between upgrades, which saves two writes each time. */
export function checkRules(
  { upgrade }: Cluster,
  question: CheckQuestion | undefined,
  watch: Manifest | undefined,
): object[] | undefined {
  if (!question && predatesChecks(watch)) return undefined;
  const refs = upgrade?.checks?.enabled === false ? [] : [operatorRef(''), requestCountRef('')];
  return refs.map((ref) => agentRule(ref, ['get']));
}

export function inspectWithoutWorks(cluster: Cluster, route: Route): Inspection {
  const troubles = [unavailable('clusterOperators', 'The operator may not use ManifestWorks.')];
  return { isAsking: wantsChecks(cluster, route), troubles };
}

export function inspectWatch(watch: Manifest | undefined, question: CheckQuestion | undefined): Inspection {
  const echoes = valuesOf(watch, CLUSTER_VERSION);
  if (!question || !Object.keys(checkEcho(question)).every((name) => name in echoes))
    return { isAsking: question !== undefined, troubles: [notAnswered('clusterOperators')] };
  const operators = CLUSTER_OPERATORS.map(operatorRef);
  const counts = Object.keys(question.removedAPIs).map(requestCountRef);
  const hasNone = !operators.some((ref) => textAt(valuesOf(watch, ref), 'Available-status'));
  const none = hasNone ? [unavailable('clusterOperators', NO_OPERATORS)] : [];
  return {
    isAsking: true,
    troubles: [
      ...(unread(watch, 'clusterOperators', operators) ?? none),
      ...(unread(watch, 'removedAPIs', counts) ?? []),
      ...operators.filter((ref) => isPresent(watch, ref)).flatMap((ref) => operatorTroubles(watch, ref)),
      ...counts.filter((ref) => isPresent(watch, ref)).flatMap((ref) => apiTroubles(watch, ref, question)),
    ],
  };
}

function notAnswered(check: Check): Trouble {
  return unavailable(check, "The cluster's work agent has not answered yet.", true);
}

/** An object that has gone keeps its last values. */
function isPresent(watch: Manifest | undefined, ref: RemoteRef): boolean {
  return conditionIn(statusIn(watch, ref), 'Available').status === 'True';
}

/** The agent's first tries may come before its role has grown, so an error counts as pending too. */
function unread(watch: Manifest | undefined, check: Check, refs: RemoteRef[]): Trouble[] | undefined {
  for (const ref of refs) {
    const { status, message } = conditionIn(statusIn(watch, ref), 'Available');
    if (status === undefined) return [notAnswered(check)];
    const error = `The cluster's work agent cannot read ${ref.type.kind} ${ref.name}: ${quoted(message) ?? ''}.`;
    if (status !== 'True' && status !== 'False') return [unavailable(check, error, true)];
  }
  return undefined;
}

function operatorTroubles(watch: Manifest | undefined, ref: RemoteRef): Trouble[] {
  const values = valuesOf(watch, ref);
  return SYMPTOMS.filter(({ type, status }) => values[`${type}-status`] === status).map(({ kind, type, status }) => {
    const detail = quoted(textAt(values, `${type}-message`));
    const cause = `ClusterOperator ${ref.name} reports ${type}=${status}${detail ? `: ${detail}` : ''}.`;
    return { kind, subject: ref.name, cause, since: textAt(values, `${type}-since`) };
  });
}

/** An agent without CEL cannot tell who the callers are, and then every request counts. */
function apiTroubles(watch: Manifest | undefined, ref: RemoteRef, { removedAPIs }: CheckQuestion): Trouble[] {
  if (!(Number(valuesOf(watch, ref).requests) > 0) || namesIn(watch, ref)?.length === 0) return [];
  const cause = `The API was called in the last 24 hours, and ${removedAPIs[ref.name] ?? ''} removes it. On the cluster, "oc get apirequestcount ${ref.name} -o yaml" names the callers.`;
  return [{ kind: 'RemovedAPIInUse', subject: ref.name, cause, isPrecondition: true }];
}
