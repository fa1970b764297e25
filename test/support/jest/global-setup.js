import process from 'node:process';
import './register.js';

/** Starts the one sandbox that the suites share. */
export default async function setUp() {
  const { startSandbox } = await import('../../sandbox/sandbox.ts');
  const sandbox = await startSandbox();
  const { hub, installation, engineCrds, controlPlane } = sandbox;
  globalThis.fleetwrightSandbox = sandbox;
  const etcdUrl = controlPlane.etcd.url;
  process.env.FLEETWRIGHT_TEST_SANDBOX = JSON.stringify({ access: hub.access, installation, engineCrds, etcdUrl });
}
