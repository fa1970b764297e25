import { isRecord } from '../../crds/base/object.ts';
import { at } from '../json/paths.ts';
import type { FieldError, Path } from '../json/paths.ts';

/** Finds values that must be whole numbers in parts of a resource that its CRD leaves open. `*` is any key or index. */
export function countErrors(resource: unknown, patterns: string[]): FieldError[] {
  const errors: FieldError[] = [];
  const visit = (value: unknown, parts: string[], path: Path): void => {
    if (value === undefined || value === null) return;
    const part = parts[path.length];
    if (part !== undefined)
      for (const key of part === '*' ? keysOf(value) : [part]) visit(at(value, key), parts, [...path, key]);
    else if (!Number.isInteger(value)) errors.push({ path, problem: 'must be a whole number, with no quotes' });
  };
  for (const pattern of patterns) visit(resource, pattern.split('.'), []);
  return errors;
}

function keysOf(value: unknown): Path {
  if (Array.isArray(value)) return [...value.keys()];
  return isRecord(value) ? Object.keys(value) : [];
}
