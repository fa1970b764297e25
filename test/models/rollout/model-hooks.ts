import { RETRY_HOOK, failedHook } from '../../../crds/cluster-lifecycle/upgrade-hooks.ts';
import { hookJobType } from '../../../engines/upgrade/cluster/hooks/job.ts';
import { HOOK_RECORD } from '../../../engines/upgrade/cluster/hooks/record.ts';
import { explore as exploreWith } from './model.ts';
import type { Scenario } from './model.ts';
import { hold } from './model-judge.ts';

const BEFORE = 'no upgrade starts past a before hook that has not succeeded';
const ONCE = 'no hook runs twice in an attempt';
const AFTER = 'no member is current before its after hook has succeeded';

const hook = (name: string) => ({ name, image: 'example.invalid/hook:1', timeout: '4h' });
const HOOKS = { before: [hook('ticket'), hook('backup')], after: [hook('smoke')] };
/** So that every member can arrive in the end. */
const MISHAPS_A_SITE = 3;

interface Execution {
  job: string;
  hook: string;
  to: string;
  changes: string | undefined;
  result?: 'succeeded' | 'failed';
  /** Its attempt has ended or is too old, or a person has retried a hook, so the hooks may run anew. */
  isSpent?: boolean;
  /** When its attempt times out. */
  deadline: number;
}

export const explore = (runs: number, first: number, scenario: Scenario) =>
  exploreWith(runs, first, { whole: 'hosted', ...scenario }, withHooks);

/** Gives whole sites hooks, and plays the Job controller: a Job succeeds, fails, or is deleted by somebody. */
function withHooks(SiteClass) {
  return class extends SiteClass {
    /** Every pod that has really started, whatever the operator believes. */
    private readonly executions: Execution[] = [];
    private mishapsLeft = MISHAPS_A_SITE;
    private readonly installedAt: string = this.running;

    constructor(world, name: string, version: string) {
      super(world, name, version);
      world.edit(world.profile, { spec: { upgrade: { hooks: HOOKS } } });
    }

    /** The hook's latest run for this version. */
    private lastRun(name: string, to: string) {
      return this.executions.findLast((run) => run.hook === name && run.to === to);
    }

    get hasFailedHook() {
      return failedHook(this.world.resourceOf(this).status?.upgrade) !== undefined;
    }

    judgeRequest({ to }) {
      for (const { name } of HOOKS.before) hold(this.lastRun(`before/${name}`, to)?.result === 'succeeded', BEFORE);
    }

    retryHook() {
      const resource = this.world.resourceOf(this);
      const { job } = failedHook(resource.status?.upgrade) ?? {};
      if (job === undefined || resource.metadata.annotations?.[RETRY_HOOK] === job) return false;
      this.world.edit(resource, { metadata: { annotations: { [RETRY_HOOK]: job } } });
      for (const run of this.executions) run.isSpent ||= run.job === job;
      return true;
    }

    judgeWrite(object, current) {
      // The model's apply replaces an object, where the API server's leaves the annotations that a patch has set.
      const record = current?.metadata.annotations?.[HOOK_RECORD];
      if (record) object.metadata.annotations = { ...object.metadata.annotations, [HOOK_RECORD]: record };
      super.judgeWrite(object, current);
      if (object.kind !== hookJobType.kind || object.spec.suspend || current?.spec.suspend === false) return;
      const { env } = object.spec.template.spec.containers[0];
      const [hook, to] = ['HOOK', 'TO_VERSION'].map((key) => env.find(({ name }) => name.endsWith(key)).value);
      const { attempt } = this.world.resourceOf(this).status?.upgrade ?? {};
      const [earlier, changes] = [this.lastRun(hook, to), JSON.stringify(attempt?.changes)];
      const isOtherRelease = attempt?.changes && changes !== earlier?.changes;
      hold(!earlier || earlier.isSpent || isOtherRelease || this.world.now >= earlier.deadline, ONCE);
      this.executions.push({ job: object.metadata.name, hook, to, changes, deadline: Date.parse(attempt?.deadline) });
    }

    async reconcile(resource, crashes: () => boolean) {
      const decided = await super.reconcile(resource, crashes);
      const { attempt, state, settled, hooks } = decided.status?.upgrade ?? {};
      const stored = resource.status?.upgrade?.attempt;
      // An attempt with no admission only stands for what was found under way after status was lost.
      if (decided.status && stored?.admission && !attempt) for (const run of this.executions) run.isSpent = true;
      if (state === 'Current' && settled.version !== this.installedAt && resource.spec.upgrade.rollout)
        hold(
          this.lastRun('after/smoke', settled.version)?.result === 'succeeded' ||
            hooks?.runs.at(-1)?.state === 'Skipped',
          AFTER,
        );
      return decided;
    }

    async advance() {
      const { world } = this;
      const run = this.executions.find(({ result }) => !result);
      if (!run) return super.advance();
      const job = world.store.all(hookJobType).find(({ metadata }) => metadata.name === run.job);
      const fate = this.mishapsLeft > 0 ? world.pick(['succeeds', 'succeeds', 'fails', 'is deleted']) : 'succeeds';
      if (fate !== 'succeeds') this.mishapsLeft--;
      run.result = job && fate === 'succeeds' ? 'succeeded' : 'failed';
      if (job && fate === 'is deleted') world.store.erase(job);
      else if (job)
        world.store.putStatus(job, {
          conditions: [{ type: fate === 'fails' ? 'Failed' : 'Complete', status: 'True' }],
        });
      return true;
    }
  };
}
