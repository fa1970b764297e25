import { CommanderError } from 'commander';
import { errorCode, errorMessage } from '../operator/base/errors.ts';
import { KubeconfigError } from '../operator/kube/kubeconfig.ts';
import { InputError } from './io/input-error.ts';
import { note } from './io/messages.ts';
import { createProgram } from './program.ts';

export async function main(): Promise<void> {
  // `fleetwright crds | head` closes our stdout early, which is no failure.
  process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));

  // HyperFleet's chart starts its image with one of these words, so they stand for `sentinel serve` and the like.
  if (['serve', 'config-dump'].includes(process.argv[2] ?? '')) process.argv.splice(2, 0, 'sentinel');

  try {
    await (await createProgram(process.argv[2])).parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
    } else {
      note(`fleetwright: ${errorMessage(error)}`);
      process.exitCode = error instanceof InputError || error instanceof KubeconfigError ? 2 : 1;
    }
  }
}
