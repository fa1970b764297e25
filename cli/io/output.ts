import { CORE_SCHEMA, Type, dump } from 'js-yaml';
import { escapeControls } from '../../operator/base/control-characters.ts';

/** What one YAML reader or another takes for a number, a time, a merge or a default. Go's also drops underscores. */
const AMBIGUOUS =
  /^([-+]?(0[box][\da-f_]+|[\d_]*\.?[\d_]*(e[-+]?[\d_]+)?|\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?)|\d{4}-\d\d?-\d\d?([t\s].*)?|<<|=)$/i;
const ambiguous = new Type('!ambiguous', { kind: 'scalar', resolve: (text: string) => AMBIGUOUS.test(text) });
const YAML_STYLE = {
  schema: CORE_SCHEMA.extend({ implicit: [ambiguous] }),
  quotingType: '"',
  noRefs: true,
  lineWidth: -1,
} as const;

/**
 * Quotes strings such as `on`, `no` and `52:54:00:11:22:33`, which a YAML 1.1 reader would take for other types. The
 * library that reads our YAML takes several times as long to print it.
 */
export function toYaml(documents: unknown[]): string {
  return documents.map((document) => dump(document, YAML_STYLE)).join('---\n');
}

export function toJson(value: unknown): string {
  return `${escapeControls(JSON.stringify(value, undefined, 2))}\n`;
}

/** Lines rows up in columns, as kubectl prints them. */
export function toTable(rows: string[][], leastWidths: number[] = []): string {
  const widths = [...leastWidths];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('   ');
  return rows.map((row) => `${line(row).trimEnd()}\n`).join('');
}
