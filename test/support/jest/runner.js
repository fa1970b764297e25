import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import './register.js';
import { bindGlobals } from './globals.js';

const require = createRequire(import.meta.url);
const { ModernFakeTimers } = require('@jest/fake-timers');
const runCircus = require('jest-circus/runner').default;

/** Where `jest.setTimeout` leaves its value for the framework. */
const TEST_TIMEOUT = Symbol.for('TEST_TIMEOUT_SYMBOL');

/** The framework keeps a file's tests in its module and its handlers on the global object, so each file needs a new one. */
function requireFramework(file) {
  delete require.cache[file];
  globalThis[Symbol.for('EVENT_HANDLERS')] = undefined;
  return require(file);
}

/**
 * Runs a test file with Jest's own framework, but on Node's modules and globals. Jest would load some 500 modules into a new
 * context for each file, where they run cold and reach every global through a proxy. Here a worker loads each module once.
 */
export default async function runFile(globalConfig, config, environment, runtime, testPath, sendMessageToJest) {
  if (globalConfig.watch || globalConfig.watchAll || globalConfig.collectCoverage)
    throw new Error("Watching and coverage need Jest's own module system, which these tests do not use.");
  const { console } = globalThis;
  globalThis.console = environment.global.console;
  // Jest's formatter knows only the source maps of files that Jest has loaded.
  Error.prepareStackTrace = undefined;
  environment.fakeTimersModern = new ModernFakeTimers({ config, global: globalThis });
  const nativeRuntime = Object.assign(Object.create(runtime), {
    requireInternalModule: requireFramework,
    unstable_shouldLoadAsEsm: () => true,
    async unstable_importModule(file) {
      await import(pathToFileURL(file).href);
      globalThis[TEST_TIMEOUT] = environment.global[TEST_TIMEOUT];
    },
    setGlobalsForRuntime(globals) {
      runtime.setGlobalsForRuntime(globals);
      bindGlobals(runtime.requireModuleOrMock(testPath, '@jest/globals'));
    },
  });
  try {
    return await runCircus(globalConfig, config, environment, nativeRuntime, testPath, sendMessageToJest);
  } finally {
    runtime.restoreAllMocks();
    environment.fakeTimersModern.useRealTimers();
    globalThis.console = console;
  }
}
