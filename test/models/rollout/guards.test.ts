import path from 'node:path';
import { modelOf, returning, testGuards, withArguments, withResult } from '../../support/mutation.ts';
import type { Guard, Replacement } from '../../support/mutation.ts';

/** The guards of a rollout, each with the invariant that breaks without it. */

const LIMIT = 'never above maxConcurrent';
const WINDOW = 'no start outside a window';
const PROOF = 'no start without a healthy, soaked member of each earlier wave';
const SOAK = 'no start before a soak';
const ORDER = /earlier waves have/;
const BUDGET = 'no start past the failure budget';
const APPROVAL = 'no start without approval';
const PAUSE = 'no start while paused';
const POOLS = 'no pool left paused unreported';
const ONCE = 'history has each attempt exactly once';
const OUTCOME = 'history tells what became of each attempt';

/** Decides a wave's gates as if its own failure budget, or those of the other waves, had no end. */
const withoutBudget =
  (whose: 'own' | 'others'): Replacement =>
  (real) =>
  (input, record, decision, wave) => {
    const endless = (view) => ({ ...view, failureBudget: Infinity });
    const own = whose === 'own' ? endless(wave) : wave;
    const waves = decision.waves.map((view) => (view === wave ? own : whose === 'others' ? endless(view) : view));
    return real(input, record, { ...decision, waves }, own);
  };

const asHealthy = (standing) => ({
  ...standing,
  member: { ...standing.member, health: { ...standing.member.health, state: 'healthy' } },
});

let entries = 0;

// prettier-ignore
const guards: Guard[] = [
  ['the count of slots', LIMIT, { slotsOf: returning(Infinity) }],
  ['the slot of a member that left', LIMIT, { 'upgrade/#admit': withArguments((input, decision, wave) => [input, decision, wave, 0]) }],
  ['the slot of an attempt', LIMIT, {
    standingOf: withResult((standing, { isAdmitted, isUnobserved }) => ({ ...standing, holdsSlot: standing.holdsSlot && (isAdmitted || isUnobserved) })),
  }],
  ["the account of a predecessor's batch", LIMIT, { 'Admitter.prototype.accountFor': withResult(() => true) }],
  ['the fence against a late write', LIMIT, { 'Admitter.prototype.accountFor': withArguments((batch) => [{ ...batch, clusters: [] }]) }, { opening: 'closing' }],
  ['a new admission after a timeout', LIMIT, {
    handshake: withResult((result) => (result.action === 'hold' && result.status.state === 'Waiting' ? { ...result, action: 'proceed' } : result)),
  }, { opening: 'stuck' }],
  ["the rollout's windows", WINDOW, { windowGate: returning(undefined) }],
  ["an admission's end", WINDOW, {
    handshake: withArguments((input) => [{ ...input, admission: input.admission && { ...input.admission, startBy: undefined } }]),
  }, { opening: 'closing' }],
  ['the time zone', WINDOW, { cronOf: withArguments((schedule) => [schedule, 'Etc/GMT-1']) }],
  ['freezes', WINDOW, { freezeAt: returning(undefined) }],
  ['the soak', PROOF, { earlierWaveGate: withResult((hold) => (hold?.until === undefined ? hold : undefined)) }],
  ['a soak that starts at the last upgrade', SOAK, { provenAt: withArguments((wave) => [{ ...wave, soakStart: 0 }]) }],
  ['a soak that starts again after an illness', PROOF, {
    memberSoakOf: withResult((soak, status) => ({ ...soak, since: soak.arrivedAt && Date.parse(status.soak.since) })),
  }, { opening: 'relapsing' }],
  ['the proof of the version', PROOF, { 'rollout/#runs': withArguments((member, { version }) => [{ ...member, running: version }]) }, { opening: 'behind' }],
  ['the proof of the settings', PROOF, { declaresSettings: returning(true) }, { opening: 'behind' }],
  ['the health of the proof', PROOF, { 'rollout/#viewOf': withArguments((spec, standings) => [spec, standings.map(asHealthy)]) }, { opening: 'unreachable' }],
  ["a wait for a member's own window", ORDER, {
    'rollout/#stateOf': withResult((state, { upgrade }) => (state[0] === 'waiting' && upgrade?.reason === 'WindowClosed' ? ['held', upgrade] : state)),
  }],
  ['the hold on a member that loses its rollout', /outside a w|paused/, { formerRollout: returning(undefined) }],
  ['the record of failures', BUDGET, { stillOpen: returning([]) }],
  ['the record of a pause', PAUSE, { 'rollout/#decisionsOf': withArguments((rollout) => [rollout, []]) }, { opening: 'paused' }],
  ['the wait for earlier waves', ORDER, { earlierWaveGate: withArguments((input, wave) => [input, { ...wave, isFinished: true }]) }],
  ["a wave's own failure budget", BUDGET, { gatesOf: withoutBudget('own') }],
  ["the earlier waves' failure budgets", BUDGET, { gatesOf: withoutBudget('others') }],
  ['failures after an upgrade', BUDGET, {
    isUnhealthyOnRelease: withResult((isUnhealthy, { name }, _soakMs, { recorded }) => isUnhealthy && recorded.has(name)),
  }],
  ['the approval', APPROVAL, { needsApproval: returning(false) }],
  ["the approval's release", APPROVAL, {
    needsApproval: withResult((isNeeded, { decisions }, { name }) => isNeeded && !decisions.some(({ key }) => key.endsWith(name))),
  }],
  ['the pause', PAUSE, { 'rollout/#isPaused': returning(false) }],
  ['the withdrawal of an admission', PAUSE, { 'upgrade/#admit': withArguments((input, decision) => [input, { ...decision, withdrawals: [] }]) }],
  ['the look when a soak or a window ends', 'every healthy member arrives', { rolloutResultOf: withResult((result) => ({ ...result, recheckAt: undefined })) }],
  ['the order of versions', 'no downgrade', { isOlder: () => (version, than) => version !== than }],
  ["the id of history's entries", ONCE, { upgradeKey: withResult((key) => `${key} ${entries++}`) }],
  ['the join of an attempt whose status was lost', ONCE, { continues: returning(false) }, { opening: 'forgetful' }],
  ['the end of an attempt whose cluster is gone', OUTCOME, { lostEntry: returning(undefined) }],
  ['a new record for a retry', OUTCOME, {
    isStillOn: withArguments(({ stored, next }) => [{ stored, next: { attempt: next.attempt && { ...next.attempt, admission: stored?.attempt?.admission } } }]),
  }],
];

function forced(work) {
  for (const { spec } of work?.object.spec.workload.manifests ?? [])
    if (spec?.desiredUpdate) spec.desiredUpdate.force = true;
  return work;
}

/** These show only when the members are upgraded by the whole chain. */
// prettier-ignore
const standaloneGuards: Guard[] = [
  ['force: false', 'no force', { 'manifest-work/#actWork': withResult(forced) }],
  ['the barrier before a withdrawal', 'no downgrade', { 'manifest-work/#withdraw': withArguments((view) => [{ ...view, passed: view.passed ?? view.pending }]) }],
  ['the unpause', POOLS, { poolChanges: withArguments((view, staysPaused, mayPause) => [view, true, staysPaused && mayPause]) }],
  ['the report of paused pools', POOLS, { pausedByUs: returning([]) }],
];

const checkedGuards: Guard[] = [
  ['the hold of a finding', 'no start past a finding that is not accepted', { 'checks/#holdOf': returning(undefined) }],
];

const modelWith = modelOf(path.join(import.meta.dirname, 'model.ts'), [
  ...guards,
  ...standaloneGuards,
  ...checkedGuards,
]);
testGuards(modelWith, guards, 10_000);
testGuards(modelWith, standaloneGuards, 100, ({ explore }, runs, first) =>
  explore(runs, first, { whole: 'standalone' }),
);
testGuards(modelWith, checkedGuards, 100, ({ explore }, runs, first) => explore(runs, first, { whole: 'checked' }));
