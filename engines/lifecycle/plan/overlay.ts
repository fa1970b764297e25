import { namespaceType } from '../../../crds/base/core-types.ts';
import type { KubeObject, Manifest, ObjectName, ResourceType } from '../../../crds/base/object.ts';
import { textAt } from '../../json/paths.ts';
import type { HubReader, Query } from '../chain/reader.ts';
import type { HubType } from '../model/kinds.ts';
import { keyOf, refKey } from '../model/objects.ts';

/** A hub as it would be after some writes that were never made. It asks the real one each question once. */
export class OverlayReader implements HubReader {
  /** Counts the writes. While it stays the same, so does every answer. */
  revision = 0;
  private readonly real: HubReader;
  private readonly answers = new Map<unknown, Map<string, Promise<unknown>>>();
  /** By kind, then by `keyOf`. Undefined stands for a deleted object. */
  private readonly written = new Map<string, Map<string, KubeObject | undefined>>();

  constructor(real: HubReader) {
    this.real = real;
  }

  put(object: KubeObject): void {
    this.revision++;
    this.writtenOf(object).set(keyOf(object), object);
  }

  remove(object: KubeObject): void {
    this.revision++;
    this.writtenOf(object).set(keyOf(object), undefined);
  }

  /** The object as the plan has put it, without asking the real hub. */
  planned(object: KubeObject): KubeObject | undefined {
    return this.writtenOf(object).get(keyOf(object));
  }

  async get<T extends KubeObject>(type: ResourceType<T>, name: ObjectName): Promise<T | undefined> {
    const [written, key] = [this.writtenOf(type), refKey(type, name)];
    if (this.isInRemovedNamespace(name)) return undefined;
    if (written.has(key) || this.plannedType(type.apiVersion, type.kind)) return written.get(key) as T | undefined;
    return this.once('get', key, () => this.real.get(type, name));
  }

  contents(type: HubType, name: ObjectName): Promise<Manifest | undefined> {
    return this.get(type, name);
  }

  async find<T extends KubeObject>(type: ResourceType<T>, query: Query<T>, value: string): Promise<T[]> {
    const found = await this.once(query, refKey(type, { name: value }), () => this.real.find(type, query, value));
    return this.overlay(type, found, (object) => query.index(object).includes(value));
  }

  async list<T extends KubeObject>(type: ResourceType<T>): Promise<T[]> {
    return this.overlay(type, await this.real.list(type));
  }

  async typeOf(apiVersion: string, kind: string): Promise<HubType | undefined> {
    return this.plannedType(apiVersion, kind) ?? this.real.typeOf(apiVersion, kind);
  }

  unavailable(error: unknown): 'absent' | 'forbidden' | undefined {
    return this.real.unavailable(error);
  }

  /** A kind whose CRD is yet to be created, and so has no resourceVersion. */
  private plannedType(apiVersion: string, kind: string): HubType | undefined {
    const definitions = this.writtenOf({ apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' });
    const found = [...definitions.values()].find(
      (crd) =>
        !crd?.metadata.resourceVersion &&
        textAt(crd, 'spec', 'names', 'kind') === kind &&
        apiVersion.startsWith(`${textAt(crd, 'spec', 'group') ?? ''}/`),
    );
    const plural = textAt(found, 'spec', 'names', 'plural');
    const namespaced = textAt(found, 'spec', 'scope') === 'Namespaced';
    return plural === undefined ? undefined : { apiVersion, kind, plural, namespaced };
  }

  private overlay<T extends KubeObject>(
    type: ResourceType<T>,
    found: T[],
    matches: (object: T) => boolean = () => true,
  ): T[] {
    const written = this.writtenOf(type);
    const added = [...written.values()].filter((object) => object !== undefined) as T[];
    const all = [...found.filter((object) => !written.has(keyOf(object))), ...added.filter(matches)];
    return all.filter(({ metadata }) => !this.isInRemovedNamespace(metadata));
  }

  private isInRemovedNamespace({ namespace = '' }: ObjectName): boolean {
    const [written, key] = [this.writtenOf(namespaceType), refKey(namespaceType, { name: namespace })];
    return written.has(key) && !written.get(key);
  }

  private writtenOf(type: { apiVersion: string; kind: string }): Map<string, KubeObject | undefined> {
    return inner(this.written, refKey(type, { name: '' }));
  }

  private once<T>(question: unknown, key: string, ask: () => Promise<T>): Promise<T> {
    const answers = inner(this.answers, question);
    if (!answers.has(key)) answers.set(key, ask());
    return answers.get(key) as Promise<T>;
  }
}

function inner<K, V>(maps: Map<K, Map<string, V>>, key: K): Map<string, V> {
  const map = maps.get(key) ?? new Map<string, V>();
  maps.set(key, map);
  return map;
}
