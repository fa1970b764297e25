import type { ReasonTable } from '../base/reasons.ts';
import { hookReasons } from './upgrade-hooks.ts';
import type { handshakeReasons } from './handshake-reasons.ts';
import { imageBasedReasons } from './upgrade-image-based.ts';
import { precacheReasons } from './upgrade-precache.ts';
import { checkReasons } from './upgrade-checks.ts';
import { operatorReasons } from './upgrade-operators.ts';

/** The reasons of an upgrade. They appear on the Ready condition and in `status.upgrade.reason`. */
export const upgradeReasons = {
  UpgradeRightsMissing: {
    meaning: 'The operator may not use ManifestWorks, or the hub does not serve them, so it cannot reach the cluster.',
    fix: '[Grant the right](../guides/upgrades.md#allow-upgrades), which no install does by default.',
  },
  ClusterOffline: {
    meaning: 'The ManagedCluster is missing or not available. The upgrade goes on when it is back.',
    fix: "If it lasts, look at the cluster's klusterlet. A single-node cluster is offline while it reboots.",
  },
  ClusterHibernating: { meaning: 'The cluster is hibernating. The upgrade goes on when it has resumed.' },
  UpgradePreparing: {
    meaning:
      'The cluster has yet to report, to evaluate a risk, or to take its channel, its acknowledgements or the pause of its pools.',
  },
  WorkFailed: {
    meaning: "The cluster's work agent cannot read or apply an object of the upgrade.",
    fix: "Correct what the agent's message names. Right after upgrades are turned on, its new role takes a moment.",
  },
  UpdateGraphUnavailable: {
    meaning: 'The graph of `--update-graph-url` cannot be fetched or read. An upgrade that has begun keeps its path.',
    fix: 'Correct the URL, the proxy or the service. The operator tries again every few seconds.',
  },
  NoUpgradePath: {
    meaning: "The channel's update graph has no path from the running version to `spec.version`.",
    fix: 'Choose a channel that has both versions, or go there in stages.',
  },
  UpgradeNotOffered: {
    meaning: 'The cluster does not list the next release among its updates, so the release is held.',
    fix: 'Choose a listed version or another channel. A hosted cluster can be allowed this version with the command in the message.',
  },
  RiskNotAccepted: {
    meaning: 'A known risk of the next hop applies to this cluster, or could not be ruled out.',
    fix: 'Read the risk at its URL. Add its name to `spec.upgrade.acceptRisks`, or choose another version.',
  },
  NotUpgradeable: {
    meaning: 'The cluster reports Upgradeable=False, which holds a hop to another minor version.',
    fix: 'Do what its message asks. For an admin gate, then add the exact key to `spec.upgrade.acknowledge`.',
  },
  PoolNotReady: {
    meaning: 'A MachineConfigPool is still updating, does not exist, or would fall too far behind the control plane.',
    fix: 'Wait for an updating pool. Otherwise correct the field in the message.',
  },
  PoolPaused: {
    meaning: 'Someone else paused a MachineConfigPool that has an update pending. The operator never unpauses it.',
    fix: 'Unpause it on the cluster when its machines may reboot.',
  },
  UpgradeConflict: {
    meaning: "Something else sets the cluster's channel, its requested update or the pause of a pool.",
    fix: 'Let only one tool own the field in the message.',
  },
  ClusterFailing: {
    meaning:
      'The cluster reports Failing=True, or a pool is degraded. No hop is asked for until that clears. Failing counts as a failure after 20 minutes, or 40 for a degraded operator.',
    fix: 'Correct what the message names. A hop that is running goes on by itself.',
  },
  ...checkReasons,
  ReleaseRefused: {
    meaning: 'The cluster does not accept the requested release. It keeps trying until the request is withdrawn.',
    fix: "Correct what the message names. A disconnected cluster needs the release's image and its signature mirrored.",
  },
  ...imageBasedReasons,
  ...precacheReasons,
  Upgrading: {
    meaning:
      'The upgrade has its turn. The control plane, and then the pools, move to `spec.version` or to a named image.',
  },
  ...hookReasons,
  ...operatorReasons,
  ChainStopped: {
    meaning: 'In `status.upgrade` only: an earlier step holds the cluster, so no upgrade starts.',
    fix: 'See the Ready condition.',
  },
} satisfies ReasonTable;

export type UpgradeReason = keyof typeof upgradeReasons | keyof typeof handshakeReasons;
