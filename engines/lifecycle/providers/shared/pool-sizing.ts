import type { Manifest } from '../../../../crds/base/object.ts';
import { differingPaths } from '../../../json/apply.ts';
import { describe } from '../../../json/messages.ts';
import { at, mapValues, pick } from '../../../json/paths.ts';
import type { Fields } from '../../../json/paths.ts';
import { unchanged } from '../../model/harm/rules.ts';
import type { Harm } from '../../model/harm/rules.ts';

/**
 * A pool has replicas or autoscales, never both. So a layer that sets one gets a `null` that drops the other from the
 * layers beneath.
 */
export function otherSizing(pool: unknown, autoscalingKey: string): Fields | undefined {
  const isSet = (key: string): boolean => (at(pool, key) ?? undefined) !== undefined;
  if (isSet(autoscalingKey)) return { replicas: null };
  return isSet('replicas') ? { [autoscalingKey]: null } : undefined;
}

export function otherSizings(pools: Fields | undefined, autoscalingKey: string): Fields | undefined {
  return pools && mapValues(pools, (pool) => otherSizing(pool, autoscalingKey));
}

/**
 * The merge patch that switches a pool between replicas and autoscaling. An apply would leave the old sizing in place
 * if someone else had set it, and the engine refuses a pool that has both.
 */
export function sizingSwitch(declared: Fields, liveSpec: unknown, autoscalingKey: string): Fields | undefined {
  const other = otherSizing(declared, autoscalingKey) ?? {};
  const isSwitch = Object.keys(other).some((key) => at(liveSpec, key) !== undefined);
  return isSwitch ? { spec: { ...other, ...pick(declared, ['replicas', autoscalingKey]) } } : undefined;
}

/** The most nodes that a pool may have. Both engines take a missing size for none. `maximum` is the path of its ceiling. */
function sizeOf(pool: Manifest, maximum: string[]): number {
  return Number(at(pool, 'spec', ...maximum) ?? at(pool, 'spec', 'replicas') ?? 0);
}

/** A pool that is cut to zero, or by more than half. `before` is the pool, or the number of machines that a new one takes over. */
export function shrinkOf(before: Manifest | number, after: Manifest, maximum: [string, string]): Harm[] {
  const [from, to] = [typeof before === 'number' ? before : sizeOf(before, maximum), sizeOf(after, maximum)];
  if (to >= from / 2) return [];
  const harm: Harm = { kind: 'shrink', description: `${describe(after)} shrinks from ${from} to ${to} nodes` };
  if (typeof before === 'number') return [harm];
  const sizing = differingPaths(before.spec, after.spec, ['spec']).filter(
    ([, key]) => key === 'replicas' || key === maximum[0],
  );
  return [{ ...harm, kept: unchanged(before, ...sizing) }];
}
