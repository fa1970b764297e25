import { isRecord } from '../../crds/base/object.ts';
import { mapValues } from '../json/paths.ts';
import type { Fields, Value } from './cel/values.ts';
import { canonicalTime } from './rfc3339.ts';

/** An item of the fleet API must look to expressions as it does in HyperFleet: the same fields, types and omissions. */
export interface Resource {
  id: string;
  kind: string;
  /** Expressions see these fields as the variable `resource`. */
  fields: Fields;
  /** Expressions call this as `condition(name)`. */
  condition: (name: Value) => Fields;
}

export interface UnreadableResource {
  /** The id is empty when the item has none. */
  id: string;
  /** The problem names the field but quotes nothing from the item, because it reaches status. */
  problem: string;
}

class FieldError extends Error {}

type Item = Record<string, unknown>;

const MAX_ID_LENGTH = 256;
/** Go gives this value to a time that is left out, so HyperFleet's expressions see it too. */
const ZERO_TIME = '0001-01-01T00:00:00Z';
const absentCondition: Fields = {
  status: '',
  observed_generation: 0n,
  last_updated_time: '',
  last_transition_time: '',
  reason: '',
  message: '',
};

function text(value: unknown, field: string): string {
  if (typeof value === 'string') return value;
  if (value === undefined || value === null) return '';
  throw new FieldError(`${field} is not a string`);
}

function integer(value: unknown, field: string): bigint {
  if (Number.isSafeInteger(value ?? 0)) return BigInt((value ?? 0) as number);
  throw new FieldError(`${field} is not a whole number`);
}

function time(value: unknown, field: string): string {
  if (value === undefined || value === null) return ZERO_TIME;
  const canonical = typeof value === 'string' ? canonicalTime(value) : undefined;
  if (canonical === undefined) throw new FieldError(`${field} is not an RFC 3339 time`);
  return canonical;
}

function record(value: unknown, field: string): Item | undefined {
  if (isRecord(value)) return value;
  if (value === undefined || value === null) return undefined;
  throw new FieldError(`${field} is not an object`);
}

function list(value: unknown, field: string): unknown[] {
  if (Array.isArray(value)) return value;
  if (value === undefined || value === null) return [];
  throw new FieldError(`${field} is not a list`);
}

function hasEntries(value: Item | undefined): value is Fields {
  for (const key in value) if (Object.hasOwn(value, key)) return true;
  return false;
}

function readReference(value: unknown, field: string): Fields {
  const { id, href, kind } = record(value, field) ?? {};
  return { id: text(id, `${field}.id`), href: text(href, `${field}.href`), kind: text(kind, `${field}.kind`) };
}

function readCondition(value: unknown): Fields {
  const item = record(value, 'status.conditions[]') ?? {};
  const condition: Fields = {
    type: text(item.type, 'status.conditions[].type'),
    status: text(item.status, 'status.conditions[].status'),
    observed_generation: integer(item.observed_generation, 'status.conditions[].observed_generation'),
    last_updated_time: time(item.last_updated_time, 'status.conditions[].last_updated_time'),
    last_transition_time: time(item.last_transition_time, 'status.conditions[].last_transition_time'),
  };
  if (item.reason) condition.reason = text(item.reason, 'status.conditions[].reason');
  if (item.message) condition.message = text(item.message, 'status.conditions[].message');
  return condition;
}

function addOptionalFields(item: Item, fields: Fields): void {
  const spec = record(item.spec, 'spec');
  if (hasEntries(spec)) fields.spec = spec;
  const labels = record(item.labels, 'labels');
  if (hasEntries(labels)) fields.labels = labels;
  if (item.owner_references) {
    const owner = readReference(item.owner_references, 'owner_references');
    if (owner.id || owner.href || owner.kind) fields.owner_references = owner;
  }
  const references = record(item.references, 'references');
  if (hasEntries(references)) {
    const read = (targets: unknown): Value =>
      list(targets, 'references.*').map((to) => readReference(to, 'references.*'));
    fields.references = mapValues(references, read);
  }
  const metadata = record(item.metadata, 'metadata');
  if (metadata) fields.metadata = metadata as Fields;
}

function conditionLookup(conditions: Fields[]): Resource['condition'] {
  let byType: Map<Value | undefined, Fields> | undefined;
  let lastName: Value | undefined;
  let lastFound = absentCondition;
  return (name) => {
    if (name === lastName) return lastFound;
    // Most decisions ask for one condition only, and a search is cheaper than an index.
    if (lastName !== undefined) byType ??= new Map(conditions.map((condition) => [condition.type, condition]));
    const found = byType ? byType.get(name) : conditions.findLast(({ type }) => type === name);
    lastName = name;
    lastFound = found
      ? {
          status: found.status ?? '',
          observed_generation: found.observed_generation ?? 0n,
          last_updated_time: found.last_updated_time ?? '',
          last_transition_time: found.last_transition_time ?? '',
          reason: found.reason ?? '',
          message: found.message ?? '',
        }
      : absentCondition;
    return lastFound;
  };
}

export function resourceId(item: unknown): string {
  return isRecord(item) && typeof item.id === 'string' && item.id.length <= MAX_ID_LENGTH ? item.id : '';
}

export function readResource(item: unknown): Resource | UnreadableResource {
  const id = resourceId(item);
  if (!isRecord(item) || id === '')
    return { id, problem: `the item has no id, or one over ${MAX_ID_LENGTH} characters` };
  try {
    const conditions = list(record(item.status, 'status')?.conditions, 'status.conditions').map(readCondition);
    const kind = text(item.kind, 'kind');
    const fields: Fields = {
      id,
      kind,
      href: text(item.href, 'href'),
      name: text(item.name, 'name'),
      generation: integer(item.generation, 'generation'),
      created_time: time(item.created_time, 'created_time'),
      updated_time: time(item.updated_time, 'updated_time'),
      status: conditions.length > 0 ? { conditions } : {},
    };
    addOptionalFields(item, fields);
    return { id, kind, fields, condition: conditionLookup(conditions) };
  } catch (error) {
    if (error instanceof FieldError) return { id, problem: error.message };
    throw error;
  }
}
