import { isCelError, parse, plan } from '@bufbuild/cel';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Budget } from '../../../engines/decision/cel/budget.ts';
import { compileExpression } from '../../../engines/decision/cel/compiler.ts';
import { environment, fromLibrary, toLibrary } from '../../../engines/decision/cel/library.ts';
import { Frame, withVariable } from '../../../engines/decision/cel/node.ts';
import { ExpressionError } from '../../../engines/decision/cel/syntax.ts';
import { Failure, Timestamp } from '../../../engines/decision/cel/values.ts';
import { canonicalTime, formatTime, parseTime } from '../../../engines/decision/rfc3339.ts';

const seed = 20260301;
const pad = (value, width = 2) => String(value).padStart(width, '0');
const between = (min, max) => fc.integer({ min, max });

const times = fc
  .tuple(
    fc.date({ min: new Date('1900-01-01'), max: new Date('2150-01-01'), noInvalidDate: true }),
    fc.stringMatching(/^(\.[0-9]{1,9})?$/),
    fc.oneof(
      fc.constant('Z'),
      fc.tuple(fc.constantFrom('+', '-'), between(0, 14), between(0, 59)).map(([s, h, m]) => `${s}${pad(h)}:${pad(m)}`),
    ),
  )
  .map(([date, fraction, zone]) => date.toISOString().slice(0, 19) + fraction + zone);
const words = fc.constantFrom('', 'a', 'ab', 'True', 'zone', 'é😀');
const ints = fc.oneof(fc.bigInt(-3n, 3n), fc.constantFrom(2n ** 63n - 1n, -(2n ** 63n) + 1n, 2n ** 53n + 1n));
const variables = fc.record({
  i: ints,
  d: fc.constantFrom(0, 1, -1.5, 3, 2 ** 53),
  b: fc.boolean(),
  s: words,
  text: fc.oneof(times, fc.constantFrom('yesterday', '2026-01-01')),
  t: times.map((text) => new Timestamp(parseTime(text))),
  l: fc.array(fc.bigInt(-3n, 3n), { maxLength: 4 }),
  m: fc.dictionary(words, fc.oneof(words, between(0, 3), fc.boolean()), { noNullPrototype: true }),
});

const pick = fc.constantFrom;
const form = (template, ...parts) =>
  fc.tuple(...parts).map((filled) => `(${template.replace(/\$(\d)/g, (_, at) => filled[at])})`);
const order = pick('==', '!=', '<', '<=', '>', '>=');
const choice = (leaf, ...rest) => fc.oneof({ maxDepth: 4, depthIdentifier: 'expression' }, leaf, ...rest);
const { any: expressions } = fc.letrec((of) => ({
  any: fc.oneof(of('bool'), of('bool'), of('int'), of('string'), of('list'), of('time'), of('span')),
  // Only evaluation can tell these operands' types, which are often the wrong ones for the operation.
  dyn: pick('i', 'd', 'b', 's', 't', 'l', 'm', 'm.a', 'm["zone"]', 'l[1]', 'dyn(null)', 'dyn(1u)'),
  bool: choice(
    pick('b', 'true', 'false', 'has(m.a)', 'm.ab'),
    form('!$0', of('bool')),
    form('$0 $1 $2', of('bool'), pick('&&', '||'), of('bool')),
    ...['int', 'string', 'time', 'span', 'dyn'].map((type) => form('$0 $1 $2', of(type), order, of(type))),
    form('$0 $1 d', of('int'), order),
    form('$0 in $1', fc.oneof(of('string'), of('dyn')), pick('m', 'l', '["a", s]')),
    form('$0.$1($2)', of('string'), pick('startsWith', 'endsWith', 'contains'), of('string')),
    form('$0.matches($1)', of('string'), pick('"^a"', '"(?i)true|b$"', 's')),
    form('$0.$1(x, x > $2 || $3)', of('list'), pick('all', 'exists', 'exists_one'), of('int'), of('bool')),
    form('m.exists(k, k == $0)', of('string')),
  ),
  int: choice(
    fc.oneof(
      pick('i', 'l[0]'),
      ints.map((value) => `(${value})`),
    ),
    form('$0 $1 $2', of('int'), pick('+', '-', '*', '/', '%'), of('int')),
    form('size($0)', fc.oneof(of('list'), of('string'), of('dyn'))),
    form('$0[$1]', of('list'), of('int')),
    form('$0 ? $1 : $2', of('bool'), of('int'), of('int')),
  ),
  string: choice(
    fc.oneof(
      pick('s', 'm.zone'),
      words.map((word) => JSON.stringify(word)),
    ),
    form('$0 + $1', of('string'), of('string')),
    form('$0.lowerAscii()', of('string')),
    form('string($0)', fc.oneof(of('int'), of('time'))),
  ),
  list: choice(
    pick('l', '[]', '[1, 2]'),
    form('[$0, $1]', of('int'), of('int')),
    form('$0 + $1', of('list'), of('list')),
    form('$0.map(x, x + $1)', of('list'), of('int')),
    form('$0.filter(x, x != i && $1)', of('list'), of('bool')),
  ),
  time: choice(pick('t', 'timestamp(text)'), form('$0 $1 $2', of('time'), pick('+', '-'), of('span'))),
  span: choice(
    pick('duration("30m")', 'duration("-1.5s")', 'duration("1ns")'),
    form('$0 - $1', of('time'), of('time')),
    form('$0 + $1', of('span'), of('span')),
  ),
}));

function byLibrary(text, values) {
  const bindings = Object.entries(values).map(([name, value]) => [name, toLibrary(value, new Budget())]);
  const result = plan(environment, parse(text))(Object.fromEntries(bindings));
  return isCelError(result) ? 'error' : fromLibrary(result, new Budget(), 0);
}

function byCompiler(text, values) {
  const scope = Object.keys(values).reduce((outer, name) => withVariable(outer, name), new Map());
  try {
    const result = compileExpression('test', text, scope, String)(new Frame(Object.values(values), () => ({})));
    return result instanceof Failure ? 'error' : result;
  } catch (error) {
    if (error instanceof ExpressionError) return 'refused';
    throw error;
  }
}

test('a compiled expression gives what the plain library gives', () => {
  let valueCount = 0;
  const numRuns = 3000;
  const agrees = fc.property(expressions, variables, (text, values) => {
    const expected = byLibrary(text, values);
    if (expected !== 'error') valueCount++;
    expect(byCompiler(text, values)).toEqual(expected);
  });
  fc.assert(agrees, { seed, numRuns });
  expect(valueCount).toBeGreaterThan(numRuns / 2);
});

test('times are parsed as the plain library parses them, and survive being written again', () => {
  const agrees = fc.property(times, (text) => {
    const nanos = parseTime(text);
    expect(new Timestamp(nanos)).toEqual(byLibrary('timestamp(text)', { text }));
    expect(parseTime(formatTime(nanos))).toBe(nanos);
    expect(parseTime(canonicalTime(text))).toBe(nanos);
  });
  fc.assert(agrees, { seed, numRuns: 500 });
});

test('the days around each leap day and new year, from the year 0 to 9999, are those of Date', () => {
  const days = Array.from({ length: 10_000 }, (_, year) =>
    ['01-01', '02-28', '03-01', '12-31'].map((day) => `${pad(year, 4)}-${day}T00:00:00Z`),
  ).flat();
  expect(days.filter((text) => parseTime(text) !== BigInt(Date.parse(text)) * 1_000_000n)).toEqual([]);
});

test.each(['2026-02-29T00:00:00Z', '2026-04-31T00:00:00Z', '2026-01-01 00:00:00Z', '2026-01-01T00:00:00', ''])(
  '%j is not a time',
  (text) => expect(parseTime(text)).toBeUndefined(),
);
