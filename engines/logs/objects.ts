import { LAST_APPLIED, isRecord } from '../../crds/base/object.ts';
import type { KubeObject } from '../../crds/base/object.ts';
import { isSecretData } from '../json/masking.ts';
import { mapValues } from '../json/paths.ts';

const MASKED = '<MASKED>';

interface Container {
  name: string;
}

export interface Pod extends KubeObject {
  spec?: { initContainers?: Container[]; containers?: Container[]; ephemeralContainers?: Container[] };
}

export function containersOf({ spec = {} }: Pod): Container[] {
  return [...(spec.initContainers ?? []), ...(spec.containers ?? []), ...(spec.ephemeralContainers ?? [])];
}

/** Only what it takes to ask for a pod's logs. Whole pods of a large namespace do not fit in a gathering's memory. */
export function outlineOf(pod: Pod): Pod {
  const { namespace, name } = pod.metadata;
  const containers = containersOf(pod).map((container) => ({ name: container.name }));
  return { apiVersion: 'v1', kind: 'Pod', metadata: { namespace, name }, spec: { containers } };
}

/** A copy without kubectl's annotation, which repeats the whole object, and without the field managers' records. */
export function withoutBookkeeping<T extends KubeObject>(object: T): T {
  const copy = structuredClone(object);
  delete copy.metadata.managedFields;
  Reflect.deleteProperty(copy.metadata.annotations ?? {}, LAST_APPLIED);
  return copy;
}

/** A copy that is fit for an archive. Pod templates and Secrets can lie at any depth, as in a ManifestWork. */
export function maskObject(object: KubeObject): unknown {
  return maskFields(withoutBookkeeping(object));
}

function maskFields(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(maskFields);
  if (!isRecord(value)) return value;
  return mapValues(value, (field, key) => {
    // Other tools keep such a copy too, as OpenShift's operators and kapp do.
    if (isSecretData(value, key) || /last-applied|kapp\.k14s\.io\/original$/.test(key)) return maskAll(field);
    if (!/^(env|envs|envVars|extraEnv|extraEnvVars)$/.test(key)) return maskFields(field);
    return Array.isArray(field) ? field.map(maskVariable) : isRecord(field) ? maskAll(field) : field;
  });
}

function maskAll(value: unknown): unknown {
  return isRecord(value) ? Object.fromEntries(Object.keys(value).map((key) => [key, MASKED])) : MASKED;
}

function maskVariable(variable: unknown): unknown {
  // An image's configuration writes a variable as NAME=value.
  if (typeof variable === 'string') return variable.replace(/=[^]*/, `=${MASKED}`);
  return isRecord(variable) && variable.value !== undefined ? { ...variable, value: MASKED } : variable;
}
