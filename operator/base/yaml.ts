import { LineCounter, isAlias, isCollection, isMap, isNode, isPair, isScalar, parseAllDocuments } from 'yaml';
import type { Document, ScalarTag, Tags, YAMLMap } from 'yaml';
import { errorMessage } from './errors.ts';

/**
 * Names the program whose reading of a file we must match.
 *
 * - `kubectl` is YAML 1.1 without dates and base 60, so a bare `on` is true and `0644` is 420. Helm reads the same.
 * - `kubeconfig` is the same, but as in client-go only the first document counts and a repeated key's last value wins.
 * - `yaml-1.2` leaves `on` and `yes` as text, as HyperFleet's config loader does.
 */
export type YamlDialect = 'kubectl' | 'kubeconfig' | 'yaml-1.2';

// The limit lets each of a thousand hosts use an anchor of several hundred values, and is far below what fills the heap.
const MAX_ALIASED_NODES = 1_000_000;
/** A long text counts as many nodes, because each use of it is a copy once the document is written as JSON. */
const CHARACTERS_PER_NODE = 16;
const MAX_DEPTH = 100;

function scalar(name: string, test: RegExp, resolve: (text: string) => unknown): ScalarTag {
  return { tag: `tag:yaml.org,2002:${name}`, default: true, test, resolve };
}

function wholeNumber(text: string): number {
  const digits = text.replace(/[-+_]/g, '').replace(/^0(?=[0-7]+$)/, '0o');
  return text.startsWith('-') ? -Number(digits) : Number(digits);
}

const kubectlScalars: Tags = [
  scalar('bool', /^([yY]|[yY]es|YES|[oO]n|ON|[tT]rue|TRUE)$/, () => true),
  scalar('bool', /^([nN]|[nN]o|NO|[oO]ff|OFF|[fF]alse|FALSE)$/, () => false),
  scalar('int', /^[-+]?(\d[\d_]*|0[xX][\da-fA-F][\da-fA-F_]*|0[oO][0-7][0-7_]*|0[bB][01][01_]*)$/, wholeNumber),
];

/** Returns each document of a YAML or JSON text, with null for an empty one. An error never quotes a value. */
export function parseYaml(text: string, dialect: YamlDialect): unknown[] {
  const lineCounter = new LineCounter();
  const budget = { nodesLeft: MAX_ALIASED_NODES };
  try {
    const documents = parseAllDocuments(text.replace(/\r\n?/g, '\n'), {
      ...(dialect !== 'yaml-1.2' && { schema: 'core', customTags: (tags: Tags): Tags => [...kubectlScalars, ...tags] }),
      merge: true,
      // The library's own check for repeated keys is quadratic, so refuseRepeatedKeys does it instead.
      uniqueKeys: false,
      // The library's warnings would print a part of the file.
      logLevel: 'error',
      lineCounter,
    });
    return (dialect === 'kubeconfig' ? documents.slice(0, 1) : documents).map((document) => {
      if (document.errors[0]) throw document.errors[0];
      inlineAliases(document, budget, (map) => {
        if (dialect !== 'kubeconfig') refuseRepeatedKeys(map, lineCounter);
      });
      return asJson(document.toJS(), 0);
    });
  } catch (error) {
    // After its first line, the parser's message quotes the file, which may hold a password.
    const [position = ''] = errorMessage(error).split(/:?\n/);
    throw new Error(`${position}.${noBreakSpaceHint(text)}`);
  }
}

/** A no-break space looks like a plain one in an editor, and the parser's message does not name it. */
function noBreakSpaceHint(text: string): string {
  const index = text.split(/\r\n?|\n/).findIndex((line) => /(^ *|[:-])\u00a0/.test(line));
  return index >= 0 ? ` Line ${index + 1} has a no-break space: type a plain one.` : '';
}

function refuseRepeatedKeys({ items }: YAMLMap, lines: LineCounter): void {
  const seen = new Set<unknown>();
  for (const { key } of items) {
    if (!isScalar(key)) continue;
    if (seen.has(key.value))
      throw new Error(`the key ${String(key.value)} is repeated at line ${lines.linePos(key.range?.[0] ?? 0).line}`);
    seen.add(key.value);
  }
}

/**
 * Replaces each alias with its anchor's node, and charges that node's full size to the budget before anything is
 * copied. The library's own limit counts uses and not size, and it searches the whole document for each alias.
 */
function inlineAliases(document: Document, budget: { nodesLeft: number }, checkMap: (map: YAMLMap) => void): void {
  const anchors = new Map<string, { node: unknown; size?: number }>();
  let total = 0;
  const inline = (node: unknown): unknown => {
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (!target) throw new Error('an alias names no earlier anchor. Put text that begins with * in quotes');
      if (target.size === undefined) throw new Error('an alias names itself');
      total += target.size;
      budget.nodesLeft -= target.size;
      if (budget.nodesLeft >= 0) return target.node;
      throw new Error(`its aliases expand to over ${MAX_ALIASED_NODES} nodes. Put what is shared in fewer places`);
    }
    if (isMap(node)) checkMap(node);
    const entry: { node: unknown; size?: number } = { node };
    if (isNode(node) && node.anchor) anchors.set(node.anchor, entry);
    const before = total;
    total += 1 + (isScalar(node) ? Math.floor((node.source?.length ?? 0) / CHARACTERS_PER_NODE) : 0);
    if (isPair(node)) [node.key, node.value] = [inline(node.key), inline(node.value)];
    else if (isCollection(node)) node.items = node.items.map(inline);
    entry.size = total - before;
    return node;
  };
  document.contents = inline(document.contents) as Document['contents'];
}

function asJson(value: unknown, depth: number): unknown {
  if (depth > MAX_DEPTH) throw new Error(`it nests over ${MAX_DEPTH} deep`);
  if (typeof value === 'number' && !Number.isFinite(value)) throw new Error('put .inf and .nan in quotes');
  if (typeof value !== 'object' || value === null) return value ?? null;
  if (Array.isArray(value)) return value.map((item) => asJson(item, depth + 1));
  if (value instanceof Date) return value.toISOString();
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, asJson(field, depth + 1)]));
}
