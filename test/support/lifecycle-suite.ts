import { beforeAll, expect } from '@jest/globals';
import { secretType } from '../../crds/base/core-types.ts';
import { mergeLayers } from '../../engines/json/merge.ts';
import { clusterLifecycleKind } from '../../engines/lifecycle/index.ts';
import { startEngines } from '../sandbox/stand-ins/engines/index.ts';
import type { Engines, EnginesOptions } from '../sandbox/stand-ins/engines/index.ts';
import { BMC, CREDENTIAL, declaration, secret, variants, withOwnHosts } from './lifecycle-fixtures.ts';
import type { Variant } from './lifecycle-fixtures.ts';
import { eventually, useSuite } from './suite.ts';
import type { SuiteOptions } from './suite.ts';

export const HUB_NAME = 'test-hub';
export const LIFECYCLE_ARGS = ['--controllers=cluster-lifecycle', `--hub-name=${HUB_NAME}`];

/** A suite with credentials, and the engines' stand-in for the clusters whose names begin with the suite's. */
export function useLifecycle(name: string, options: SuiteOptions & { engines?: EnginesOptions } = {}) {
  const suite = useSuite(name, { operator: { args: LIFECYCLE_ARGS }, ...options });
  const asUser = { fieldManager: 'user' };
  const fleet = {
    suite,
    engines: undefined as unknown as Engines,
    installs: variants(name),

    /** Creates the ClusterLifecycle `<suite>-<suffix>`, and returns that name. */
    async declare(suffix: string, variant: Variant | undefined, ...specs: object[]) {
      const resource = declaration(`${name}-${suffix}`, { install: variant && fleet.installs[variant] }, ...specs);
      await suite.hub.client.create(clusterLifecycleKind, suite.sharded(resource), asUser);
      return resource.metadata.name;
    },
    async build(suffix: string, variant: Variant | undefined, ...specs: object[]) {
      const cluster = await fleet.declare(suffix, variant, ...specs);
      await fleet.reaches(cluster, 'Provisioned');
      return cluster;
    },
    edit: (cluster: string, spec: object) =>
      suite.hub.client.mergePatch(
        clusterLifecycleKind,
        { name: cluster },
        { spec: withOwnHosts(cluster, spec) },
        asUser,
      ),
    async destroy(cluster: string) {
      await fleet.edit(cluster, { state: 'absent' });
      await fleet.reaches(cluster, 'Destroyed');
    },
    /** Waits for the Ready condition's reason, and for these parts in its message. */
    reaches: (cluster: string, reason: string, ...parts: string[]) =>
      eventually(async () => {
        const { message } = await suite.waitCondition(clusterLifecycleKind, cluster, { reason });
        for (const part of parts) expect(message).toContain(part);
        return message;
      }).catch((error) => {
        throw new Error([error.message, ...new Set(fleet.engines?.errors)].join('\n'));
      }),
    status: async (cluster: string) => (await suite.get(clusterLifecycleKind, cluster))!.status!,
    put: (type, object) => suite.hub.client.apply(type, suite.sharded(object), asUser),
    patch: (type, objectName: string, namespace: string | undefined, patch: object) =>
      suite.hub.client.mergePatch(type, { name: objectName, namespace }, patch, {
        ...asUser,
        subresource: 'status' in patch ? 'status' : undefined,
      }),
    async secretData(namespace: string, secretName: string) {
      const found = await suite.get(secretType, secretName, namespace);
      return found && Object.fromEntries(Object.entries(found.data ?? {}).map(([key, data]) => [key, atob(data)]));
    },
    /** Creates an object as someone other than the operator. */
    make: (type, objectName: string, namespace?: string, body: object = {}) =>
      fleet.put(
        type,
        mergeLayers({ apiVersion: type.apiVersion, kind: type.kind }, body, {
          metadata: { name: objectName, namespace },
        }),
      ),
    /** Puts a credential of this name in the suite's namespace, and returns the spec that names it. */
    async ownCredential(secretName: string, values = {}) {
      const kept = Object.entries({ ...CREDENTIAL, ...values }).filter(([, value]) => value !== undefined);
      await fleet.put(secretType, secret(name, secretName, Object.fromEntries(kept)));
      return { install: { credential: { name: secretName } } };
    },
    /** Waits until one of the cluster's warnings has all these parts. */
    warns: (cluster: string, ...parts: string[]) =>
      eventually(async () => {
        const { warnings = [] } = await fleet.status(cluster);
        expect(warnings.find((warning) => parts.every((part) => warning.includes(part))) ?? warnings).toEqual(
          expect.any(String),
        );
      }),
    /** Makes the operator look again, and waits until it has. */
    async revisit(cluster: string) {
      const stamp = String(performance.now());
      const metadata = { annotations: { 'fleetwright.io/reconcile-at': stamp } };
      await fleet.patch(clusterLifecycleKind, cluster, undefined, { metadata });
      await eventually(async () => (await fleet.status(cluster)).lastHandledReconcileAt === stamp);
    },
    /** The operator's writes to a cluster's objects, as `verb resource name`. */
    async writes(cluster: string) {
      const isOwn = (objectName = '') => new RegExp(`^(lifecycle-)?${cluster}(-|$)`).test(objectName);
      return (await suite.operator.writes())
        .filter(({ isDryRun }) => !isDryRun)
        .filter((write) => isOwn(write.name) && !/^(events|clusterlifecycles|lifecycleprofiles)/.test(write.resource))
        .map((write) => `${write.verb} ${write.resource} ${write.name}`);
    },
    /** Waits until a reconcile writes nothing. An upgrade's works go on changing in the turns after its last status. */
    comesToRest: (cluster: string) =>
      eventually(async () => {
        const writes = await fleet.writes(cluster);
        await fleet.revisit(cluster);
        expect(await fleet.writes(cluster)).toEqual(writes);
      }),
    /** Runs the command that a message ends with. */
    async runRemedy(message: string) {
      for (const command of message.split('Run: ')[1].split(' && ')) {
        const words = command.match(/'[^']*'|\S+/g)!.map((word) => word.replace(/^'|'$/g, ''));
        expect(words[0]).toBe('kubectl');
        await suite.hub.kubectl(words.slice(1));
      }
    },
  };
  beforeAll(async () => {
    await fleet.put(secretType, secret(name, 'credential', CREDENTIAL));
    await fleet.put(secretType, secret(name, 'bmc', BMC));
    if (options.ownSandbox?.engineCrds === 'none') return;
    const serves = (cluster: string) => cluster.startsWith(`${name}-`);
    fleet.engines = suite.teardown.add(await startEngines(suite.hub, { serves, ...options.engines }));
  });
  return fleet;
}
