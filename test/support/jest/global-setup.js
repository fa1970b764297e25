import process from 'node:process';
import './register.js';

/** Starts the one sandbox that the suites share. */
export default async function setUp() {
  const { startSandbox } = await import('../../sandbox/sandbox.ts');
  const sandbox = await startSandbox();
  const { hub, installation, engineCrds } = sandbox;
  globalThis.fleetwrightSandbox = sandbox;
  process.env.FLEETWRIGHT_TEST_SANDBOX = JSON.stringify({ access: hub.access, installation, engineCrds });
}
