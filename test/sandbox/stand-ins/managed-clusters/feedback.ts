import { celEnv, isCelError, parse, plan } from '@bufbuild/cel';
import type { CelInput } from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';
import { LRUCache } from 'lru-cache';
import { errorMessage } from '../../../../operator/base/errors.ts';
import { condition } from '../engines/support/conditions.ts';
import type { Condition } from '../engines/support/resources.ts';
import { findByPath } from './json-path.ts';
import type { ManifestConfig, ManifestStatus } from './resources.ts';

/** What OCM's work agent says of one object (pkg/work/spoke/statusfeedback and conditions), with raw JSON off. */

const environment = celEnv({ funcs: strings });
const programs = new Map<string, (variables: { object: CelInput }) => unknown>();

type Feedback = Pick<ManifestStatus, 'conditions' | 'statusFeedback'>;

// The agent reports every object at each step, and few of them have changed.
const answers = new LRUCache<string, string>({
  maxSize: 2 ** 24,
  sizeCalculation: (text, key) => text.length + key.length,
});

export function feedbackOf(object: unknown, config: ManifestConfig): Feedback {
  const key = JSON.stringify([object, config]);
  const answer = answers.get(key) ?? JSON.stringify(workOutFeedback(object, config));
  answers.set(key, answer);
  return JSON.parse(answer) as Feedback;
}

function workOutFeedback(object: unknown, config: ManifestConfig): Feedback {
  const errors: string[] = [];
  const paths = config.feedbackRules?.flatMap(({ jsonPaths = [] }) => jsonPaths) ?? [];
  const values = paths.flatMap(({ name, path }) => {
    try {
      const [value] = findByPath(object, path);
      return value === undefined || value === null ? [] : [{ name, fieldValue: fieldValue(value) }];
    } catch (error) {
      errors.push(`failed to find value for ${name} with error: ${errorMessage(error)}`);
      return [];
    }
  });
  const synced =
    errors.length > 0
      ? condition('StatusFeedbackSynced', false, 'StatusFeedbackSyncFailed', errors.join(', '))
      : condition('StatusFeedbackSynced', true, 'StatusFeedbackSynced', '');
  const ruled = (config.conditionRules ?? []).map((rule) => ruleCondition(object, rule));
  return { conditions: [synced, ...ruled], statusFeedback: values.length > 0 ? { values } : {} };
}

function fieldValue(value: unknown): object {
  if (typeof value === 'string') return { type: 'String', string: value };
  if (typeof value === 'boolean') return { type: 'Boolean', boolean: value };
  if (Number.isInteger(value)) return { type: 'Integer', integer: value };
  throw new Error(`the type ${typeof value} of the value is not found`);
}

function ruleCondition(object: unknown, rule: NonNullable<ManifestConfig['conditionRules']>[number]): Condition {
  const results = rule.celExpressions.map((expression) => evaluate(expression, object));
  const error = results.find(isCelError);
  if (error) return condition(rule.condition, false, 'ConditionRuleExpressionError', error.message);
  const isTrue = results.every((result) => result === true);
  const result = rule.messageExpression && evaluate(rule.messageExpression, object);
  // A message that fails leaves the condition's status alone, and its error takes the message's place.
  const message = isCelError(result) ? result.message : (result as string | undefined);
  const usual = `Manifest is ${isTrue ? '' : 'not '}${rule.condition}`;
  return condition(rule.condition, isTrue, 'ConditionRuleEvaluated', message || usual);
}

function evaluate(expression: string, object: unknown): unknown {
  const program = programs.get(expression) ?? plan(environment, parse(expression));
  programs.set(expression, program);
  return program({ object: object as CelInput });
}
