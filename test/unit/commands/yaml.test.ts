import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { parseDocuments } from '../../../cli/io/input.ts';
import { toYaml } from '../../../cli/io/output.ts';

const aliasBomb = [
  'a0: &a0 [x]',
  ...Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`),
];

test.each([
  ['a: 1\nb: 2\na: 3', 'the key a is repeated at line 3'],
  ['a: &a { b: *a }', 'an alias names itself'],
  ['password: *hunter2', 'names no earlier anchor'],
  [aliasBomb.join('\n'), 'over 1000000 nodes'],
  [aliasBomb.join('\n').replace('[x]', '[]'), 'over 1000000 nodes'],
  [`a: &a [${'1,'.repeat(20_000)}]\nb: [${'*a,'.repeat(5000)}]`, 'over 1000000 nodes'],
  [`a: &a ${'x'.repeat(40_000)}\nb: [${'*a,'.repeat(5000)}]`, 'over 1000000 nodes'],
  [`---\na: &a [${'1,'.repeat(500)}]\nb: [${'*a,'.repeat(500)}]\n`.repeat(5), 'over 1000000 nodes'],
  ['a: .inf', 'in quotes'],
  ['```yaml\na: 1\n```', 'at line 1'],
  ['a: 1\nb:\u00a02\nc: 3', 'Line 2 has a no-break space'],
])('bad file %# is refused with its cause', (text, cause) => {
  expect(() => parseDocuments(text, 'file')).toThrow(cause);
});

test('an error does not quote the line', () => {
  expect(() => parseDocuments('password: "hunter2\nb: [', 'file')).toThrow(/^(?![^]*hunter2)file is not valid YAML/);
});

test('a thousand hosts may share one anchor', () => {
  const hosts = Array.from({ length: 1000 }, (_, n) => `h${n}: { <<: *host }`);
  const [parsed] = parseDocuments(['base: &host { role: worker }', ...hosts].join('\r\n'), 'file');
  expect(parsed.h999).toEqual({ role: 'worker' });
});

test('an alias is a copy of the latest anchor of its name, in merges and keys too', () => {
  const [parsed] = parseDocuments('a: &x {p: 1}\nb: *x\nc: &x {q: &k r}\nd: {<<: [*x, {s: 2}], *k : 3}', 'file');
  expect(parsed).toEqual({ a: { p: 1 }, b: { p: 1 }, c: { q: 'r' }, d: { q: 'r', s: 2, r: 3 } });
  expect(parsed.b).not.toBe(parsed.a);
});

test('printed text stays text for kubectl and for readers of YAML 1.1 and 1.2, with no raw control character', () => {
  const words = [
    ...'yes No on OFF y n ~ null 0644 0o17 089 0x1F 0b11 1_000 1__0 -7 +7 1e3 1_0e3 4.20 .5 5. .inf << ='.split(' '),
    ...['2026-01-01', '2026-01-01T00:00:00Z', '52:54:00:11:22:33', '1:30', '', ' a', 'a: b', 'a #b', '---', '*a'],
    ...['a\nb\n', '\n a\n\n', 'a\r\nb', 'a\n\u001b[2J', '\u007f', '\u0085', 'a\n\u009b'],
  ];
  const document = { words, keys: Object.fromEntries(words.map((word) => [word, 1])), numbers: [1, -0.5, 1e21, 1e-7] };
  const text = toYaml([document]);
  expect(parseDocuments(text, 'text')).toEqual([document]);
  for (const version of ['1.1', '1.2']) expect(parse(text, { version })).toEqual(document);
  expect(text).not.toMatch(/[^\P{Cc}\n]/u);
});
