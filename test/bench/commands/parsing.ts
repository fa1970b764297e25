import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { parseAllDocuments } from 'yaml';

export function parseDirectories(directories: string[]): unknown[] {
  return directories.flatMap((directory) =>
    readdirSync(directory).flatMap((name) => {
      const content = readFileSync(path.join(directory, name), 'utf8');
      if (name.endsWith('.json')) return [JSON.parse(content) as unknown];
      return parseAllDocuments(content).map((document) => document.toJS() as unknown);
    }),
  );
}
