import { isLoopbackHost } from '../../../../crds/base/loopback.ts';
import { annotation, isTerminating } from '../../../../crds/base/object.ts';
import { stall, wait } from '../../../../crds/base/result.ts';
import { describe, kubectl } from '../../../json/messages.ts';
import { POST_INSTALL_DONE } from '../../model/annotations.ts';
import { condition, isBlocker } from '../../model/blocker.ts';
import type { Blocker } from '../../model/blocker.ts';
import { jobType } from '../../model/kinds.ts';
import { liveObject } from '../../model/objects.ts';
import type { ChainStep, Cluster } from '../../model/provider.ts';
import { secretText, sourceSecret } from '../../model/secrets.ts';
import type { Observed } from '../../model/step.ts';
import { converge } from '../../model/writes.ts';
import { sourceError } from '../sources.ts';
import { jobRef, postInstallJob, urlCopy, urlCopyRef, urlSource } from './post-install-job.ts';

export const postInstall: ChainStep = {
  name: 'ready',
  state: 'present',
  kinds: [{ type: jobType, access: 'delete' }],
  sources: (cluster) => [urlSource(cluster) ?? []].flat(),
  // The copy is listed even after `postInstall` has left the spec, so that cleanup still removes it.
  writes: (cluster) =>
    cluster.install.postInstall
      ? [urlCopyRef(cluster), jobRef(cluster)]
      : [{ isOnlyCleanedUp: true, ...urlCopyRef(cluster) }],
  preview(cluster, live) {
    const url = urlSource(cluster);
    return url
      ? [...urlCopy(cluster, live, url), postInstallJob(cluster, live, `${cluster.name}-admin-kubeconfig`)]
      : [];
  },
  decide(cluster, observed) {
    const { root } = observed;
    const url = urlSource(cluster);
    if (!root || !url || annotation(root, POST_INSTALL_DONE)) return undefined;
    const job = liveObject(observed, jobRef(cluster));
    if (job && (isTerminating(job) || job.metadata.ownerReferences?.[0]?.uid !== root.metadata.uid))
      return wait('PostInstallRunning', `${describe(job)} is of an earlier run. A new Job starts once it is gone.`);
    if (condition(job, 'Complete', 'True'))
      return { do: 'mark', type: cluster.provider.rootType, live: root, annotations: { [POST_INSTALL_DONE]: 'true' } };

    const copy = urlError(cluster, observed) ?? converge(cluster, observed, urlCopy(cluster, observed, url));
    // A running Job has its own copy of the URL, and may use the URL up, so the source Secret is no longer needed.
    if (copy && !(job && isBlocker(copy))) return copy;
    if (!job) {
      const kubeconfig = cluster.provider.status.adminKubeconfig?.(cluster, root);
      if (!kubeconfig) return wait('PostInstallRunning', `${describe(root)} does not name its admin kubeconfig yet.`);
      return converge(cluster, observed, [postInstallJob(cluster, observed, kubeconfig)]);
    }
    const failure = condition(job, 'Failed', 'True');
    if (!failure)
      return wait('PostInstallRunning', `The cluster is installed. Waiting for ${describe(job)} to succeed.`);
    const message = `${describe(job)} reports ${failure.text}. Read its log and correct the cause, then delete it to run it again.`;
    return stall('PostInstallFailed', message, kubectl('delete', jobType, job.metadata));
  },
};

function urlError(cluster: Cluster, observed: Observed): Blocker | undefined {
  const url = urlSource(cluster);
  const error = url && sourceError(observed, url);
  if (!url || error) return error;
  const text = secretText(sourceSecret(observed, url), url.keys.join())?.trim() ?? '';
  const named = `The key "${url.keys.join()}" of Secret ${url.namespace ?? ''}/${url.name}, named by ${url.field},`;
  if (!/^https?:\/\/[^\s"\\]+$/.test(text) || !URL.canParse(text))
    return stall('InvalidCredential', `${named} must hold one http or https URL. Correct it.`);
  const { protocol, hostname } = new URL(text);
  if (protocol === 'https:' || isLoopbackHost(hostname) || cluster.install.postInstall?.allowPlainHTTP)
    return undefined;
  const message = `${named} holds an http URL. Anyone on the way could read its token, and choose what is applied as the cluster's admin. Use https, or set install.postInstall.allowPlainHTTP to true.`;
  return stall('InvalidCredential', message);
}
