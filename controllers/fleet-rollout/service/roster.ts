import type { KubeObject } from '../../../crds/base/object.ts';
import type { ClusterLifecycle } from '../../../crds/cluster-lifecycle/kind.ts';
import type { LifecycleProfile } from '../../../crds/cluster-lifecycle/profile.ts';
import type { FleetRollout } from '../../../crds/fleet-rollout/kind.ts';
import type { RolloutRecord } from '../../../crds/fleet-rollout/status.ts';
import { Calendar } from '../../../engines/calendar/index.ts';
import { declaredOf, memberOf, rememberingOrder, reportedOf, specErrors } from '../../../engines/upgrade/index.ts';
import type { Member, Reported, RolloutInput } from '../../../engines/upgrade/index.ts';
import { compileHealthCheck } from './health-check.ts';
import type { HealthCheck } from './health-check.ts';

export interface Fleet {
  /** Any clusters. Those that have nothing to do with the rollout are passed over. */
  clusters: Iterable<ClusterLifecycle>;
  profiles: readonly LifecycleProfile[];
  /** They are needed only when the rollout has `healthy`. */
  managedClusters: readonly KubeObject[];
}

interface Known {
  managed: KubeObject | undefined;
  reported: Reported;
  /** The count of edits to the profiles when `member` was worked out. */
  profileEdits?: number;
  member?: Member | undefined;
}

/**
 * Turns the hub's objects into the input of one rollout's decision, for the controller and the commands alike. A cache
 * replaces an object when it changes, so the work is done again only for objects that have not been seen before.
 */
export class Roster {
  /** The mistakes in the spec that the API server cannot see. */
  readonly errors: string[];
  private readonly calendar = new Calendar();
  private readonly check: HealthCheck | undefined;
  private readonly known = new WeakMap<ClusterLifecycle, Known>();
  private profileVersions = '';
  private profileEdits = 0;

  private constructor(errors: string[], check: HealthCheck | undefined) {
    this.errors = errors;
    this.check = check;
  }

  /** A roster serves one generation of the rollout. */
  static async of({ spec }: FleetRollout): Promise<Roster> {
    const check = spec.healthy === undefined ? undefined : await compileHealthCheck(spec.healthy);
    const errors = specErrors(spec);
    return typeof check === 'string' ? new Roster([...errors, check], undefined) : new Roster(errors, check);
  }

  inputOf(rollout: FleetRollout, record: RolloutRecord, fleet: Fleet, now: number): RolloutInput {
    const profileVersions = fleet.profiles.map(({ metadata }) => [metadata.uid, metadata.generation]).join();
    if (profileVersions !== this.profileVersions) this.profileEdits++;
    this.profileVersions = profileVersions;
    const [profiles, managedClusters] = [byName(fleet.profiles), byName(fleet.managedClusters)];
    const profileNamed = (profile: string): LifecycleProfile | undefined => profiles.get(profile);
    const { name } = rollout.metadata;
    const isBehind = rememberingOrder();
    const members: Member[] = [];
    for (const cluster of fleet.clusters) {
      const managed = this.check && managedClusters.get(cluster.metadata.name);
      let entry = this.known.get(cluster);
      if (!entry || entry.managed !== managed) {
        const reported = reportedOf(cluster, this.check?.(cluster, managed));
        this.known.set(cluster, (entry = { managed, reported }));
      }
      if (entry.profileEdits !== this.profileEdits) {
        const member = memberOf(cluster, declaredOf(cluster, profileNamed), name, entry.reported, isBehind);
        entry.member = !member.hasLeft || member.admission?.rollout === name ? member : undefined;
        entry.profileEdits = this.profileEdits;
      }
      if (entry.member) members.push(entry.member);
    }
    return { rollout, record, members, errors: this.errors, calendar: this.calendar, now };
  }
}

function byName<T extends KubeObject>(objects: readonly T[]): Map<string, T> {
  return new Map(objects.map((object) => [object.metadata.name, object]));
}
