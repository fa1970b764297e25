import { afterAll, beforeAll, expect } from '@jest/globals';
import { findCondition } from '../../crds/base/conditions.ts';
import type { Condition } from '../../crds/base/conditions.ts';
import { namespaceType } from '../../crds/base/core-types.ts';
import { API_GROUP, SHARD_LABEL, apiGroup } from '../../crds/base/object.ts';
import type { KubeObject, ResourceType } from '../../crds/base/object.ts';
import { eventually } from '../sandbox/eventually.ts';
import { Hub } from '../sandbox/hub/hub.ts';
import type { Installation } from '../sandbox/hub/installation.ts';
import { Operator } from '../sandbox/hub/operator.ts';
import type { OperatorOptions } from '../sandbox/hub/operator.ts';
import { sweepClusters } from '../sandbox/hub/sweep.ts';
import { startSandbox } from '../sandbox/sandbox.ts';
import type { SandboxOptions } from '../sandbox/sandbox.ts';
import type { ControlPlane } from '../sandbox/servers/control-plane.ts';
import { Teardown } from '../sandbox/teardown.ts';

export { eventually };

export interface SuiteOptions {
  /** `false` for a suite that calls `startOperator` itself. */
  operator?: OperatorOptions | false;
  /** A control plane for this suite alone, to restart or to strip of CRDs. It costs about ten seconds. */
  ownSandbox?: SandboxOptions;
  /** Fails unless the engines' real CRDs are installed. For `test/upstream`. */
  realCrds?: boolean;
}

const SHARDED_GROUPS = [API_GROUP, 'syn.tools'];
const HOOK_TIMEOUT_MS = 300_000;

/** One test file's share of the sandbox: a namespace, a shard of that name, and an operator that serves it alone. */
export class Suite {
  readonly name: string;
  /** Whatever is added here is stopped after the last test. */
  readonly teardown = new Teardown();
  hub!: Hub;
  installation!: Installation;
  /** The one started last. */
  operator!: Operator;
  /** Only with `ownSandbox`. */
  controlPlane!: ControlPlane;

  constructor(name: string) {
    this.name = name;
  }

  get namespace(): string {
    return this.name;
  }

  async open({ operator = {}, ownSandbox, realCrds }: SuiteOptions): Promise<void> {
    const sandbox = ownSandbox
      ? this.teardown.add(await startSandbox(ownSandbox))
      : JSON.parse(process.env.FLEETWRIGHT_TEST_SANDBOX ?? '');
    if (realCrds) expect(sandbox.engineCrds).toBe('real');
    this.hub = sandbox.hub ?? this.teardown.add(await Hub.connect(sandbox.access));
    if (!ownSandbox) this.teardown.add({ stop: () => sweepClusters(this.hub, sandbox.etcdUrl, this.name) });
    this.installation = sandbox.installation;
    this.controlPlane = sandbox.controlPlane;
    await this.hub.client.apply(namespaceType, { apiVersion: 'v1', kind: 'Namespace', metadata: { name: this.name } });
    if (operator) await this.startOperator(operator);
  }

  async startOperator(options: OperatorOptions = {}): Promise<Operator> {
    const operator = await Operator.start(this.hub, this.installation, { shard: this.name, ...options });
    return (this.operator = this.teardown.add(operator));
  }

  /** A resource of ours with this suite's shard label; any other object as it is. */
  sharded<T extends KubeObject>(object: T): T {
    if (!SHARDED_GROUPS.includes(apiGroup(object))) return object;
    const labels = { [SHARD_LABEL]: this.name, ...object.metadata.labels };
    return { ...object, metadata: { ...object.metadata, labels } };
  }

  /** `kubectl apply`, in this suite's shard, and in its namespace unless an object names another. */
  apply<T extends KubeObject>(...objects: T[]): Promise<string> {
    const placed = objects.map((object) => ({ ...object, metadata: { namespace: this.name, ...object.metadata } }));
    return this.hub.apply(placed.map((object) => this.sharded(object)));
  }

  kubectl(...args: string[]): Promise<string> {
    return this.hub.kubectl(['--namespace', this.name, ...args]);
  }

  /** `kubectl wait --for=condition=Ready`, as in `waitReady('sentinel/orders')`. A failure shows the status. */
  async waitReady(...resources: string[]): Promise<void> {
    await this.kubectl('wait', '--for=condition=Ready', '--timeout=90s', ...resources).catch(async (error) => {
      const status = await this.kubectl('get', ...resources, '--output=wide');
      throw new Error(`${error.message}\n${status}\n${this.operator.process.tail()}`);
    });
  }

  get<T extends KubeObject>(type: ResourceType<T>, name: string, namespace = this.name): Promise<T | undefined> {
    return this.hub.client.get(type, { name, namespace: type.namespaced ? namespace : undefined });
  }

  /** Waits until a condition, Ready by default, describes the current generation and has these fields. */
  waitCondition(type: ResourceType<KubeObject>, name: string, expected: Record<string, unknown>): Promise<Condition> {
    const check = async (): Promise<Condition> => {
      const resource = (await this.get(type, name))!;
      const condition = findCondition(resource, String(expected.type ?? 'Ready'));
      try {
        expect(condition).toMatchObject({ observedGeneration: resource.metadata.generation, ...expected });
      } catch {
        throw new Error(`it is ${JSON.stringify(condition)}`);
      }
      return condition!;
    };
    return eventually(check, { what: `${type.kind} ${name} to have ${JSON.stringify(expected)}` });
  }
}

/** Call it at the top of a test file, with a name that no other file uses. */
export function useSuite(name: string, options: SuiteOptions = {}): Suite {
  const suite = new Suite(name);
  beforeAll(() => suite.open(options), HOOK_TIMEOUT_MS);
  afterAll(() => suite.teardown.stop(), HOOK_TIMEOUT_MS);
  return suite;
}
