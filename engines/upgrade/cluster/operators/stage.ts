import type { OperatorSpec } from '../../../../crds/cluster-lifecycle/upgrade-operators.ts';
import { ignored, isBlocker } from '../../../lifecycle/model/blocker.ts';
import { liveObject } from '../../../lifecycle/model/objects.ts';
import type { Cluster } from '../../../lifecycle/model/provider.ts';
import { isOlder } from '../../../lifecycle/model/versions.ts';
import { withWorks } from '../../works/read.ts';
import { workRef } from '../../works/works.ts';
import { withTolerance } from '../failures.ts';
import type { Assessment, Stage, StageContext, UpgradeBlocker } from '../method.ts';
import { groupsOf } from './groups.ts';
import type { Group } from './groups.ts';
import { carryOut } from './moves.ts';
import { hasOtherChannel, isAhead, isDue } from './reports.ts';
import { named } from './troubles.ts';
import { storedStatusOf, viewOf } from './view.ts';
import type { View } from './view.ts';

/** Moves the OLM operators of `spec.upgrade.operators`, before the first hop or after the last. */
export const withOperators: Stage = async (inner, context) => {
  const { hub, cluster, route } = context;
  const unused = ignoredOperators(cluster, route.isEnabled);
  const specs = unused.length > 0 ? [] : (cluster.upgrade?.operators ?? []);
  const base = unused.length > 0 ? warned(inner, unused) : inner;
  if (context.observed.isForecast) return specs.length > 0 ? asLastReported(base, specs, context) : base;
  if (specs.length === 0 && !inner.status.usesManifestWorks) return base;
  const observed = await withWorks(hub, cluster, context.observed);
  if (isBlocker(observed)) return asLastReported(base, specs, context);
  if (specs.length === 0 && !liveObject(observed, workRef(cluster, 'operators'))) return base;
  return assess(viewOf(specs, base, { ...context, observed }), base, context);
};

export function ignoredOperators({ upgrade, provider }: Cluster, isEnabled: boolean): string[] {
  const fields = upgrade?.operators?.length ? ['spec.upgrade.operators'] : [];
  if (provider.placement.isHosted)
    return ignored(fields, "a hosted cluster's operators are upgraded inside that cluster");
  return isEnabled ? [] : ignored(fields, 'upgrades are not enabled');
}

function warned(inner: Assessment, warnings: string[]): Assessment {
  return { ...inner, warnings: [...(inner.warnings ?? []), ...warnings] };
}

function withSettings(inner: Assessment, declared: Group[], due: Group[]): Assessment['settings'] {
  const digests = (groups: Group[]): Record<string, string> =>
    Object.fromEntries(groups.map(({ key, digest }) => [key, digest]));
  return {
    declared: { ...inner.settings?.declared, ...digests(declared) },
    changes: { ...inner.settings?.changes, ...digests(due) },
  };
}

/** Where the works cannot be read, as in `fleetwright plan`, an operator is due unless status shows that it is not. */
function asLastReported(inner: Assessment, specs: OperatorSpec[], { cluster }: StageContext): Assessment {
  const due = specs.filter((spec) => {
    const { installed, channel } = storedStatusOf(cluster, spec) ?? {};
    return !isAhead({ spec, installed }) && (installed !== spec.version || hasOtherChannel({ spec, channel }));
  });
  const groups = groupsOf(specs).filter((group) => due.some(({ namespace }) => namespace === group.namespace));
  const { operators } = cluster.resource.status?.upgrade ?? {};
  return { ...inner, settings: withSettings(inner, [], groups), status: { ...inner.status, operators } };
}

function assess(view: View, inner: Assessment, { cluster, route }: StageContext): Assessment {
  const { attempt, groups, operators } = view;
  const { facts } = inner;
  const hasBegun = attempt?.startedAt !== undefined;
  const hasArrived = hasBegun && !isOlder(route.running, attempt.to) && !isOlder(cluster.version, attempt.to);
  const hasWorkLeft = groups.some(({ isCovered }) => isCovered) || operators.some(({ isAnswered }) => !isAnswered);
  const isBeforeFirstHop =
    hasBegun && route.running === attempt.from && isOlder(attempt.from, attempt.to) && !facts.isMoving;
  // A cluster that is ahead does not run the release, so it must not prove it to a later wave.
  const declared = groups.filter((group) => !group.operators.some(isAhead));
  const due = groups.filter((group) => group.isDue);
  const own: Assessment = {
    ...warned(inner, warningsOf(view)),
    facts: {
      ...facts,
      isRequested: facts.isRequested || view.isRequested,
      isMoving: facts.isMoving || view.isMoving,
      needsCleanup: facts.needsCleanup || view.act !== undefined || (hasArrived && hasWorkLeft),
      blocker: facts.blocker ?? (hasBegun ? undefined : obstacle(view)),
      failure: facts.failure ?? failure(view),
      // The platform must not move ahead of an operator that goes first, and its new version needs an admission of its own.
      isSuperseded: isBeforeFirstHop && due.some(({ isBefore, isCovered }) => isBefore && !isCovered),
    },
    settings: withSettings(inner, declared, due),
    status: { ...inner.status, operators: operators.length > 0 ? operators.map(({ status }) => status) : undefined },
    carryOut: (phase) => carryOut(view, inner, phase),
  };
  const tolerant = withTolerance(own, attempt);
  return { ...tolerant, toleratedFailure: inner.toleratedFailure ?? tolerant.toleratedFailure };
}

/** What keeps an upgrade from starting. Once an attempt is stored, OLM is given time to answer a new channel. */
function obstacle({ attempt, operators }: View): UpgradeBlocker | undefined {
  const troubles = operators.flatMap(({ trouble }) =>
    trouble && trouble.reason !== 'OperatorFailed' ? [trouble] : [],
  );
  return troubles.find((trouble) => trouble.do === 'stall') ?? (attempt ? undefined : troubles[0]);
}

/** A broken operator is a failure at any time. One that cannot move is a failure when its upgrade has begun and waits for it. */
function failure({ attempt, groups, operators }: View): UpgradeBlocker | undefined {
  const broken = operators.flatMap(({ trouble }) => (trouble?.reason === 'OperatorFailed' ? [trouble] : []));
  const awaited = attempt?.startedAt ? groups.filter(({ isCovered, isNext }) => isCovered && isNext) : [];
  const stuck = awaited.flatMap((group) => group.operators).flatMap(({ trouble }) => trouble ?? []);
  return [...broken, ...stuck].find((trouble) => trouble.do === 'stall') ?? broken[0];
}

function warningsOf({ groups }: View): string[] {
  return groups.flatMap(({ operators, isBefore }) =>
    operators.flatMap((operator) => {
      const { spec, installed = '', presence, isManual } = operator;
      const isAutomatic = presence === 'present' && !isManual && !isDue(operator);
      const warnings = [
        isAhead(operator) &&
          `${named(operator)} has ${installed}, which is newer than ${spec.version} of spec.upgrade.operators. It is left as it is, and proves that version to no later wave.`,
        isAutomatic &&
          `${named(operator)} has automatic approval, so OLM may upgrade it outside any wave or window. Set its installPlanApproval to Manual.`,
        ...ignored(
          spec.order === 'BeforePlatform' && !isBefore ? [`The order BeforePlatform of ${named(operator)}`] : [],
          "an image-based upgrade replaces the operators with the seed's, so they can only move after it",
        ),
      ];
      return warnings.filter((warning) => warning !== false);
    }),
  );
}
