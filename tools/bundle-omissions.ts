import type { Plugin } from 'esbuild';

/**
 * `operator/kube/credentials.ts` gives the Kubernetes client a literal credential, and asks only for its headers and TLS
 * options. The client's other imports would be a third of all that a command loads: they serve its typed API, its own
 * loader, its proxies and its logins.
 */
const UNUSED =
  /^(\.\/gen\/index\.js|node-fetch|js-yaml|hpagent|socks-proxy-agent|openid-client|rfc4648|jsonpath-plus)$/;

export const omitUnusedImports: Plugin = {
  name: 'omit-unused-imports',
  setup(build) {
    build.onResolve({ filter: UNUSED }, ({ path, importer }) =>
      /@kubernetes[/\\]client-node/.test(importer) ? { path, namespace: 'omitted' } : undefined,
    );
    build.onLoad({ filter: /^/, namespace: 'omitted' }, () => ({ contents: 'module.exports = {};' }));
  },
};
