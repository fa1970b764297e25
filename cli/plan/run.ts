import { graphLookup } from '../../controllers/cluster-lifecycle/service/graph-lookup.ts';
import { uncachedReader } from '../../controllers/cluster-lifecycle/service/readers.ts';
import { shortList } from '../../engines/json/messages.ts';
import {
  DEFAULT_SETTINGS,
  OverlayReader,
  PartialReader,
  brakeSettings,
  clusterSummary,
  planRbacRules,
  summary,
} from '../../engines/lifecycle/index.ts';
import type { ClusterChange } from '../../engines/lifecycle/index.ts';
import type { KubeconfigOptions } from '../../operator/kube/kubeconfig.ts';
import { isGraphUrl } from '../../operator/net/update-graphs.ts';
import { withHub } from '../io/hub-access.ts';
import { InputError } from '../io/input.ts';
import { hubNameOrDefault, publishedFlags } from '../io/installed-operator.ts';
import { listingReader } from '../io/listing-reader.ts';
import { note } from '../io/messages.ts';
import { toJson } from '../io/output.ts';
import { ProgressLine } from '../io/progress-line.ts';
import { readResourceFiles } from '../io/resource-files.ts';
import type { FileFlags } from '../io/resource-files.ts';
import { addCompanions } from './companions.ts';
import { planFleet } from './fleet.ts';
import { planMarkdown } from './markdown.ts';
import { prunedResources } from './pruning.ts';
import { secretReader } from './secret-reader.ts';
import { planText } from './text.ts';
import type { FleetPlan } from './text.ts';

export type Gate = ClusterChange | 'refuse';

export interface PlanFlags extends KubeconfigOptions, FileFlags {
  failOn?: Gate[];
  prune?: boolean;
  selector?: string;
  hubName?: string;
  updateGraphUrl?: string;
  output: 'text' | 'json' | 'markdown';
}

const FORMATS = { text: planText, json: toJson, markdown: planMarkdown };

export async function plan(flags: PlanFlags): Promise<void> {
  const { failOn = [], selector } = flags;
  // A gate on pruning could never close if the plan did not look for what left the files.
  const isPruning = flags.prune === true || failOn.includes('prune');
  if (selector !== undefined && !isPruning) throw new InputError('--selector narrows --prune: give both, or neither.');
  if (flags.updateGraphUrl && !isGraphUrl(flags.updateGraphUrl))
    throw new InputError('--update-graph-url must be an http or https URL.');
  const files = await readResourceFiles(flags, failOn.length > 0);
  const isEmpty = files.clusters.length + files.profiles.length + files.rollouts.length === 0;
  const nothing = new InputError(
    `There is no ClusterLifecycle or LifecycleProfile, nor any FleetRollout, in ${flags.filename.join(', ')}.`,
  );
  if (isEmpty && !files.others.some(({ kind }) => kind === 'Secret')) throw nothing;
  await withHub(flags, async (client, namespace) => {
    const published = await publishedFlags(client);
    const graphUrl = flags.updateGraphUrl ?? published('update-graph-url');
    const settings = {
      ...DEFAULT_SETTINGS,
      ...brakeSettings(published('destroy-delay') ?? '0s', published('destroy-limit') ?? 'off'),
      isForecast: true,
      updateGraph: graphUrl ? graphLookup(graphUrl, new AbortController().signal, Date.now) : undefined,
      hubName: flags.hubName ?? hubNameOrDefault(published),
    };
    const listing = secretReader(listingReader(uncachedReader(client), client, files.clusters.length), client);
    listing.expect(files.clusters.length);
    const reader = new PartialReader(listing, planRbacRules);
    const hub = new OverlayReader(reader);
    const changedSecrets = await addCompanions(hub, files.others, namespace);
    const pruned = isPruning ? await prunedResources(client, files, selector) : [];
    const progress = { text: 'Checking the files against the hub' };
    const line = new ProgressLine(process.stderr);
    line.show(() => progress.text);
    const planning = { client, hub, reader, settings, changedSecrets, expect: listing.expect, progress };
    const resources = await planFleet(files, pruned, planning).finally(() => line.clear());
    if (resources.length === 0) throw nothing;

    const result: FleetPlan = {
      resources,
      summary: summary(resources),
      clusters: clusterSummary(resources),
      unread: [...reader.unreadKinds].sort(),
    };
    process.stdout.write(FORMATS[flags.output](result));
    const failed = failOn.filter((gate) => reachedBy(gate, result).length > 0);
    for (const gate of failed) note(`--fail-on ${gate}: ${shortList(reachedBy(gate, result))}`);
    if (failed.length > 0 || result.summary.refuse > 0) process.exitCode = 1;
  });
}

function reachedBy(gate: Gate, { resources }: FleetPlan): string[] {
  // The gate on destroys closes for anything destructive, also in a cluster that stays.
  const isGated = (change: ClusterChange): boolean => change === gate || (gate === 'destroy' && change === 'shrink');
  return resources
    .filter(({ changes, ending }) => (gate === 'refuse' ? ending?.state === 'refused' : changes?.some(isGated)))
    .map(({ name }) => name);
}
