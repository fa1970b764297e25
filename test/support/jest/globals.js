// What `@jest/globals` gives a test. A module outlives the test file that first imported it, so these are live bindings.
export let afterAll, afterEach, beforeAll, beforeEach, describe, expect, jest, test;

export function bindGlobals(globals) {
  ({ afterAll, afterEach, beforeAll, beforeEach, describe, expect, jest, test } = globals);
}
