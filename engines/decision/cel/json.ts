import { isCelMap, isCelType, isCelUint } from '@bufbuild/cel';
import { mapValues } from '../../json/paths.ts';
import { formatTime } from '../rfc3339.ts';
import { asFailure } from './budget.ts';
import type { Budget } from './budget.ts';
import { fromLibrary } from './library.ts';
import { Duration, Failure, Opaque, Timestamp } from './values.ts';
import type { Evaluated, Value } from './values.ts';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** Converts a value as Go's JSON encoder does: a time to RFC 3339, a duration to nanoseconds, and bytes to base64. */
export function toJson(result: Evaluated, budget: Budget): Json | Failure {
  try {
    return result instanceof Failure ? result : convert(result, budget);
  } catch (error) {
    return asFailure(error);
  }
}

function convert(value: Value, budget: Budget): Json {
  budget.spend(1);
  if (typeof value === 'string') budget.spendOnText(value.length);
  // A very large integer becomes a string, because most JSON readers would lose some of its digits.
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => convert(item, budget));
  if (value instanceof Timestamp) return formatTime(value.nanos);
  if (value instanceof Duration) return Number(value.nanos);
  if (value instanceof Opaque) return convert(unwrap(value, budget), budget);
  return mapValues(value, (item, key) => {
    budget.spendOnText(key.length);
    return convert(item, budget);
  });
}

function unwrap({ value, weight }: Opaque, budget: Budget): Value {
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
  if (isCelUint(value)) return value.value;
  if (isCelType(value)) return value.name;
  if (!isCelMap(value)) return null;
  return Object.fromEntries(
    Array.from(value, ([key, item]) => [String(isCelUint(key) ? key.value : key), fromLibrary(item, budget, weight)]),
  );
}
