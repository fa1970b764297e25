import { mapValues } from '../../../json/paths.ts';
import { isPasswordFlag, redactCommandLines } from './command-passwords.ts';
import { isLogin, redactEncodedSecrets } from './encoded-secrets.ts';
import { isHarmless } from './harmless-values.ts';
import { redactHttp } from './http-credentials.ts';
import { redactNamedValues } from './named-values.ts';
import { kindOfName } from './secret-names.ts';
import { redactSecretObjects } from './secret-objects.ts';
import { REDACTED } from './syntax.ts';
import { redactTokenFormats } from './token-formats.ts';

/** Those that know more of a secret's surroundings go first, since a step spoils what a later one would recognise. */
const steps = [
  redactSecretObjects,
  redactEncodedSecrets,
  redactCommandLines,
  redactHttp,
  redactNamedValues,
  redactTokenFormats,
];

/** Replaces what looks like a token, key or password. Lines stay whole. */
export function redactCredentials(text: string): string {
  return steps.reduce((result, step) => step(result), text);
}

function redactNamed(name: string, value: unknown): unknown {
  const kind = kindOfName(name);
  if (!kind) return value;
  if (Array.isArray(value)) return value.map((item) => redactNamed(name, item));
  if (typeof value !== 'string' && !(typeof value === 'number' && kind === 'password')) return value;
  const text = String(value);
  return isHarmless(text.slice(0, 512), kind) && !(name === 'auth' && isLogin(text)) ? value : REDACTED;
}

/** In a list such as a container's `command`, a password is the item after its flag. */
export function redactArguments(items: unknown[]): unknown[] {
  const isPassword = isPasswordFlag(items);
  return items.map((item, index) => {
    const flag = items[index - 1];
    if (typeof item !== 'string' || typeof flag !== 'string' || !flag.startsWith('-')) return item;
    if (isPassword(flag)) return REDACTED;
    return /^[\w-]+$/.test(flag) && !item.startsWith('-') ? redactNamed(flag, item) : item;
  });
}

/** An object in a document, where a field's name, or the `name` beside a `value`, may say that it is a secret. */
export function redactFields(object: Record<string, unknown>): Record<string, unknown> {
  const label = object.name ?? object.key;
  const nameOf = (key: string): string => (key === 'value' && typeof label === 'string' ? label : key);
  return mapValues(object, (value, key) => redactNamed(nameOf(key), value));
}
