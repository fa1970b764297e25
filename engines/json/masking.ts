import { LAST_APPLIED, isRecord } from '../../crds/base/object.ts';
import { mapValues } from './paths.ts';

export const MASK = '<masked>';

export function isSecretData(holder: unknown, key: string | number): boolean {
  return key === LAST_APPLIED || (isRecord(holder) && holder.kind === 'Secret' && /^(data|stringData)$/.test(`${key}`));
}

export function maskValues(value: unknown): unknown {
  return isRecord(value) ? mapValues(value, () => MASK) : MASK;
}

/** A copy without any Secret's values, at any depth: a manifest such as a ManifestWork can carry one. */
export function maskSecrets(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(maskSecrets);
  if (!isRecord(value)) return value;
  return mapValues(value, (field, key) => (isSecretData(value, key) ? maskValues(field) : maskSecrets(field)));
}

/** The fields of an install-config, and of users' overlays, that hold a secret or a value from the credential. */
const CREDENTIAL_KEY = /(secret|passw(or)?d|token|(ssh|private|access|api)_?key|username|^user)$/i;

/** A copy of the value under `key` without passwords and keys, whether they are in fields of their own or in URLs. */
export function maskCredentials(value: unknown, key: string | number = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => maskCredentials(item, key));
  if (isRecord(value)) return mapValues(value, maskCredentials);
  if (value === undefined || value === null || typeof value === 'boolean') return value;
  if (CREDENTIAL_KEY.test(`${key}`)) return MASK;
  return maskUrlLogins(value);
}

/** A copy without the user and password of any URL, such as a proxy's. */
export function maskUrlLogins(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(maskUrlLogins);
  if (isRecord(value)) return mapValues(value, maskUrlLogins);
  // A password that was not escaped may hold a slash or an at sign, so all is masked up to the last at sign.
  return typeof value === 'string' ? value.replace(/(:\/\/)[^\s"]*@(?!sha256:)/g, `$1${MASK}@`) : value;
}
