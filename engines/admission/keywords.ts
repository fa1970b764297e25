import { Ajv } from 'ajv';
import type { ErrorObject, ValidateFunction } from 'ajv';
import { isRecord } from '../../crds/base/object.ts';
import { MAC_ADDRESS, TIME, dnsLabel, objectName } from '../../crds/base/schema.ts';
import { typeWords } from '../../crds/base/type-words.ts';
import { VERSION } from '../../crds/cluster-lifecycle/shared-fields.ts';
import { at } from '../json/paths.ts';
import type { FieldError, Path } from '../json/paths.ts';
import type { Schema } from './schema.ts';

const patternWords = new Map([
  [VERSION, 'x.y.z, such as 4.20.8 or 4.21.0-rc.1'],
  [TIME, 'a time with seconds and a zone, such as 2027-12-20T00:00:00Z'],
  [MAC_ADDRESS, 'a MAC address such as 00:11:22:aa:bb:cc'],
  [dnsLabel({}).pattern, 'lower-case letters, digits and dashes'],
  [objectName({}).pattern, 'lower-case letters, digits, dashes and dots'],
]);

/** The keywords that lead to other nodes, and those that check nothing. */
const NOT_CHECKED_HERE = /^(properties|additionalProperties|items|description|default|x-kubernetes-.*)$/;

/**
 * Checks types, patterns, limits and required fields. Each node of the schema is compiled when a value first reaches it,
 * because files use few of a CRD's fields, and compiling them all takes as long as checking hundreds of resources.
 */
export function keywordErrors(schema: Schema): (value: unknown) => FieldError[] {
  const options = { allErrors: true, verbose: true, strict: false, validateSchema: false, validateFormats: false };
  // Tidying the generated code takes longer than it saves in one command.
  const ajv = new Ajv({ ...options, meta: false, code: { optimize: false } });
  const compiled = new Map<Schema | string, ValidateFunction>();
  const compile = (node: Schema): ValidateFunction => {
    const own = Object.fromEntries(Object.entries(node).filter(([keyword]) => !NOT_CHECKED_HERE.test(keyword)));
    const text = JSON.stringify(own);
    const validate = compiled.get(text) ?? ajv.compile(own);
    compiled.set(text, validate).set(node, validate);
    return validate;
  };
  const check = (node: Schema, value: unknown, path: Path, errors: FieldError[]): FieldError[] => {
    const validate = compiled.get(node) ?? compile(node);
    for (const error of validate(value) ? [] : (validate.errors ?? []))
      if (error.keyword !== 'propertyNames') errors.push(errorOf(error, value, path));
    const { items, properties = {}, additionalProperties } = node;
    if (items && Array.isArray(value)) value.forEach((item, index) => check(items, item, [...path, index], errors));
    if (!isRecord(value)) return errors;
    for (const key of Object.keys(value)) {
      const field = Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
      if (field && value[key] !== undefined) check(field, value[key], [...path, key], errors);
    }
    return errors;
  };
  return (value) => check(schema, value, [], []);
}

function errorOf(error: ErrorObject, value: unknown, place: Path): FieldError {
  const inside: Path = [];
  for (const part of error.instancePath.split('/').slice(1))
    inside.push(Array.isArray(at(value, ...inside)) ? Number(part) : part.replaceAll('~1', '/').replaceAll('~0', '~'));
  const path = [...place, ...inside];
  if (error.keyword === 'required') path.push(String(error.params.missingProperty));
  if (error.propertyName === undefined) return { path, problem: problemOf(error) };
  return { path: [...path, error.propertyName], problem: 'is not a valid key, such as example.com/team' };
}

function problemOf({ keyword, params, data, parentSchema, message = 'is not valid' }: ErrorObject): string {
  const form = parentSchema?.pattern === undefined ? undefined : patternWords.get(String(parentSchema.pattern));
  switch (keyword) {
    case 'required':
      return 'is required';
    case 'enum':
      return `must be one of ${(params.allowedValues as string[]).join(', ')}`;
    case 'type': {
      const type = String(params.type);
      const wanted = `must be ${form ?? typeWords[type] ?? type}`;
      return type === 'string' && typeof data !== 'object' ? `${wanted}, in quotes: it is a ${typeof data}` : wanted;
    }
    case 'pattern':
      return form ? `must be ${form}` : message;
    case 'maxLength':
      return `has more than ${String(params.limit)} characters`;
    case 'maxItems':
    case 'maxProperties':
      return `has more than ${String(params.limit)} entries`;
    default:
      return message;
  }
}
