import { isDeepStrictEqual } from 'node:util';
import { withoutNulls } from '../../../crds/base/nulls.ts';
import { API_GROUP, LAST_APPLIED, apiGroup, isRecord } from '../../../crds/base/object.ts';
import type { KubeObject } from '../../../crds/base/object.ts';
import { isSecretData, maskCredentials, maskSecrets, maskValues } from '../../json/masking.ts';
import { mergeLayers } from '../../json/merge.ts';
import { at, pathText } from '../../json/paths.ts';
import type { Path } from '../../json/paths.ts';
import { DIGEST } from '../model/annotations.ts';
import { INSTALL_CONFIG, installConfigIn } from './install-config.ts';

/** A side is undefined where the field is not set. Secrets' values are masked. */
export interface Difference {
  path: string;
  from?: unknown;
  to?: unknown;
}

/** What changes between two versions of an object, apart from bookkeeping. */
export function differences(before: KubeObject, after: KubeObject): Difference[] {
  const [from, to] = [installConfigIn(before), installConfigIn(after)];
  const inConfig = from && to ? compare(from, to, [], false) : [];
  return [
    ...compare(essence(before), essence(after), [], false),
    ...inConfig.map((one) => ({ ...one, path: `${INSTALL_CONFIG}: ${one.path}` })),
  ];
}

function essence(object: KubeObject): unknown {
  const { labels = {}, annotations, finalizers } = object.metadata;
  const metadata = {
    labels,
    finalizers,
    annotations: mergeLayers(annotations, { [LAST_APPLIED]: null, [DIGEST]: null }),
  };
  // The status and the managed fields are most of an object, so they are left out before it is copied.
  const merged = mergeLayers({ ...object, metadata: undefined, status: undefined }, { metadata });
  // In a layer of ours, a stored null removes a profile's value. Anywhere else it is the same as no value.
  const isLayer = at(object, 'spec', 'install') !== undefined && apiGroup(object) === API_GROUP;
  return isLayer ? { ...merged, spec: at(object, 'spec') } : merged;
}

function compare(from: unknown, to: unknown, path: Path, isSecret: boolean): Difference[] {
  if (isDeepStrictEqual(from, to)) return [];
  const keys = commonKeys(from, to);
  if (keys) {
    return keys.flatMap((key) => {
      const isHidden = isSecret || isSecretData(from, key) || isSecretData(to, key);
      return compare(at(from, key), at(to, key), [...path, key], isHidden);
    });
  }
  const shown = (value: unknown): unknown =>
    isSecret && value !== undefined ? maskValues(value) : maskCredentials(maskSecrets(value), path.at(-1));
  return [{ path: pathText(path), from: shown(from), to: shown(to) }];
}

/** The keys or indexes to compare one by one. It is undefined when the two values are to be shown whole. */
function commonKeys(from: unknown, to: unknown): Path | undefined {
  if (isRecord(from) && isRecord(to)) return Object.keys({ ...from, ...to });
  if (!Array.isArray(from) || !Array.isArray(to) || ![from[0], to[0]].some(isRecord)) return undefined;
  return [...(from.length > to.length ? from : to).keys()];
}

/**
 * The JSON merge patch that `kubectl apply` sends: the new file, and a null for what left the last one. A null that
 * the last file had too is not sent again, so it leaves alone what someone has set since.
 */
export function applyPatch(lastApplied: unknown, declared: unknown): unknown {
  if (!isRecord(lastApplied) || !isRecord(declared)) return declared;
  const field = (key: string): unknown =>
    Object.hasOwn(declared, key) ? applyPatch(lastApplied[key], declared[key]) : null;
  const keys = Object.keys({ ...lastApplied, ...declared });
  return Object.fromEntries(
    keys.filter((key) => lastApplied[key] !== null || declared[key] !== null).map((key) => [key, field(key)]),
  );
}

/** What the API server makes of a JSON merge patch. It drops the nulls in a patch's lists too. */
export function patched(live: unknown, patch: unknown): unknown {
  if (!isRecord(live) || !isRecord(patch)) return withoutNulls(patch);
  const keys = Object.keys({ ...live, ...patch }).filter((key) => patch[key] !== null);
  return Object.fromEntries(
    keys.map((key) => [key, patch[key] === undefined ? live[key] : patched(live[key], patch[key])]),
  );
}
