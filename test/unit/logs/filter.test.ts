import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { RE2JS } from 're2js';
import { LineAutomaton } from '../../../engines/logs/filtering/line-automaton.ts';
import { LineFilter } from '../../../engines/logs/filtering/line-filter.ts';
import { LineSplitter } from '../../../engines/logs/filtering/line-splitter.ts';
import { LineTail } from '../../../engines/logs/filtering/line-tail.ts';
import { requiredLiterals } from '../../../engines/logs/filtering/required-literals.ts';
import { PatternCompiler } from '../../../engines/logs/rules/pattern.ts';
import { compileSpecRules } from '../../../engines/logs/rules/rules.ts';

const NEWLINE = Buffer.from('\n');
const joined = (lines) => Buffer.concat(lines.flatMap((line) => [Buffer.from(line), NEWLINE]));

function pushInChunks(splitter, bytes, size) {
  for (let at = 0; at < bytes.length; at += size) splitter.push(bytes.subarray(at, at + size));
  return splitter.end();
}

/** Each kept line, with the rules that it matched. */
function filtered(patternsByRule, bytes, chunkSize = 2 ** 16) {
  const rules = patternsByRule.map((patterns, id) => ({
    id,
    messages: patterns.map((source) => RE2JS.compile(source)),
  }));
  const filter = new LineFilter(rules);
  const kept = [];
  const keep = (line, matched) => kept.push([line.toString('latin1'), matched.map(({ id }) => id).sort()]);
  pushInChunks(new LineSplitter((block) => filter.filter(block, keep)), bytes, chunkSize);
  return kept;
}

/** As Go does it: bufio's line without its CR, and one match for each pattern. */
function plain(patternsByRule, lines) {
  const rules = patternsByRule.map((patterns) => patterns.map((source) => RE2JS.compile(source)));
  return lines.flatMap((line) => {
    const text = line.at(-1) === 0x0d ? line.subarray(0, -1) : line;
    const matched = rules.flatMap((patterns, id) =>
      patterns.some((pattern) => pattern.matcher(text).find()) ? [id] : [],
    );
    return matched.length > 0 ? [[`${line.toString('latin1')}\n`, matched]] : [];
  });
}

describe('the fast filter keeps exactly the lines that RE2 keeps', () => {
  const words = [
    'err',
    'error',
    'ERROR',
    'disk',
    'diſK',
    'DIS\u212a',
    'a b',
    'é',
    'É',
    '日本',
    'x',
    '42',
    '@`',
    'timed out waiting for it',
  ];
  const word = fc.constantFrom(...words);
  const atom = fc.constantFrom(
    '.',
    '.*',
    '\\d+',
    '\\b',
    '^',
    '$',
    '\\z',
    '\\pL',
    '[[:alpha:]]',
    '[^a]',
    '[Ee]',
    '\\x{FFFD}',
    '\\n',
    '\\r',
    '\\s',
    '',
  );
  const { pattern } = fc.letrec((tie) => ({
    pattern: fc.oneof(
      { maxDepth: 3 },
      { weight: 3, arbitrary: word },
      atom,
      { weight: 4, arbitrary: fc.array(tie('pattern'), { minLength: 2, maxLength: 3 }).map((parts) => parts.join('')) },
      fc.tuple(tie('pattern'), tie('pattern')).map(([left, right]) => `(${left}|${right})`),
      fc
        .tuple(tie('pattern'), fc.constantFrom('?', '*', '+', '{2}', '{0,2}', '+?'))
        .map(([body, repeat]) => `(?:${body})${repeat}`),
      fc.tuple(fc.constantFrom('i', 's', 'm'), tie('pattern')).map(([flag, body]) => `(?${flag}:${body})`),
    ),
  }));
  const piece = fc.oneof(
    { weight: 6, arbitrary: word.map((text) => Buffer.from(text)) },
    word.map((text) => Buffer.from(text.toUpperCase())),
    fc.constantFrom([0xff], [0xc5], [0xe2, 0x84], [0x0d], [0x20], [0]).map((bytes) => Buffer.from(bytes)),
  );
  const line = fc.array(piece, { maxLength: 6 }).map((pieces) => Buffer.concat(pieces));
  const rules = fc.array(fc.array(pattern, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 3 });

  test('for any patterns, bytes and chunking', () => {
    let [throughLiterals, keptLines] = [0, 0];
    const lines = fc.array(line, { minLength: 20, maxLength: 40 });
    fc.assert(
      fc.property(rules, lines, fc.integer({ min: 1, max: 400 }), (patterns, log, chunkSize) => {
        const expected = plain(patterns, log);
        expect(filtered(patterns, joined(log), chunkSize)).toEqual(expected);
        if (patterns.flat().every((source) => requiredLiterals(RE2JS.compile(source)))) {
          throughLiterals++;
          keptLines += expected.length;
        }
      }),
      { seed: 5, numRuns: 600 },
    );
    // The property would be empty if the fast path were rarely taken.
    expect(throughLiterals).toBeGreaterThan(80);
    expect(keptLines).toBeGreaterThan(400);
  });

  test('after it has tuned itself to a long log', () => {
    const log = fc.sample(line, { seed: 6, numRuns: 3000 });
    const patterns = [
      ['timed out waiting for it42', '(?i)diskerror'],
      ['out waiting for (it)+日本', 'x42'],
      ['^\\d+[a-z]'],
    ];
    const copies = Math.ceil(2 ** 21 / joined(log).length);
    const expected = plain(patterns, log);
    expect(expected.length).toBeGreaterThan(20);
    expect(filtered(patterns, Buffer.concat(Array(copies).fill(joined(log))))).toEqual(
      Array(copies).fill(expected).flat(),
    );
  });
});

test('for patterns with no literal, RE2 sees only the lines that the automaton finds', () => {
  const automaton = new LineAutomaton(['[A-Z]{2}\\d{2}', '^\\d\\d'].map((source) => RE2JS.compile(source)));
  const block = joined(['A1 é 12', 'AB', '1x AB12', 'x', '12']);
  expect(automaton.linesIn(block)).toEqual([12, 22]);
});

test('a pattern with too many states for the automaton is still matched exactly', () => {
  const log = Array.from({ length: 6000 }, (_, index) =>
    Buffer.from(`${index.toString(2).replaceAll('0', 'a').replaceAll('1', 'b')}c`),
  );
  const patterns = [['a[ab]{11}[cd]']];
  expect(plain(patterns, log).length).toBeGreaterThan(1000);
  expect(filtered(patterns, joined(log))).toEqual(plain(patterns, log));
});

test.each([
  ['(?i)OUT of', 'out OF memory', 'out  of'],
  ['\\Qa.b(\\E', 'a.b(', 'axb('],
  ['^[[:alpha:]]+\\z', 'word', 'word 1'],
  ['\\pL{2}\\d', '日本1', '--1'],
  ['(?P<code>5\\d\\d)', 'got 503', 'got 404'],
  ['wal:\\ max', 'wal: max', 'wal:max'],
  ['map{key', 'map{key}', 'map key'],
  ['done$', 'done\r', 'done.'],
  ['(a+)+$', 'baa', `${'a'.repeat(50_000)}!`],
])("Go's syntax %s works", (pattern, hit, miss) => {
  expect(filtered([[pattern]], joined([miss, hit]))).toEqual([[joined([hit]).toString('latin1'), [0]]]);
});

test("one pattern's flags do not reach the next", () => {
  expect(filtered([['(?i)first', 'second']], joined(['FIRST', 'SECOND']))).toEqual([['FIRST\n', [0]]]);
});

test.each([
  ['(a)\\1', /back-references/],
  ['(?<=a)b', /look-around/],
  ['a(', /missing closing \)/],
  ['x'.repeat(2049), /longer than 2048/],
  ['(abc){1000}', /over the limit of 2500/],
  ['((a{1000}){1000}){1000}', /not a Go regular expression/],
])('pattern %# is refused with its field and cause', (source, error) => {
  const compiler = new PatternCompiler();
  expect(compiler.compile(source, 'field')).toBeUndefined();
  expect(compiler.errors).toEqual([expect.stringMatching(error)]);
  expect(compiler.errors[0]).toMatch(/^field /);
});

test.each([
  [300, '\\w{1000}'],
  [6000, ''],
  [10, '\\pL'.repeat(400)],
  [300, '(?i)[B-\\x{17f}]'],
])('%d such patterns are too many (%#)', (count, rest) => {
  const compiler = new PatternCompiler();
  for (let index = 0; index < count; index++) compiler.compile(`${index}${rest}`, `messages[${index}]`);
  expect(compiler.errors).toEqual([expect.stringContaining('use fewer patterns')]);
});

test('nothing more is compiled after one pattern has spent the whole budget', () => {
  const compiler = new PatternCompiler();
  for (const field of ['first', 'second']) compiler.compile(field + 'a{1000}'.repeat(201), field);
  expect(compiler.errors).toEqual([expect.stringMatching(/^first compiles to/)]);
});

test('patterns share one budget for their cached states, and still match within it', () => {
  const messages = Array.from({ length: 1000 }, (_, index) => `a[ab]{12}\\D{0,${index % 2}}(${index}|c)$`);
  const [pattern] = compileSpecRules([{ namespace: 'kube-x', podNameRegex: '', messages }]).logRules[0].messages;
  const text = Array.from({ length: 2000 }, (_, index) =>
    index.toString(2).replaceAll('0', 'a').replaceAll('1', 'b'),
  ).join('');
  expect([pattern.test(`${text}${'a'.repeat(13)}c`), pattern.test(`${text}${'b'.repeat(13)}c`)]).toEqual([true, false]);
  expect(pattern.re2().dfa.stateCount).toBeLessThan(200);
});

test('however a log is chunked, only overlong lines are lost and the tail is its newest lines', () => {
  const lines = fc.array(fc.stringMatching(/^[a-z]{0,12}$/), { maxLength: 30 });
  fc.assert(
    fc.property(lines, fc.integer({ min: 1, max: 50 }), fc.integer({ min: 1, max: 5 }), (log, chunkSize, count) => {
      const blocks = [];
      const tail = new LineTail(count, 1000);
      const splitter = new LineSplitter((block) => (blocks.push(block.toString()), tail.push(block)), 8);
      expect(pushInChunks(splitter, Buffer.concat([joined(log), Buffer.from('end')]), chunkSize)).toBe(true);
      const short = [...log, 'end'].filter((line) => line.length <= 8).map((line) => `${line}\n`);
      expect(blocks.join('')).toBe(short.join(''));
      expect(splitter.overlongLines).toBe(log.length + 1 - short.length);
      expect(tail.last(count).map(String)).toEqual(short.slice(-count));
    }),
    { seed: 7, numRuns: 500 },
  );
});
