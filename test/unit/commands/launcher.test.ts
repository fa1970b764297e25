import path from 'node:path';
import { expect, test } from '@jest/globals';
import { SHORT_COMMANDS, shortCommandsScript } from '../../../cli/short-commands.ts';
import { fleetwright } from '../../sandbox/command.ts';
import { fleetwrightBin } from '../../sandbox/paths.ts';

test("V8 accepts the short commands' compiled code", () => {
  expect(shortCommandsScript(path.dirname(fleetwrightBin)).cachedDataRejected).toBe(false);
});

test.each(SHORT_COMMANDS)('%s is in the script of short commands', async (name) => {
  expect((await fleetwright([name, '--help'])).stdout).toContain(`Usage: fleetwright ${name} `);
});
