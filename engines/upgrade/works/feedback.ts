import type { Manifest } from '../../../crds/base/object.ts';
import { at, listAt, textAt } from '../../json/paths.ts';
import type { Fields } from '../../json/paths.ts';
import { conditionIn, statusIn } from './works.ts';
import type { RemoteRef, WorkItem } from './works.ts';

/** How a work asks about an object, and how the agent's answers are read. They stay when the agent or the object is gone. */

const NAMES_CONDITION = 'Names';
const NAMES_PREFIX = 'names:';

/** An object that the agent only reads. It returns single values, so each needs a name and a JSONPath of its own. */
export function readBack(ref: RemoteRef, paths: Record<string, string>, conditionRule?: object): WorkItem {
  const config = {
    updateStrategy: { type: 'ReadOnly' },
    ...feedbackConfig(paths),
    ...(conditionRule && { conditionRules: [conditionRule] }),
  };
  return { ref, config };
}

export function feedbackConfig(paths: Record<string, string>): object {
  const jsonPaths = Object.entries(paths).map(([name, path]) => ({ name, path }));
  return jsonPaths.length > 0 ? { feedbackRules: [{ type: 'JSONPaths', jsonPaths }] } : {};
}

export function conditionPaths(type: string, within = '.status'): Record<string, string> {
  const path = `${within}.conditions[?(@.type=="${type}")]`;
  return Object.fromEntries(['status', 'reason', 'message'].map((field) => [`${type}-${field}`, `${path}.${field}`]));
}

/** Has the agent put words into a condition's message. `words` is CEL that gives them, each after a space. */
export function namesRule(words: string): object {
  return {
    condition: NAMES_CONDITION,
    type: 'CEL',
    celExpressions: ['true'],
    messageExpression: `'${NAMES_PREFIX}' + (${words})`,
  };
}

export function valuesOf(watch: Manifest | undefined, ref: RemoteRef): Fields {
  const entries = listAt(statusIn(watch, ref), 'statusFeedback', 'values').map((entry) => {
    const [value] = ['string', 'integer', 'boolean', 'jsonRaw'].flatMap((type) => at(entry, 'fieldValue', type) ?? []);
    return [textAt(entry, 'name') ?? '', value];
  });
  return Object.fromEntries(entries) as Fields;
}

/** Why the agent cannot read an object, once it has tried. */
export function readError(watch: Manifest | undefined, ref: RemoteRef): string | undefined {
  const { status = 'True', message = '' } = conditionIn(statusIn(watch, ref), 'Available');
  return status === 'True' ? undefined : message;
}

/** The words of a `namesRule`. It is undefined where the agent has no CEL. */
export function namesIn(watch: Manifest | undefined, ref: RemoteRef): string[] | undefined {
  const [prefix, ...names] = conditionIn(statusIn(watch, ref), NAMES_CONDITION).message?.split(' ') ?? [];
  return prefix === NAMES_PREFIX ? names.filter(Boolean) : undefined;
}
