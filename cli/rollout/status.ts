import { shardOf } from '../../crds/base/object.ts';
import type { FleetRollout } from '../../crds/fleet-rollout/kind.ts';
import { forecastLines, rolloutSummary } from '../../engines/fleet/index.ts';
import type { ForecastView } from '../../engines/fleet/index.ts';
import { errorMessage } from '../../operator/base/errors.ts';
import { sleep } from '../../operator/base/timing.ts';
import { isStatus } from '../../operator/kube/client.ts';
import type { KubeClient } from '../../operator/kube/client.ts';
import type { KubeconfigOptions } from '../../operator/kube/kubeconfig.ts';
import { shardLease } from '../io/installed-operator.ts';
import { note } from '../io/messages.ts';
import { toJson } from '../io/output.ts';
import { forecaster } from './forecaster.ts';
import { NoSuchRollout, decideNow, getRollout, withRollout } from '../io/named-rollout.ts';
import { toText } from './text.ts';

export interface StatusFlags extends KubeconfigOptions {
  watch?: boolean;
  output: 'text' | 'json';
}

const POLL_MS = 500;
/** A look at the members lists the whole fleet, so it is repeated less often. */
const FLEET_POLL_MS = 2000;
const LEASE_CHECK_MS = 60_000;
const CLEAR_SCREEN = '\u001b[H\u001b[J';

export function status(name: string, flags: StatusFlags): Promise<void> {
  return withRollout(name, flags, async (client, rollout) => {
    if (flags.watch) return watch(client, rollout, flags);
    process.stdout.write(textOf(rollout, await forecaster(client)(rollout), flags));
    await warnIfUnserved(client, rollout);
  });
}

function textOf(rollout: FleetRollout, forecast: ForecastView | undefined, { output, watch }: StatusFlags): string {
  if (output === 'json')
    return toJson({ name: rollout.metadata.name, ...rollout.status, lastBatch: undefined, forecast });
  const summary = rolloutSummary(rollout);
  if (!forecast) return toText(summary);
  // A log of every change would mostly be the same assumptions.
  const isBrief = watch && !process.stdout.isTTY && forecast.finish;
  const brief = `Expected finish: ${forecast.finish ?? ''}. \`fleetwright rollout plan\` says what that assumes.`;
  return toText([...summary, ...(isBrief ? [brief] : forecastLines(forecast, summary))]);
}

async function warnIfUnserved(client: KubeClient, rollout: FleetRollout): Promise<void> {
  const shard = shardOf(rollout);
  if ((await shardLease(client, shard, Date.now())) === 'expired')
    note(`No operator is active${shard ? ` for the shard ${shard}` : ''}, so this may be out of date.`);
}

/** One small object is polled, which outlasts any number of broken connections in a rollout that takes days. */
async function watch(client: KubeClient, first: FleetRollout, flags: StatusFlags): Promise<void> {
  const isRedrawn = process.stdout.isTTY && flags.output === 'text';
  const forecastOf = forecaster(client);
  let [shown, checkedAt, isFailing] = ['', -Infinity, false];
  for (;;) {
    let pauseMs = POLL_MS;
    try {
      const rollout = await getRollout(client, first.metadata.name);
      const seemsDone = rollout.status?.due === 0 && rollout.status.observedGeneration === rollout.metadata.generation;
      // Just after a version is raised, the status is still that of the last rollout, so the members are asked too.
      const isStale =
        seemsDone && (await decideNow(client, rollout)).decision.standings.some(({ member }) => member.isDue);
      const text = isStale ? shown : textOf(rollout, await forecastOf(rollout), flags);
      if (text !== shown) process.stdout.write((isRedrawn ? CLEAR_SCREEN : shown && '\n') + text);
      [shown, isFailing] = [text, false];
      if (isStale) pauseMs = FLEET_POLL_MS;
      else if (seemsDone) return;
    } catch (error) {
      if (error instanceof NoSuchRollout || isStatus(error, 401, 403)) throw error;
      if (!isFailing) note(`The hub does not answer, and is asked again: ${errorMessage(error)}`);
      isFailing = true;
    }
    if (performance.now() - checkedAt > LEASE_CHECK_MS) {
      checkedAt = performance.now();
      await warnIfUnserved(client, first).catch(() => undefined);
    }
    await sleep(pauseMs);
  }
}
