export default async function tearDown() {
  await globalThis.fleetwrightSandbox?.stop();
}
