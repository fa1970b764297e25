import { createReadStream, statSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { KubeClient } from '../../../operator/kube/client.ts';
import { connect } from '../../../operator/kube/connect.ts';
import { asDocuments } from '../files.ts';
import { attempt, run } from '../process.ts';
import type { RunOptions, RunResult } from '../process.ts';
import { findProgram } from '../programs/find-program.ts';
import type { ControlPlaneAccess } from '../servers/control-plane.ts';

/** One write by a ServiceAccount, as the API server's audit log has it. */
export interface AuditedWrite {
  verb: string;
  /** With its subresource: `sentinels/status`. */
  resource: string;
  namespace: string | undefined;
  name: string | undefined;
  code: number;
  /** The operator's names its Lease and its replica. */
  userAgent: string;
  /** In microseconds, so that these sort as text. */
  receivedAt: string;
  isDryRun: boolean;
}

interface AuditEvent {
  verb: string;
  requestURI: string;
  userAgent?: string;
  requestReceivedTimestamp: string;
  objectRef?: { resource: string; subresource?: string; namespace?: string; name?: string };
  responseStatus?: { code: number };
}

/** The admin's hands on a control plane. */
export class Hub {
  readonly access: ControlPlaneAccess;
  readonly client: KubeClient;
  readonly kubectlPath: string;

  private constructor(access: ControlPlaneAccess, client: KubeClient, kubectlPath: string) {
    this.access = access;
    this.client = client;
    this.kubectlPath = kubectlPath;
  }

  static async connect(access: ControlPlaneAccess): Promise<Hub> {
    const { client } = await connect({ kubeconfig: access.kubeconfig, userAgent: 'sandbox' });
    return new Hub(access, client, await findProgram('kubectl'));
  }

  /** For a program that acts as the admin. */
  get env(): NodeJS.ProcessEnv {
    return { KUBECONFIG: this.access.kubeconfig, KUBECACHEDIR: path.join(this.access.directory, 'kubectl-cache') };
  }

  /** Where the audit log ends now. */
  get auditOffset(): number {
    return statSync(this.access.auditLog, { throwIfNoEntry: false })?.size ?? 0;
  }

  /** Its stdout. It throws, with kubectl's message, on failure. */
  kubectl(args: string[], options?: RunOptions): Promise<string> {
    return run(this.kubectlPath, args, { ...options, env: this.env });
  }

  attemptKubectl(args: string[], options?: RunOptions): Promise<RunResult> {
    return attempt(this.kubectlPath, args, { ...options, env: this.env });
  }

  /** `kubectl apply` of objects, or of a YAML text. */
  apply(objects: string | object[], args: string[] = []): Promise<string> {
    // Not a List, which kubectl would validate itself instead of asking the server.
    const input = typeof objects === 'string' ? objects : asDocuments(...objects);
    // Parsing the server's OpenAPI document is most of kubectl's CPU time when an object exists. The patch is the same
    // without it: kubectl knows the built-in kinds, and sends a merge patch for any other.
    return this.kubectl(['apply', '--openapi-patch=false', ...args, '-f', '-'], { input });
  }

  async tokenOf(namespace: string, serviceAccount: string): Promise<string> {
    const reply = await this.client.transport.json({
      method: 'POST',
      path: `/api/v1/namespaces/${namespace}/serviceaccounts/${serviceAccount}/token`,
      body: { spec: { expirationSeconds: 30 * 86_400 } },
    });
    return (reply as { status: { token: string } }).status.token;
  }

  /**
   * Every write that a ServiceAccount has sent, accepted or not, oldest first. The log of a whole run has many megabytes,
   * so `mentioning` saves parsing the lines that lack some text, and `start` saves reading those before an `auditOffset`.
   */
  async auditedWrites(mentioning = '', start = 0): Promise<AuditedWrite[]> {
    const log = await buffer(createReadStream(this.access.auditLog, { start, highWaterMark: 2 ** 20 }));
    const lines = log.toString('latin1').split('\n').slice(0, -1);
    return lines
      .filter((line) => line.includes(mentioning))
      .map((line) => {
        const { verb, objectRef, userAgent = '', responseStatus, ...event } = JSON.parse(line) as AuditEvent;
        return {
          verb,
          resource: [objectRef?.resource, objectRef?.subresource].filter(Boolean).join('/'),
          namespace: objectRef?.namespace,
          name: objectRef?.name,
          code: responseStatus?.code ?? 0,
          userAgent,
          receivedAt: event.requestReceivedTimestamp,
          isDryRun: event.requestURI.includes('dryRun='),
        };
      });
  }

  stop(): void {
    this.client.transport.close();
  }
}
