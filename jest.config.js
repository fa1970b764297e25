import process from 'node:process';

// The suites are bound by CPU, of which garbage collection in the Go programs would take a large part.
process.env.GOGC ??= '400';

const typescript = {
  testRunner: '<rootDir>/test/support/jest/runner.js',
  transform: {},
  injectGlobals: false,
  // The tests share Node's own `process`, whose streams would stop without it.
  fakeTimers: { doNotFake: ['nextTick'] },
};
const sandboxed = {
  ...typescript,
  globalSetup: '<rootDir>/test/support/jest/global-setup.js',
  globalTeardown: '<rootDir>/test/support/jest/global-teardown.js',
};

export default {
  testTimeout: 120_000,
  // The end-to-end suites often wait, so four fit on two cores.
  maxWorkers: 4,
  testSequencer: '<rootDir>/test/support/jest/sequencer.js',
  projects: [
    { ...typescript, displayName: 'unit', roots: ['<rootDir>/test/unit'] },
    { ...typescript, displayName: 'models', roots: ['<rootDir>/test/models'] },
    { ...sandboxed, displayName: 'e2e', roots: ['<rootDir>/test/e2e'] },
    { ...sandboxed, displayName: 'upstream', roots: ['<rootDir>/test/upstream'] },
    { ...sandboxed, displayName: 'browser', roots: ['<rootDir>/test/browser'] },
    { ...typescript, displayName: 'package', roots: ['<rootDir>/test/package'] },
    { ...typescript, displayName: 'upgrade', roots: ['<rootDir>/test/upgrade'] },
  ],
};
