import { findCondition } from '../../crds/base/conditions.ts';
import type { Condition, StandardStatus } from '../../crds/base/conditions.ts';
import { RECONCILE_AT_ANNOTATION } from '../../crds/base/object.ts';
import type { Result } from '../../crds/base/result.ts';
import { truncateMessage, wellFormed } from '../../engines/json/messages.ts';
import type { OwnCondition, Reconcilable, Reconciled } from './controller.ts';

export const STANDARD_CONDITIONS = ['Ready', 'Reconciling', 'Stalled'];
const MAX_MESSAGE_LENGTH = 4096;

function standardStatus(resource: Reconcilable): StandardStatus {
  return resource.status ?? {};
}

export function isSuspended({ spec }: Reconcilable): boolean {
  return spec !== undefined && 'suspend' in spec && spec.suspend === true;
}

export function isRunRequested(resource: Reconcilable): boolean {
  const requestedAt = resource.metadata.annotations?.[RECONCILE_AT_ANNOTATION];
  return requestedAt !== undefined && requestedAt !== standardStatus(resource).lastHandledReconcileAt;
}

/** The whole status after a reconcile. It equals the previous one unless something changed. */
export function nextStatus(
  resource: Reconcilable,
  result: Result,
  reconciled: Pick<Reconciled<Reconcilable>, 'status' | 'conditions'>,
  now: Date,
): StandardStatus {
  const { generation, annotations } = resource.metadata;
  const previous = standardStatus(resource);
  const stamp = ({ type, status, reason, message }: OwnCondition): Condition => {
    const before = findCondition(resource, type);
    const lastTransitionTime =
      before?.status === status ? before.lastTransitionTime : now.toISOString().replace(/\.\d+/, '');
    return {
      type,
      status,
      reason,
      message: truncateMessage(message, MAX_MESSAGE_LENGTH),
      lastTransitionTime,
      observedGeneration: generation,
    };
  };
  const ownConditions =
    reconciled.conditions?.map(stamp) ??
    previous.conditions?.filter(({ type }) => !STANDARD_CONDITIONS.includes(type)) ??
    [];
  const wasRun = result.do !== 'suspend';
  const status: StandardStatus = {
    ...(reconciled.status ?? previous),
    observedGeneration: generation,
    lastHandledReconcileAt:
      (wasRun ? annotations?.[RECONCILE_AT_ANNOTATION] : undefined) ?? previous.lastHandledReconcileAt,
    conditions: [...standardConditions(result).map(stamp), ...ownConditions],
  };
  // The round trip drops undefined fields, as the server does, so that an unchanged status compares as equal.
  const json = JSON.stringify(status, (_key, value: unknown) =>
    typeof value === 'string' ? wellFormed(value) : value,
  );
  return JSON.parse(json) as StandardStatus;
}

function standardConditions({ do: state, reason, message }: Result): OwnCondition[] {
  const abnormal = (type: string, holds: boolean): OwnCondition =>
    holds ? { type, status: 'True', reason, message } : { type, status: 'False', reason, message: '' };
  return [
    { type: 'Ready', status: state === 'done' ? 'True' : 'False', reason, message },
    abnormal('Reconciling', state === 'wait' || state === 'retry'),
    abnormal('Stalled', state === 'stall'),
  ];
}

/** A result as metrics and logs name it. */
export const STATE_NAMES = {
  done: 'ready',
  wait: 'progressing',
  retry: 'failing',
  stall: 'stalled',
  suspend: 'suspended',
} as const;
