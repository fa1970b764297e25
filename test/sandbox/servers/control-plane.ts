import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { connect } from '../../../operator/kube/connect.ts';
import { createAuthority } from '../certificates.ts';
import type { Authority } from '../certificates.ts';
import { writeKubeconfig } from '../kubeconfig.ts';
import { LOOPBACK, reservePort } from '../ports.ts';
import { Process } from '../process.ts';
import { findProgram } from '../programs/find-program.ts';
import { Teardown } from '../teardown.ts';
import { startEtcd } from './etcd.ts';
import type { Etcd } from './etcd.ts';

export interface ControlPlaneOptions {
  /** Whether ServiceAccounts' writes go to `auditLog`. On by default. */
  audit?: boolean;
  apiServerFlags?: string[];
}

/** Enough to use a control plane from another process. */
export interface ControlPlaneAccess {
  url: string;
  port: number;
  /** PEM. */
  caCert: string;
  /** The admin's. */
  kubeconfig: string;
  auditLog: string;
  directory: string;
}

export interface ControlPlane {
  access: ControlPlaneAccess;
  /** Signs client certificates that the API server accepts. */
  authority: Authority;
  etcd: Etcd;
  /** Start it after the CRDs are in: its garbage collector looks for new kinds only twice a minute. */
  startControllerManager(controllers?: string[]): Promise<void>;
  /** Kills kube-apiserver, and starts it again on the same port and data. */
  restartApiServer(whileDown?: () => Promise<void>): Promise<void>;
  stop(): Promise<void>;
}

const CONTROLLERS = [
  'namespace',
  'garbagecollector',
  'serviceaccount',
  'clusterrole-aggregation',
  'deployment',
  'replicaset',
  'job',
];
const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived'],
  rules: [
    {
      level: 'Metadata',
      userGroups: ['system:serviceaccounts'],
      verbs: ['create', 'update', 'patch', 'delete', 'deletecollection'],
    },
  ],
};

/** A real etcd and kube-apiserver on loopback, with nothing installed. */
export function startControlPlane(options: ControlPlaneOptions = {}): Promise<ControlPlane> {
  return Teardown.guard(async (teardown) => {
    const directory = await teardown.directory();
    const etcd = teardown.add(await startEtcd(directory));
    const authority = await createAuthority();
    const port = await reservePort();
    const token = randomBytes(16).toString('hex');
    const access: ControlPlaneAccess = {
      url: `https://${LOOPBACK}:${port}`,
      port,
      caCert: authority.cert,
      kubeconfig: path.join(directory, 'kubeconfig'),
      auditLog: path.join(directory, 'audit.log'),
      directory,
    };
    await writeKubeconfig(access.kubeconfig, access, { token });
    const flags = [`--etcd-servers=${etcd.url}`, ...(await apiServerFlags(access, authority, token, options))];
    let apiServer = await startApiServer(flags, access);
    teardown.add({ stop: () => apiServer.stop() });
    return {
      access,
      authority,
      etcd,
      async startControllerManager(controllers = CONTROLLERS) {
        teardown.add(
          new Process(await findProgram('kube-controller-manager'), [
            `--kubeconfig=${access.kubeconfig}`,
            `--controllers=${controllers.join(',')}`,
            '--secure-port=0',
            '--leader-elect=false',
            '--kube-api-qps=200',
            '--kube-api-burst=400',
          ]),
        );
      },
      async restartApiServer(whileDown) {
        await apiServer.stop();
        await whileDown?.();
        apiServer = await startApiServer(flags, access);
      },
      stop: () => teardown.stop(),
    };
  });
}

async function apiServerFlags(
  access: ControlPlaneAccess,
  authority: Authority,
  adminToken: string,
  { audit = true, apiServerFlags: extraFlags = [] }: ControlPlaneOptions,
): Promise<string[]> {
  const fileFlag = async (flag: string, content: string): Promise<string> => {
    await writeFile(path.join(access.directory, flag), content, { mode: 0o600 });
    return `--${flag}=${path.join(access.directory, flag)}`;
  };
  const serving = await authority.issue();
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const signingKey = String(privateKey.export({ type: 'sec1', format: 'pem' }));
  return [
    `--bind-address=${LOOPBACK}`,
    `--advertise-address=${LOOPBACK}`,
    `--secure-port=${access.port}`,
    '--endpoint-reconciler-type=none',
    '--authorization-mode=RBAC',
    '--service-account-issuer=https://kubernetes.default.svc',
    '--service-cluster-ip-range=10.0.0.0/16',
    '--kubelet-preferred-address-types=InternalIP',
    // OpenShift has it on: it asks for more rights to set an owner reference.
    '--enable-admission-plugins=OwnerReferencesPermissionEnforcement',
    await fileFlag('tls-cert-file', serving.cert),
    await fileFlag('tls-private-key-file', serving.key),
    await fileFlag('client-ca-file', authority.cert),
    await fileFlag('token-auth-file', `${adminToken},admin,admin,system:masters\n`),
    await fileFlag('service-account-key-file', signingKey),
    await fileFlag('service-account-signing-key-file', signingKey),
    ...(audit
      ? [
          await fileFlag('audit-policy-file', JSON.stringify(AUDIT_POLICY)),
          `--audit-log-path=${access.auditLog}`,
          '--audit-log-maxsize=10000',
        ]
      : []),
    ...extraFlags,
  ];
}

async function startApiServer(flags: string[], { kubeconfig }: ControlPlaneAccess): Promise<Process> {
  const apiServer = new Process(await findProgram('kube-apiserver'), flags);
  const { client } = await connect({ kubeconfig });
  await apiServer.until(async () => {
    (await client.stream('/readyz', {}, AbortSignal.timeout(5000))).resume();
    return (await client.getPath('/api/v1/namespaces/default')) !== undefined;
  });
  client.transport.close();
  return apiServer;
}
