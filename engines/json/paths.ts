import { isRecord } from '../../crds/base/object.ts';

export type Fields = Record<string, unknown>;

export type Path = (string | number)[];

/** What is wrong with one field. It never quotes the value, which may be a secret. */
export interface FieldError {
  path: Path;
  problem: string;
}

/** The value at a path of keys and indexes, in an object whose shape another API defines. */
export function at(object: unknown, ...path: Path): unknown {
  let value = object;
  for (const key of path)
    value =
      typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? (value as Fields)[key] : undefined;
  return value;
}

export function textAt(object: unknown, ...path: string[]): string | undefined {
  const value = at(object, ...path);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function fieldsAt(object: unknown, ...path: string[]): Fields {
  const value = at(object, ...path);
  return isRecord(value) ? value : {};
}

export function listAt(object: unknown, ...path: string[]): unknown[] {
  const value = at(object, ...path);
  return Array.isArray(value) ? value : [];
}

export function pick(fields: Fields, keys: readonly string[]): Fields {
  return Object.fromEntries(keys.flatMap((key) => (fields[key] === undefined ? [] : [[key, fields[key]]])));
}

export function omit(fields: Fields, keys: readonly string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)));
}

export function mapValues<From, To>(
  fields: Readonly<Record<string, From>>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  // Copying first keeps the object's shape, which is several times faster than building one from entries.
  const copy: Fields = { ...fields };
  for (const key of Object.keys(copy)) copy[key] = change(copy[key] as From, key);
  return copy as Record<string, To>;
}

export function pathText(path: Path): string {
  return path.map((part, index) => (typeof part === 'number' ? `[${part}]` : index > 0 ? `.${part}` : part)).join('');
}

export function errorText({ path, problem }: FieldError): string {
  return `${pathText(path)} ${problem}.`.trimStart();
}

/** Undefined when the text is not JSON. The parser's own error would quote the text, which may be a secret. */
export function parseJson(text: string): unknown {
  // A missing annotation is often read as an empty text, and an exception costs far more than a parse.
  if (text === '') return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
