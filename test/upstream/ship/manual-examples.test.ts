import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { renderCluster } from '../../../engines/library/lifecycle.ts';
import { parseDocuments } from '../../../cli/io/input.ts';
import { projectFiles, readProjectFile } from '../../../tools/project-files.ts';
import { fleetwright } from '../../sandbox/command.ts';
import { installOlmCrds } from '../../sandbox/hub/olm.ts';
import { dryRun } from '../../support/dry-run.ts';
import { buildOverlay } from '../../support/kustomize.ts';
import { codeBlocks, pages } from '../../support/manual.ts';
import { useSuite } from '../../support/suite.ts';

const suite = useSuite('manual-examples', { operator: false, realCrds: true });
beforeAll(() => installOlmCrds(suite.hub));

// The other subfolders hold inputs of `fleetwright import` and of the tutorial, which their own tests read.
const examples = projectFiles('examples', '.yaml')
  .filter((file) => ['examples', 'examples/platforms'].includes(path.dirname(file)))
  .map((page) => ({ page, line: 1, text: readProjectFile(page) }));
const blocks = pages.flatMap((page) => codeBlocks(page, /^ya?ml$/).map((block) => ({ page, ...block })));

function profilesIn(sources: { text: string }[]): object[] {
  return sources
    .flatMap(({ text }) => parseDocuments(text, 'a block'))
    .filter(({ kind }) => kind === 'LifecycleProfile');
}

/** The objects that a block is, or that the program which reads it makes of it. */
async function objectsOf(text: string): Promise<object[]> {
  const documents = parseDocuments(text, 'the block');
  if (documents[0].kind === 'Kustomization') return buildOverlay(text);
  if (documents[0].kind) return documents;
  const file = path.join(await suite.teardown.directory(), 'example.yaml');
  await writeFile(file, text);
  const imported = await fleetwright(['import', file]);
  expect(imported).toMatchObject({ code: 0 });
  return parseDocuments(imported.stdout, 'import');
}

test('the manual has examples', () => {
  expect(blocks.length).toBeGreaterThan(5);
});

test.each([...examples, ...blocks])('$page:$line is accepted by the API server', async ({ page, text }) => {
  const objects = await objectsOf(text);
  const profiles = [
    ...objects.filter(({ kind }) => kind === 'LifecycleProfile'),
    ...profilesIn([...blocks.filter((block) => block.page === page), ...examples]),
  ];
  const rendered = objects
    .filter(({ kind }) => kind === 'ClusterLifecycle')
    .flatMap((resource) => {
      const result = renderCluster(resource, profiles);
      const warnings = resource.spec.install?.adopted && [expect.stringContaining('install.adopted')];
      expect(result).toEqual({ objects: expect.any(Array), warnings });
      // A Secret's masked value is not the JSON that its type may call for.
      return result.objects.filter(({ kind }) => kind !== 'Secret');
    });
  const served = [...objects, ...rendered];
  expect(served).not.toEqual([]);
  expect(await dryRun(suite, served)).toEqual([]);
});
