import { readFile } from 'node:fs/promises';
import type { RequestOptions } from 'node:https';
import { isDeepStrictEqual } from 'node:util';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { newClusters, newUsers } from '@kubernetes/client-node/dist/config_types.js';
import { errorMessage } from '../base/errors.ts';
import { LoginFailed } from './api-error.ts';
import { pluginCredential } from './exec-plugin.ts';
import type { PluginCredential, PluginOptions } from './exec-plugin.ts';
import type { ExecEntry, UserEntry } from './kubeconfig-fields.ts';
import type { KubeContext } from './kubeconfig.ts';
import type { Credentials } from './transport.ts';

const MAX_AGE_MS = 30_000;

/** Holds the current credentials, and reads them again every half minute or as soon as the server refuses them. */
export class CredentialSource {
  private readonly reload: () => Promise<KubeContext>;
  private context: KubeContext;
  /** This is a copy of the context's user, because OIDC renewal stores its new tokens in it. */
  private user: UserEntry;
  private readonly pluginOptions: PluginOptions;
  private readonly closed = new AbortController();
  /** The plugin's answer, kept until it expires or is refused. */
  private login: PluginCredential | undefined;
  /** When the plugin last finished, by `performance.now()`. It is Infinity while the plugin runs. */
  private loginEndedAt = -Infinity;
  private latest: { credentials: Credentials; readAt: number; isRefused?: boolean } | undefined;
  /** Concurrent requests share one read, so that a person is asked to log in only once. */
  private reading: Promise<Credentials> | undefined;

  constructor(context: KubeContext, reload: () => Promise<KubeContext>, pluginOptions: PluginOptions = {}) {
    this.reload = reload;
    this.context = context;
    this.user = structuredClone(context.user);
    this.pluginOptions = pluginOptions;
  }

  async get(refused?: Credentials): Promise<Credentials> {
    const { latest } = this;
    if (latest && refused === latest.credentials) latest.isRefused = true;
    const isFresh = latest && performance.now() - latest.readAt < MAX_AGE_MS && !this.mustLogInAgain();
    if (isFresh) return latest.credentials;
    this.reading ??= this.read().finally(() => (this.reading = undefined));
    return this.reading;
  }

  /** Returns the time since the plugin last finished, which is zero while it runs. */
  msSinceLogin(): number {
    return Math.max(0, performance.now() - this.loginEndedAt);
  }

  /** Stops a plugin that is running. */
  close(): void {
    this.closed.abort(new Error('the connection was closed'));
  }

  private mustLogInAgain(): boolean {
    return this.latest?.isRefused === true || Date.now() > (this.login?.expiresAt ?? Infinity);
  }

  private async read(): Promise<Credentials> {
    await this.followKubeconfig();
    const user = await this.resolvedUser().catch((error: unknown) => {
      throw new LoginFailed(errorMessage(error), { cause: error });
    });
    const config = libraryConfig(this.context, user);
    const options: RequestOptions = {};
    await config.applyToHTTPSOptions(options);

    const headers: Credentials['headers'] = {
      ...(options.headers as Record<string, string>),
      ...impersonation(this.user),
    };
    if (options.auth && !('Authorization' in headers))
      headers.Authorization = `Basic ${Buffer.from(options.auth).toString('base64')}`;
    const { ca, cert, key, servername, rejectUnauthorized = true } = options;
    const tls = { ca, cert, key, servername, rejectUnauthorized };
    // Unchanged TLS settings stay the same object, because the transport opens new connections for a new one.
    const previous = this.latest?.credentials.tls;
    const read = { headers, tls: previous && isDeepStrictEqual(previous, tls) ? previous : tls };
    // `get` recognises refused credentials by identity, so a read that finds nothing new keeps the same object.
    const kept = this.latest?.isRefused ? undefined : this.latest?.credentials;
    const credentials = kept && isDeepStrictEqual(kept, read) ? kept : read;
    this.latest = { credentials, readAt: performance.now() };
    return credentials;
  }

  /** Takes new credentials from a rewritten kubeconfig, but never for another server. */
  private async followKubeconfig(): Promise<void> {
    const fresh = await this.reload().catch(() => this.context);
    if (fresh.cluster.server !== this.context.cluster.server || isDeepStrictEqual(fresh, this.context)) return;
    this.context = fresh;
    this.user = structuredClone(fresh.user);
    this.login = undefined;
  }

  /** Returns the user with a literal token or certificate in place of a token file, an auth-provider or a plugin. */
  private async resolvedUser(): Promise<UserEntry> {
    const { tokenFile, 'auth-provider': provider, exec, ...user } = this.user;
    if (tokenFile) {
      const token = await readFile(tokenFile, 'utf8').catch((error: unknown) => {
        if (user.token) return user.token;
        throw error;
      });
      return { ...user, token: token.trim() };
    }
    if (provider) {
      const { oidcToken } = await import('./oidc.ts');
      return { ...user, token: await oidcToken(provider.config ?? {}) };
    }
    // As in kubectl, a credential that is written in the kubeconfig comes before the plugin.
    const isWritten = user.token || user.username || user['client-certificate'] || user['client-certificate-data'];
    return exec && !isWritten ? { ...user, ...(await this.logIn(exec)).user } : user;
  }

  private async logIn(exec: ExecEntry): Promise<PluginCredential> {
    if (this.login && !this.mustLogInAgain()) return this.login;
    this.loginEndedAt = Infinity;
    try {
      return (this.login = await pluginCredential(exec, this.context.cluster, this.pluginOptions, this.closed.signal));
    } finally {
      this.loginEndedAt = performance.now();
    }
  }
}

/** The bundle has only what this needs of the library: see `tools/bundle-omissions.ts`. Our transport sees to the proxy. */
function libraryConfig({ cluster }: KubeContext, user: UserEntry): KubeConfig {
  // The library refuses plain HTTP, as `kubectl proxy` serves it, unless told that nothing is verified.
  const plainHttp = cluster.server.startsWith('http:') ? { 'insecure-skip-tls-verify': true } : {};
  const config = new KubeConfig();
  config.loadFromOptions({
    clusters: newClusters([{ name: 'current', cluster: { ...cluster, ...plainHttp, 'proxy-url': undefined } }]),
    users: newUsers([{ name: 'current', user }]),
    contexts: [{ name: 'current', cluster: 'current', user: 'current' }],
    currentContext: 'current',
  });
  return config;
}

function impersonation(user: UserEntry): Credentials['headers'] {
  const headers: Credentials['headers'] = {};
  if (user['as-uid']) headers['Impersonate-Uid'] = user['as-uid'];
  if (user['as-groups']) headers['Impersonate-Group'] = user['as-groups'];
  for (const [key, values] of Object.entries(user['as-user-extra'] ?? {})) {
    headers[`Impersonate-Extra-${encodeURIComponent(key)}`] = values;
  }
  return headers;
}
