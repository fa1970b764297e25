import { isRecord } from '../../crds/base/object.ts';
import type { KubernetesSource } from '../../crds/sentinel/kubernetes.ts';
import { at, listAt, mapValues, textAt } from '../json/paths.ts';
import type { Fields, Value } from './cel/values.ts';
import type { Resource, UnreadableResource } from './resource.ts';

function text(value: unknown, ...path: string[]): string {
  return textAt(value, ...path) ?? '';
}

/** Returns `namespace/name`, or the name alone for a cluster-scoped object. It is empty when there is no name. */
export function objectId(item: unknown): string {
  const [namespace, name] = [text(item, 'metadata', 'namespace'), text(item, 'metadata', 'name')];
  return name && namespace ? `${namespace}/${name}` : name;
}

/** Whole numbers become ints, as they are in Kubernetes' own CEL. */
export function toValue(json: unknown): Value {
  if (typeof json === 'number') return Number.isSafeInteger(json) ? BigInt(json) : json;
  if (Array.isArray(json)) return json.map(toValue);
  if (!isRecord(json)) return json as Value;
  return mapValues(json, toValue);
}

/** A condition has Kubernetes' field names and HyperFleet's, so that one expression can serve both sources. */
function readCondition(condition: unknown): Fields {
  const generation = at(condition, 'observedGeneration');
  const observedGeneration = Number.isSafeInteger(generation) ? BigInt(generation as number) : 0n;
  const lastTransitionTime = text(condition, 'lastTransitionTime');
  const lastUpdateTime = text(condition, 'lastUpdateTime') || lastTransitionTime;
  return {
    status: text(condition, 'status'),
    reason: text(condition, 'reason'),
    message: text(condition, 'message'),
    observedGeneration,
    lastTransitionTime,
    lastUpdateTime,
    observed_generation: observedGeneration,
    last_transition_time: lastTransitionTime,
    last_updated_time: lastUpdateTime,
  };
}

/** Expressions see an object as `kubectl get -o json` prints it: with its kind, and without `managedFields`. */
export function readObject(item: unknown, { apiVersion, kind }: KubernetesSource): Resource | UnreadableResource {
  const id = objectId(item);
  if (!isRecord(item) || !isRecord(item.metadata) || id === '')
    return { id, problem: 'the object has no metadata.name' };
  const { managedFields, ...metadata } = item.metadata;
  let fields: Fields;
  try {
    fields = toValue({ apiVersion, kind, ...item, metadata }) as Fields;
  } catch (error) {
    if (error instanceof RangeError) return { id, problem: 'the object is nested too deeply' };
    throw error;
  }
  let byType: Map<unknown, unknown> | undefined;
  const condition = (name: Value): Fields => {
    byType ??= new Map(listAt(item, 'status', 'conditions').map((one) => [at(one, 'type'), one]));
    return readCondition(byType.get(name));
  };
  return { id, kind, fields, condition };
}

/** Gives an event's data when there is no `messageData`. A field that the object lacks is left out. */
export function identityOf({ id, kind, fields }: Resource): Record<string, string | number> {
  const [namespace, generation] = [text(fields, 'metadata', 'namespace'), at(fields, 'metadata', 'generation')];
  return {
    id,
    apiVersion: text(fields, 'apiVersion'),
    kind,
    ...(namespace && { namespace }),
    name: text(fields, 'metadata', 'name'),
    ...(typeof generation === 'bigint' && { generation: Number(generation) }),
  };
}
