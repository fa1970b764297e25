import type { Finding } from '../../../../crds/cluster-lifecycle/upgrade-checks.ts';
import type { UpgradeStatus } from '../../../../crds/cluster-lifecycle/upgrade.ts';
import { timeText } from '../../../calendar/index.ts';
import { settingsIn } from '../../../lifecycle/chain/harm/harms.ts';
import type { AnyBlocker } from '../../../lifecycle/model/blocker.ts';
import type { Cluster } from '../../../lifecycle/model/provider.ts';
import type { ChecksReport } from '../../../lifecycle/model/step.ts';
import { isOlder } from '../../../lifecycle/model/versions.ts';
import { isDue } from '../handshake.ts';
import type { Assessment, Stage, StageContext } from '../method.ts';
import { BLIP_MS, ageOf, findingsOf, isBlind, toleranceOf, unavailable } from './findings.ts';
import type { Inspection, Position, Trouble } from './findings.ts';
import { AT_REST_NOTE, blindnessOf, doubtOf, failureOf, healthNote, holdOf, specWarnings } from './messages.ts';
import { readNodes } from './nodes.ts';
import type { Nodes } from './nodes.ts';
import { PROXY_POLL_MS } from './proxied.ts';
import type { ProxiedCheck } from './proxied.ts';
import { hasChecks, wantsChecks } from './reading.ts';

const NOT_READING = { reading: false };

/** Holds an upgrade for whatever is wrong before it, and fails it for whatever is new and lasts after it. */
export const withChecks: Stage = async (inner, context) => {
  const { cluster, observed, route } = context;
  const declared = cluster.upgrade?.checks ?? {};
  const warned = { ...inner, warnings: [...(inner.warnings ?? []), ...specWarnings(declared)] };
  const { inspection } = inner;
  if (!inspection || observed.isForecast || !hasChecks(cluster, route)) return warned;
  const position = positionOf(inner, context);
  if (position !== 'before' && !inspection.isAsking)
    return { ...warned, status: { ...inner.status, checks: NOT_READING }, checks: reportAtRest(cluster) };

  const stored = cluster.resource.status?.upgrade;
  const { isMoving, offline } = inner.facts;
  // Operators and nodes come and go in an upgrade, and an offline cluster's answers are old, so the findings then stay.
  const isPaused = isMoving || (offline !== undefined && stored !== undefined);
  const known = stored?.checks?.findings ?? [];
  const sight = isPaused ? undefined : await look(inspection, position, context);
  const { now } = observed;
  const findings = sight ? findingsOf(sight.troubles, { position, known, accept: declared.accept ?? [], now }) : known;
  const checks = {
    reading: true,
    readSince: offline ? undefined : readSince(stored, findings, now),
    findings: findings.length > 0 ? findings : undefined,
  };
  const waived = [...(declared.accept ?? []), ...(position === 'before' ? [] : namesOf(findings, 'Old'))];
  const report: ChecksReport = sight
    ? { note: healthNote(findings, sight.unseen), waived }
    : { note: 'Its checks wait for the upgrade to end.', waived };
  const next = Math.min(
    inner.recheckAt ?? Infinity,
    sight ? now + nextChange(findings, now, sight.isPolled) : Infinity,
  );
  const reported = {
    ...warned,
    status: { ...inner.status, checks },
    checks: report,
    ...(Number.isFinite(next) && { recheckAt: next }),
  };
  return sight && !offline ? judged(reported, findings, position, now) : reported;
};

function reportAtRest({ upgrade }: Cluster): ChecksReport {
  return { note: AT_REST_NOTE, waived: upgrade?.checks?.accept ?? [] };
}

function positionOf({ facts, settings }: Assessment, { cluster, observed }: StageContext): Position {
  const attempt = cluster.resource.status?.upgrade?.attempt;
  if (attempt && (attempt.startedAt !== undefined || facts.running !== attempt.from))
    return isOlder(facts.running, attempt.to) ? 'between hops' : 'after';
  const changes = { ...settingsIn(observed.harms), ...settings?.changes };
  return isDue({ wanted: cluster.version, facts, changes }) ? 'before' : 'after';
}

interface Sight {
  troubles: Trouble[];
  /** The checks that do not run, each with the reason. */
  unseen: string[];
  /** Nothing on the hub changes when an answer of cluster-proxy does. */
  isPolled: boolean;
}

async function look(inspection: Inspection, position: Position, context: StageContext): Promise<Sight> {
  const { hub, cluster, settings, route } = context;
  const declared = cluster.upgrade?.checks ?? {};
  const { isHosted } = cluster.provider.placement;
  const nodes: Nodes = isHosted ? { troubles: [] } : await readNodes(hub, cluster);
  // A single node is rebooted without a drain, and a budget can only be in the way of a drain that is still to come.
  const mayDrain = position === 'before' && nodes.count !== 1;
  const asked: ProxiedCheck[] = [
    ...(declared.alerts ? (['alerts'] as const) : []),
    ...(declared.disruptionBudgets && mayDrain ? (['disruptionBudgets'] as const) : []),
  ];
  const proxied = asked.flatMap(
    (check) =>
      settings.clusterProxy?.({ cluster: cluster.name, check, version: route.running }) ?? [
        unavailable(check, 'cluster-proxy has not answered yet.', true),
      ],
  );
  return {
    troubles: [...inspection.troubles, ...nodes.troubles, ...proxied],
    unseen: [
      ...(nodes.unseen ? [`nodes (${nodes.unseen})`] : []),
      ...(isHosted && position === 'before' ? ['removed APIs (a HostedCluster does not show them)'] : []),
      ...(declared.alerts ? [] : ['alerts (spec.upgrade.checks.alerts is off)']),
    ],
    isPolled: asked.length > 0,
  };
}

/** A short silence, as after a restart of the operator, does not make a soak start again. */
function readSince(stored: UpgradeStatus | undefined, findings: Finding[], now: number): string | undefined {
  const blind = findings.filter(isBlind);
  if (blind.some((finding) => ageOf(finding, now) >= BLIP_MS)) return undefined;
  return stored?.checks?.readSince ?? (blind.length > 0 ? undefined : timeText(now));
}

function namesOf(findings: Finding[], wanted: Finding['state']): string[] {
  return findings.filter(({ state }) => state === wanted).map(({ name }) => name);
}

function nextChange(findings: Finding[], now: number, isPolled: boolean): number {
  const left = findings.flatMap((finding) => [BLIP_MS, toleranceOf(finding)].map((ms) => ms - ageOf(finding, now)));
  return Math.min(...left.filter((ms) => ms > 0), isPolled ? PROXY_POLL_MS : Infinity);
}

/** The method sees the same faults as the checks do, but cannot name them, so a finding is shown in place of these. */
function preferring(own: AnyBlocker | undefined, inner: AnyBlocker | undefined): AnyBlocker | undefined {
  return inner && !['ClusterFailing', 'PoolNotReady'].includes(inner.reason) ? inner : (own ?? inner);
}

function judged(inner: Assessment, findings: Finding[], position: Position, now: number): Assessment {
  const { facts } = inner;
  const [failure, doubt, blindness] = [failureOf(findings), doubtOf(findings), blindnessOf(findings, now)];
  const lasting = findings.filter((finding) => ageOf(finding, now) >= BLIP_MS);
  const hold = position === 'after' ? undefined : (failure ?? holdOf(findings, now) ?? doubt);
  // Withdrawing a request has risks of its own, so one that is out is withdrawn for a finding, but not for a silence.
  const silence = position === 'after' || facts.isRequested ? undefined : blindness;
  const unsettled = position === 'after' ? (failure ?? doubt ?? blindness) : undefined;
  return {
    ...inner,
    toleratedFailure: inner.toleratedFailure ?? doubtOf(lasting),
    facts: {
      ...facts,
      blocker: preferring(hold, facts.blocker) ?? silence,
      failure: preferring(failure, facts.failure),
      needsCleanup: facts.needsCleanup || unsettled !== undefined,
    },
    carryOut(phase) {
      // An `after` hook starts only once the checks have passed. After a lost status, an upgrade ends in `cleanUp`.
      const isHeld = (phase.name === 'verify' || phase.name === 'cleanUp') && unsettled && inner.awaitsOnlyHooks;
      const move = inner.carryOut(isHeld ? { name: 'check', attempt: phase.attempt } : phase);
      return { ...move, awaited: move.awaited ?? (phase.attempt && unsettled) };
    },
  };
}

/**
 * Completes a turn's result. The status that ends the reading says so at once, which saves a second status. Our own status
 * write queues nothing, so one that starts or ends the reading needs another turn, in which the method changes its questions.
 */
export function withReading(
  { checks, inspection, recheckAt }: Assessment,
  { cluster, route, observed }: Pick<StageContext, 'cluster' | 'route' | 'observed'>,
  status: UpgradeStatus,
): { status: UpgradeStatus; checks: ChecksReport | undefined; recheckAt: number | undefined } {
  const isWanted = wantsChecks(cluster, route, status);
  if (checks === undefined || isWanted === inspection?.isAsking) return { status, checks, recheckAt };
  return isWanted
    ? { status, checks, recheckAt: observed.now }
    : { status: { ...status, checks: NOT_READING }, checks: reportAtRest(cluster), recheckAt: observed.now };
}
