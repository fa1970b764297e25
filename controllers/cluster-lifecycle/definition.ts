import { allow, serve } from '../../crds/base/rbac.ts';
import { parseDuration } from '../../crds/base/units.ts';
import { fleetHistoryKind } from '../../crds/fleet-history/kind.ts';
import {
  DEFAULT_DESTROY_DELAY,
  DEFAULT_DESTROY_LIMIT,
  DEFAULT_SETTINGS,
  brakeSettings,
  clusterLifecycleKind,
  lifecycleProfileKind,
  lifecycleRbacRules,
} from '../../engines/lifecycle/index.ts';
import { BOOLEAN } from '../../operator/runtime/controller.ts';
import type { ControllerDefinition } from '../../operator/runtime/controller.ts';
import { MAX_DESTROY_LIMIT } from './service/destroy-ledger.ts';

const MAX_DESTROY_DELAY_MS = 720 * 3_600_000;

export const clusterLifecycleController: ControllerDefinition = {
  name: 'cluster-lifecycle',
  enabledByDefault: true,
  rules: [
    ...serve(clusterLifecycleKind),
    // The operator annotates the resource to record that its cluster was built.
    allow(clusterLifecycleKind, ['patch']),
    ...serve(lifecycleProfileKind),
    ...lifecycleRbacRules,
    // It records approved destroys.
    allow(fleetHistoryKind, ['get', 'create']),
    // The hub's webhook asks for it before it lets anyone set hubAcceptsClient.
    { apiGroups: ['register.open-cluster-management.io'], resources: ['managedclusters/accept'], verbs: ['update'] },
    // The hub's webhooks ask for it on every new object that can join a cluster set. ACM asks with an empty name
    // when there is no cluster set label, so the rule cannot be narrowed by resourceNames.
    { apiGroups: ['cluster.open-cluster-management.io'], resources: ['managedclustersets/join'], verbs: ['create'] },
  ],
  flags: [
    {
      flag: '--hub-name <name>',
      description:
        "this hub's name in the ownership annotation of its clusters; for PolicyStack's clusters, its hubName",
      default: DEFAULT_SETTINGS.hubName,
      published: true,
    },
    {
      flag: '--post-install-image <image>',
      description: 'the image of install.postInstall Jobs; it needs sh, curl and kubectl',
      default: DEFAULT_SETTINGS.postInstallImage,
      env: 'RELATED_IMAGE_POST_INSTALL',
    },
    {
      flag: '--hold-creates [boolean]',
      description: 'create nothing for any cluster, while the hub is being restored or refilled from Git',
      default: 'false',
      form: BOOLEAN,
    },
    {
      flag: '--cluster-metrics [boolean]',
      description: 'serve up to four series for each cluster; without them, alerts cannot name a cluster',
      default: 'true',
      form: BOOLEAN,
    },
    {
      flag: '--destroy-delay <duration>',
      description:
        'how long a destructive change waits: destroying or stopping a cluster, removing or shrinking a pool, or releasing a host; 0s for no wait',
      default: DEFAULT_DESTROY_DELAY,
      published: true,
      form: {
        accepts: (value) => !value.startsWith('-') && (parseDuration(value) ?? Infinity) <= MAX_DESTROY_DELAY_MS,
        wanted: 'a duration of at most 720h, such as 30m',
      },
    },
    {
      flag: '--destroy-limit <clusters>',
      description:
        'when more clusters than this have a destructive change that waits, or that began within an hour, each needs `fleetwright approve destroy`; off for no limit',
      default: DEFAULT_DESTROY_LIMIT,
      published: true,
      form: {
        accepts: (value) => value === 'off' || (/^\d+$/.test(value) && Number(value) <= MAX_DESTROY_LIMIT),
        wanted: `a whole number from 0 to ${MAX_DESTROY_LIMIT}, or off`,
      },
    },
    {
      flag: '--update-graph-url <url>',
      description:
        'the update service in which to find paths of several hops, such as https://api.openshift.com/api/upgrades_info/v1/graph; without it the operator asks no update service',
      // A login or a query may be a secret.
      published: (value) => !/[@?#]/.test(value),
      form: { accepts: (value) => /^https?:\/\//i.test(value) && URL.canParse(value), wanted: 'an http or https URL' },
    },
  ],
  warm: async (read, client, flags) => (await import('./service/warm.ts')).warm(read, client, flags),
  async start(leadership, flags) {
    const { hubName = DEFAULT_SETTINGS.hubName, postInstallImage = DEFAULT_SETTINGS.postInstallImage } = flags;
    const holdCreates = /^true$/i.test(flags.holdCreates ?? '');
    const brake = brakeSettings(
      flags.destroyDelay ?? DEFAULT_DESTROY_DELAY,
      flags.destroyLimit ?? DEFAULT_DESTROY_LIMIT,
    );
    const { registerClusterMetrics } = await import('./metrics.ts');
    registerClusterMetrics(leadership, !/^false$/i.test(flags.clusterMetrics ?? ''));
    const { lifecycleController, profileController } = await import('./reconciler.ts');
    const { updateGraphUrl: url } = flags;
    const now = (): number => leadership.now().getTime();
    const updateGraph = url
      ? (await import('./service/graph-lookup.ts')).graphLookup(url, leadership.signal, now)
      : undefined;
    const { registryReader, releaseLookup } = await import('./service/release-lookup.ts');
    const releaseList = releaseLookup(registryReader(leadership.signal), now);
    const { proxyLookup } = await import('./service/proxy-lookup.ts');
    const clusterProxy = proxyLookup(leadership, flags);
    const settings = { hubName, postInstallImage, holdCreates, ...brake, releaseList, updateGraph, clusterProxy };
    return [lifecycleController(leadership, settings), profileController];
  },
};
