import { toCustomResourceDefinition } from '../../crds/base/kind.ts';
import type { AnyKind } from '../../crds/base/kind.ts';
import { isRecord } from '../../crds/base/object.ts';
import { unknownKey } from '../json/messages.ts';
import { at, listAt } from '../json/paths.ts';
import type { FieldError, Path } from '../json/paths.ts';
import { keywordErrors } from './keywords.ts';
import { metadataSchema } from './metadata.ts';
import { ruleErrors } from './rules.ts';
import type { Schema } from './schema.ts';

export interface Admission {
  /** The resource as the API server would store it, with its defaults. */
  object: unknown;
  errors: FieldError[];
}

/** What the API server does with a new resource, worked out from the same CRD with no server. */
export function admission(kind: AnyKind): (resource: unknown) => Admission {
  const [version] = listAt(toCustomResourceDefinition(kind), 'spec', 'versions');
  const root = at(version, 'schema', 'openAPIV3Schema') as Schema;
  const status = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  const schema: Schema = {
    ...root,
    required: ['metadata', 'spec'],
    properties: { ...root.properties, metadata: metadataSchema, status },
  };
  const checkKeywords = keywordErrors(schema);
  const defaulted = new Map<Schema, [string, Schema][]>();
  const defaultedFields = (node: Schema): [string, Schema][] => {
    const fields =
      defaulted.get(node) ?? Object.entries(node.properties ?? {}).filter(([, field]) => field.default !== undefined);
    defaulted.set(node, fields);
    return fields;
  };
  return (resource) => {
    const unknownKeys: FieldError[] = [];
    const ruled: { schema: Schema; value: unknown; path: Path }[] = [];
    const prune = (node: Schema, value: unknown, path: Path): unknown => {
      let kept = value;
      const { items } = node;
      if (Array.isArray(value) && items) kept = value.map((item, index) => prune(items, item, [...path, index]));
      if (isRecord(value) && node.type === 'object') kept = pruneFields(node, value, path);
      if (node['x-kubernetes-validations']) ruled.push({ schema: node, value: kept, path });
      return kept;
    };
    const pruneFields = (node: Schema, fields: Record<string, unknown>, path: Path): unknown => {
      const known = node.properties ?? {};
      const entries: [string, unknown][] = [];
      // A default of `{}` gets the defaults of its own fields in turn.
      for (const [key, field] of defaultedFields(node))
        if ((fields[key] ?? null) === null) entries.push([key, prune(field, field.default, [...path, key])]);
      for (const [key, value] of Object.entries(fields)) {
        const field = Object.hasOwn(known, key) ? known[key] : node.additionalProperties;
        if (field) {
          if (value !== null) entries.push([key, prune(field, value, [...path, key])]);
        } else if (node['x-kubernetes-preserve-unknown-fields']) entries.push([key, value]);
        else unknownKeys.push({ path: [...path, key], problem: unknownKey(Object.keys(known)) });
      }
      return Object.fromEntries(entries);
    };
    const object = prune(schema, resource, []);
    const errors = [...unknownKeys, ...checkKeywords(object)];
    // As on the API server, the CEL rules run only once the types are right, so they may rely on them.
    if (errors.length === 0) errors.push(...ruled.flatMap((one) => ruleErrors(one.schema, one.value, one.path)));
    return { object, errors };
  };
}
