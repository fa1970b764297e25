import { keyOf, refKey } from '../../../engines/lifecycle/model/objects.ts';

/** One operator's caches. Each kind lags by itself and in order, and the operator's own writes show at once. */
export class Cache {
  readonly objects = new Map();
  readonly undelivered = new Map<string, object[]>();

  note(object) {
    const key = keyOf(object);
    if (Number(this.objects.get(key)?.metadata.resourceVersion) > Number(object.metadata.resourceVersion)) return;
    if (object.isGone) this.objects.delete(key);
    else this.objects.set(key, object);
  }

  /** `share` gives the part of each kind's events that arrives. */
  deliver(share = () => 1) {
    for (const events of this.undelivered.values())
      for (const object of events.splice(0, Math.round(share() * events.length))) this.note(object);
  }

  get(type, name) {
    return this.objects.get(refKey(type, name));
  }

  all(type) {
    return [...this.objects.values()].filter(({ kind }) => kind === type.kind);
  }
}

/** The hub's API server, with the members' operator and the rollout's in different processes. */
export class Store extends Cache {
  version = 0;
  /** The rollout's record, which is read without a cache. */
  record = { failures: [], decisions: [] };
  readonly ofMembers = new Cache();
  readonly ofRollout = new Cache();

  put(object, writer?: Cache) {
    const before = this.objects.get(keyOf(object));
    const resourceVersion = String(++this.version);
    const { uid = `uid-${resourceVersion}`, generation = 0 } = before?.metadata ?? {};
    const isEdit =
      !before || (object.spec !== before.spec && JSON.stringify(object.spec) !== JSON.stringify(before.spec));
    const metadata = { ...object.metadata, uid, resourceVersion, generation: generation + Number(isEdit) };
    const stored = { ...object, metadata };
    for (const cache of [this, writer]) cache?.note(stored);
    for (const { undelivered } of [this.ofMembers, this.ofRollout]) {
      if (!undelivered.has(object.kind)) undelivered.set(object.kind, []);
      undelivered.get(object.kind)!.push(stored);
    }
    return stored;
  }

  erase(object) {
    this.put({ ...object, isGone: true });
  }

  /** Writes some fields of the status, unless they are so already. */
  putStatus(object, fields: object, writer?: Cache) {
    const isSo = ([key, value]) =>
      value === object.status[key] || JSON.stringify(value) === JSON.stringify(object.status[key]);
    if (object.status && Object.entries(fields).every(isSo)) return object;
    return this.put({ ...object, status: { ...object.status, ...fields } }, writer);
  }
}
