import { annotation } from '../../../../crds/base/object.ts';
import type { Manifest } from '../../../../crds/base/object.ts';
import { digestOf } from '../../../json/digest.ts';
import { DIGEST } from '../../../lifecycle/model/annotations.ts';
import type { Desired } from '../../../lifecycle/model/objects.ts';
import type { Cluster } from '../../../lifecycle/model/provider.ts';
import { checkConfigs, checkEcho, checkItems, checkRules } from '../../cluster/checks/watch.ts';
import type { CheckQuestion } from '../../cluster/checks/watch.ts';
import { conditionPaths, namesRule, readBack } from '../../works/feedback.ts';
import {
  ADMIN_ACKS,
  ADMIN_GATES,
  CLUSTER_VERSION,
  MACHINE_CONFIG,
  PAUSED_AT,
  PAUSED_BY_US,
  REVISION,
  desiredWork,
  manifestIn,
  poolRef,
} from '../../works/works.ts';
import type { WorkItem } from '../../works/works.ts';

/** The work that reads a cluster back. Its agent returns only single values, so each needs a path of its own. */

/** The part of the work that changes. */
export interface Questions {
  /** The release whose offer is wanted. */
  hop: string | undefined;
  acks: string[];
  pools: string[];
  /** When a due cluster came online. It changes the questions, so that feedback from before an outage is not trusted. */
  onlineSince?: string | undefined;
}

/** The real graphs have at most nine risks on an edge. */
export const MAX_RISKS = 16;
/** A release is in about a dozen channels at most. */
export const MAX_CHANNELS = 16;
const MAX_NAMES = 32;
const REQUIRED_POOL = 'operator.machineconfiguration.openshift.io/required-for-upgrade';

/** Feedback carries no generation, so one value is named after the questions. Its arrival shows that all are answered. */
export function echoOf(questions: Questions): string {
  return `answers-${digestOf(questions).slice(0, 12)}`;
}

interface Watching {
  cluster: Cluster;
  questions: Questions;
  checks: CheckQuestion | undefined;
  watch: Manifest | undefined;
}

export function watchWork({ cluster, questions, checks, watch: live }: Watching): Desired {
  const echoes = { [echoOf(questions)]: '.metadata.name', ...checkEcho(checks) };
  const items = (withCel: boolean): WorkItem[] => [
    // The agent reads in this order, so a pool's values are never older than the ClusterVersion's.
    readBack(CLUSTER_VERSION, { ...echoes, ...VERSION_PATHS, ...offerPaths(questions.hop) }),
    ...questions.pools.map((name) => readBack(poolRef(name), POOL_PATHS)),
    readBack(ADMIN_ACKS, {
      ...REVISION_PATH,
      ...Object.fromEntries(questions.acks.map((key) => [key, keyPath('.data', key)])),
    }),
    ...(withCel || checks
      ? [readBack(MACHINE_CONFIG, {}, withCel ? keysOf('object.status.extension') : undefined)]
      : []),
    ...(withCel ? [readBack(ADMIN_GATES, {}, keysOf('object.data'))] : []),
    ...checkItems(checks, withCel),
  ];
  const options = { rules: checkRules(cluster, checks, live), typeConfigs: checkConfigs(checks) };
  const work = (withCel: boolean): Desired => desiredWork(cluster, 'watch', items(withCel), options);
  // A hub before multicluster engine 2.10 refuses conditionRules. It is asked again whenever the questions change.
  const plain = work(false);
  // Only the work with CEL reads the gates, so looking for them first saves a digest on each turn.
  const isPlain = manifestIn(live, ADMIN_GATES) === undefined && annotation(live, DIGEST) === digestOf(plain.declared);
  return isPlain ? plain : { ...work(true), fallback: plain };
}

/** Lists a map's keys in a condition's message. They are put in order, or every poll would cost the hub a write. */
function keysOf(map: string): object {
  const ranks = JSON.stringify([...Array(MAX_NAMES).keys()]);
  const sorted = `${ranks}.map(i, ${map}.filter(k, ${map}.filter(j, j < k).size() == i).join('')).join(' ').trim()`;
  return namesRule(`has(${map}) && ${map} != null ? ' ' + ${sorted} : ''`);
}

function keyPath(map: string, key: string): string {
  return `${map}.${key.replaceAll('.', '\\.')}`;
}

const REVISION_PATH = { revision: keyPath('.metadata.annotations', REVISION) };

const VERSION_PATHS = {
  ...REVISION_PATH,
  channel: '.spec.channel',
  ...Object.fromEntries(
    ['version', 'image', 'force', 'architecture'].map((field) => [
      `requested-${field}`,
      `.spec.desiredUpdate.${field}`,
    ]),
  ),
  'desired-version': '.status.desired.version',
  'desired-image': '.status.desired.image',
  ...Object.fromEntries(
    [...Array(MAX_CHANNELS).keys()].map((index) => [`channel-${index}`, `.status.desired.channels[${index}]`]),
  ),
  'Failing-since': '.status.conditions[?(@.type=="Failing")].lastTransitionTime',
  'newest-version': '.status.history[0].version',
  'newest-state': '.status.history[0].state',
  // The only path with several matches. The agent returns the first, or all as JSON if its raw feedback is on.
  completed: '.status.history[?(@.state=="Completed")].version',
  ...Object.fromEntries(
    ['Failing', 'Progressing', 'Upgradeable', 'ReleaseAccepted', 'RetrievedUpdates', 'Invalid'].flatMap((type) =>
      Object.entries(conditionPaths(type)),
    ),
  ),
};

/** `hop` has passed the check for a version, so it needs no quoting. */
function offerPaths(hop: string | undefined): Record<string, string> {
  if (hop === undefined) return {};
  const conditional = `.status.conditionalUpdates[?(@.release.version=="${hop}")]`;
  const risks = [...Array(MAX_RISKS + 1).keys()].flatMap((index) =>
    ['name', 'url'].map((field): [string, string] => [
      `risk-${index}-${field}`,
      `${conditional}.risks[${index}].${field}`,
    ]),
  );
  return {
    offered: `.status.availableUpdates[?(@.version=="${hop}")].image`,
    conditional: `${conditional}.release.image`,
    ...conditionPaths('Recommended', conditional),
    ...Object.fromEntries(risks),
  };
}

const POOL_PATHS = {
  ...REVISION_PATH,
  'paused-by-us': keyPath('.metadata.annotations', PAUSED_BY_US),
  'paused-at': keyPath('.metadata.annotations', PAUSED_AT),
  required: keyPath('.metadata.labels', REQUIRED_POOL),
  paused: '.spec.paused',
  wanted: '.spec.configuration.name',
  reached: '.status.configuration.name',
  machines: '.status.machineCount',
  updated: '.status.updatedMachineCount',
  ready: '.status.readyMachineCount',
  degraded: '.status.degradedMachineCount',
  cause: '.status.conditions[?(@.type=="NodeDegraded")].message',
};
