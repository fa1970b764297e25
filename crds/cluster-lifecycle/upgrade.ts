import { Type } from '@sinclair/typebox';
import type { Static, TArray, TOptional, TString, TUnsafe } from '@sinclair/typebox';
import { attemptRecordSchema } from '../base/attempt-record.ts';
import type { StatusShare } from '../base/object.ts';
import { duration, mapOf, objectName, oneOfStrings, timestamp } from '../base/schema.ts';
import { windowsField } from '../base/windows.ts';
import { hooksSchema, hooksStatusSchema } from './upgrade-hooks.ts';
import { forecastSpecFields, forecastStatusFields } from './upgrade-forecast.ts';
import { imageBasedFields, imageBasedStatusFields } from './upgrade-image-based.ts';
import { precacheSchema, precacheStatusSchema } from './upgrade-precache.ts';
import { checksSchema, checksStatusSchema, soakChecksSchema } from './upgrade-checks.ts';
import { operatorsField, operatorsStatusField } from './upgrade-operators.ts';

function listOf(description: string, item: TString, maxItems: number): TOptional<TArray<TString>> {
  return Type.Optional(Type.Array(item, { description, maxItems }));
}

/** One layer of `spec.upgrade`. As in `install`, a default here would override the profile beneath it. */
export const upgradeSchema = Type.Object(
  {
    enabled: Type.Optional(
      Type.Boolean({
        description:
          'Whether spec.version moves a built cluster. Default: true for a hosted cluster, or when rollout is set, otherwise false.',
      }),
    ),
    rollout: Type.Optional(
      objectName({
        description: 'The FleetRollout that must admit each upgrade. While it does not exist, no upgrade starts.',
      }),
    ),
    ...imageBasedFields,
    acceptRisks: listOf(
      'The conditional-update risks to accept. Any other risk that applies holds the upgrade.',
      Type.String({ description: "A risk's name.", minLength: 1, maxLength: 256 }),
      100,
    ),
    acknowledge: listOf(
      "The admin gates to acknowledge, from the cluster's ConfigMap openshift-config-managed/admin-gates.",
      Type.String({
        description: "A gate's exact key.",
        pattern: '^ack-[0-9]+[.][0-9]+-[A-Za-z0-9][-A-Za-z0-9_.]*$',
        maxLength: 253,
      }),
      32,
    ),
    checks: Type.Optional(checksSchema),
    controlPlaneOnly: Type.Optional(
      Type.Boolean({ description: 'Worker pools, or NodePools, move once, after the last hop.' }),
    ),
    precache: Type.Optional(precacheSchema),
    operators: operatorsField,
    pools: listOf(
      'The MachineConfigPools to pause and wait for, where they cannot be found. Default: worker.',
      objectName({ description: "A pool's name." }),
      32,
    ),
    hooks: Type.Optional(hooksSchema),
    timeout: Type.Optional(
      duration({
        description: 'How long the whole upgrade may take before it counts as failed. Default: 4h for each hop.',
        atLeast: '1s',
        atMost: '1440h',
      }),
    ),
    windows: windowsField("When an upgrade may start. Its rollout's windows must be open too."),
    ...forecastSpecFields,
  },
  { description: 'How a built cluster follows spec.version. Layers merge in order: maps merge, lists replace.' },
);

export const UPGRADE_STATES = [
  'Current',
  'Offline',
  'Held',
  'Waiting',
  'Requested',
  'Upgrading',
  'Failing',
  'TimedOut',
] as const;

const version = (description: string): TString => Type.String({ description, maxLength: 100 });

const settings = (description: string): TOptional<TUnsafe<Record<string, string>>> =>
  Type.Optional(
    mapOf(Type.String(), {
      description: `${description} Each has a digest that is the same on every cluster with that value.`,
    }),
  );

/** `status.upgrade`. The lifecycle controller writes it, and a FleetRollout knows its members by it. */
export const upgradeStatusSchema = Type.Object(
  {
    state: oneOfStrings(UPGRADE_STATES, {
      description:
        'Current: nothing is due. Offline, Held: due, but it cannot start. Waiting: it lacks only an admission. Requested: asked for, and not begun. Upgrading, Failing: begun. TimedOut: not done by its deadline.',
    }),
    since: timestamp('When the cluster entered this state.'),
    target: version('The version that the merged layers ask for.'),
    rollout: Type.Optional(Type.String({ description: 'The FleetRollout that the merged layers name.' })),
    leftRolloutAt: Type.Optional(
      timestamp('When the layers stopped naming that rollout. No upgrade starts for --destroy-delay after it.'),
    ),
    settings: settings('In a rollout: the declared settings whose change would replace nodes.'),
    changes: Type.Optional(
      Type.Array(Type.String(), {
        description:
          'The settings that the cluster has yet to be given. One that is not in `settings` is to be removed.',
      }),
    ),
    reason: Type.Optional(Type.String({ description: 'What holds or fails the upgrade, as one word for programs.' })),
    message: Type.Optional(Type.String({ description: 'What holds or fails the upgrade, and what to do.' })),
    checks: Type.Optional(checksStatusSchema),
    path: Type.Optional(Type.Array(version('A release.'), { description: 'The hops that remain, in order.' })),
    ...forecastStatusFields,
    hop: Type.Optional(version('The release that the cluster has been asked for, or is moving to.')),
    progress: Type.Optional(Type.String({ description: 'How far that hop has come.' })),
    precache: Type.Optional(precacheStatusSchema),
    pausedPools: Type.Optional(
      Type.Array(Type.String(), { description: 'The pools that this operator paused and has yet to unpause.' }),
    ),
    ...imageBasedStatusFields,
    operators: operatorsStatusField,
    usesManifestWorks: Type.Optional(
      Type.Boolean({
        description: 'Whether the cluster has ManifestWorks of ours. They go when upgrades are turned off.',
      }),
    ),
    hooks: Type.Optional(hooksStatusSchema),
    attempt: Type.Optional(
      Type.Object(
        {
          from: version('The version that the cluster ran before.'),
          to: version('The version at which this upgrade ends.'),
          changes: settings('The changes of settings that it may make. An empty digest stands for a removal.'),
          admission: Type.Optional(Type.String({ description: 'The id of the admission that it uses.' })),
          requestedAt: timestamp('When it was decided. Nothing is asked of the cluster before this is stored.'),
          startedAt: Type.Optional(timestamp('When the cluster was first seen to move.')),
          hasWrittenSettings: Type.Optional(
            Type.Boolean({ description: 'Whether its changes of settings have followed its change of version.' }),
          ),
          deadline: timestamp('When it counts as failed.'),
          stoppedBy: Type.Optional(
            Type.Object(
              {
                reason: Type.String({ description: 'Its reason.' }),
                message: Type.String({ description: "The beginning of that reason's message." }),
              },
              { description: 'What first kept it from going on. Absent while it may.' },
            ),
          ),
        },
        { description: "The upgrade that is under way. Until its deadline it takes one of its wave's slots." },
      ),
    ),
    recent: Type.Optional(
      Type.Array(attemptRecordSchema, { description: 'The last three attempts and their outcomes, oldest first.' }),
    ),
    settled: Type.Optional(
      Type.Object(
        {
          version: version('The version of the control plane and of every pool.'),
          at: timestamp('When that was first seen.'),
          admission: Type.Optional(Type.String({ description: 'The id of the last admission that was used up.' })),
        },
        { description: 'Where the last upgrade, or the install, left the cluster.' },
      ),
    ),
  },
  { description: 'Where the cluster is on its way to spec.version.' },
);

/** `status.admission`. A FleetRollout writes it, and withdraws it by removing it. */
export const admissionSchema = Type.Object(
  {
    id: Type.String({ description: 'Tells this admission from every other. Each is used once.' }),
    rollout: Type.String({ description: 'The FleetRollout that gave it.' }),
    rolloutUID: Type.String({ description: "That rollout's UID." }),
    wave: Type.String({ description: "The cluster's wave at the time." }),
    version: version('The one version that it admits.'),
    changes: settings(
      'The changes of settings that it admits with that version. An empty digest stands for a removal.',
    ),
    soaks: Type.Optional(
      Type.Boolean({ description: 'Whether a soak follows the upgrade, so that its checks go on being read.' }),
    ),
    grantedAt: timestamp('When it was given.'),
    startBy: Type.Optional(timestamp("When the rollout's window shuts. The upgrade does not start after that.")),
  },
  { description: "A FleetRollout's permission to start one upgrade." },
);

/** `status.soak`. A FleetRollout writes it on the current members of each wave that has a soak. */
export const soakSchema = Type.Object(
  {
    arrival: Type.String({ description: 'Identifies the upgrade, or the install, after which the cluster soaks.' }),
    arrivedAt: timestamp('When the rollout first saw that it had ended.'),
    state: Type.String({ description: "Identifies the cluster's settings and health. It is empty while unhealthy." }),
    since: timestamp('When the rollout first saw that state. The soak is counted from here.'),
    checks: Type.Optional(soakChecksSchema),
  },
  { description: "The start of the cluster's soak, by its FleetRollout's clock." },
);

export const admissionShare: StatusShare = {
  fieldManager: 'fleetwright-rollout',
  fields: ['admission', 'soak', 'precacheGrant'],
};

export type UpgradeSpec = Static<typeof upgradeSchema>;
export type UpgradeStatus = Static<typeof upgradeStatusSchema>;
export type UpgradeState = UpgradeStatus['state'];
export type Attempt = NonNullable<UpgradeStatus['attempt']>;
export type Soak = Static<typeof soakSchema>;
export type Admission = Static<typeof admissionSchema>;
