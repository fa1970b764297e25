import type { ObjectMeta } from '../../crds/base/object.ts';
import { errorMessage } from '../base/errors.ts';
import type { Logger } from '../base/log.ts';
import { DeadlineExceeded, linkedAbortController, sleep, startTimer, withDeadline } from '../base/timing.ts';
import { isStatus } from '../kube/api-error.ts';
import type { KubeClient } from '../kube/client.ts';
import { LEASE_LABEL, PUBLISHED_FLAG_PREFIX, leaseType } from '../kube/lease.ts';
import type { Lease } from '../kube/lease.ts';

/** The Lease while this replica holds it. Only its holder may act. */
export interface HeldLease {
  /** This signal aborts as soon as the Lease is lost. */
  lost: AbortSignal;
  assertHeld: () => void;
  /** Returns how long the Lease stays ours even if it is never renewed again. */
  remainingMs: () => number;
  /** Gives up the Lease, so that a standby takes over at once. Call it only after all work has stopped. */
  release: () => Promise<void>;
}

export interface ElectionOptions {
  client: KubeClient;
  log: Logger;
  name: string;
  namespace: string;
  identity: string;
  leaseDurationMs: number;
  /** The values that the leader writes on the Lease for commands to read, by flag name. */
  publishedFlags?: Record<string, string>;
}

/**
 * Leader election on a Lease. Clocks are never compared: a standby waits a whole duration from when it last saw the
 * Lease change, and a leader stops two thirds of a duration after it sent its last good renewal.
 */
export class Election {
  /** Why this replica cannot take part, or undefined when it can. */
  readinessError: string | undefined = 'the Lease has not been read yet';
  private readonly options: ElectionOptions;
  private readonly renewDeadlineMs: number;
  private readonly retryMs: number;
  /** The Lease as we last wrote it. */
  private held: Lease | undefined;
  private otherHolder: { version: string; acquireTime: string | undefined; expiresAt: number } | undefined;

  constructor(options: ElectionOptions) {
    this.options = options;
    this.renewDeadlineMs = (options.leaseDurationMs * 2) / 3;
    this.retryMs = (options.leaseDurationMs * 2) / 15;
  }

  /** Resolves when this replica leads, or with undefined when the signal ends first. `onWait` follows each failed try. */
  async acquire(signal: AbortSignal, onWait?: (hasAnswered: boolean) => void): Promise<HeldLease | undefined> {
    while (!signal.aborted) {
      const sentAt = performance.now();
      if ((await this.attempt(signal)) === 'ours') return this.lead(sentAt);
      onWait?.(this.readinessError === undefined);
      await sleep(this.retryMs, signal);
    }
    return undefined;
  }

  private lead(firstSentAt: number): HeldLease {
    const holding = linkedAbortController();
    const end = (why: string): void => holding.abort(new Error(`this replica no longer holds the Lease: ${why}`));
    const expire = (): void => end('it was not renewed in time');
    let validUntil = 0;
    let expiry: NodeJS.Timeout | undefined;
    const extend = (sentAt: number): void => {
      validUntil = sentAt + this.renewDeadlineMs;
      clearTimeout(expiry);
      expiry = startTimer(expire, validUntil - performance.now());
    };
    const renewUntilLost = async (): Promise<void> => {
      for (;;) {
        await sleep(this.retryMs, holding.signal);
        if (holding.signal.aborted) break;
        const sentAt = performance.now();
        const result = await this.attempt(holding.signal);
        if (result === 'ours') extend(sentAt);
        if (result === 'theirs') end('another replica took it');
      }
      clearTimeout(expiry);
    };
    extend(firstSentAt);
    const renewing = renewUntilLost();
    return {
      lost: holding.signal,
      assertHeld: () => {
        // After a pause of the process, work may resume before the timer fires.
        if (performance.now() >= validUntil) expire();
        holding.signal.throwIfAborted();
      },
      remainingMs: () => validUntil - performance.now(),
      release: async () => {
        end('it released it');
        await renewing;
        await this.vacate();
      },
    };
  }

  private async attempt(parent: AbortSignal): Promise<'ours' | 'theirs' | 'unknown'> {
    const { client, log, namespace, name } = this.options;
    try {
      const isOurs = await withDeadline(this.renewDeadlineMs / 2, parent, (signal) => this.acquireOrRenew(signal));
      this.readinessError = undefined;
      return isOurs ? 'ours' : 'theirs';
    } catch (error) {
      this.held = undefined;
      if (error instanceof DeadlineExceeded) client.transport.dropIdleConnections();
      if (parent.aborted || isStatus(error, 409)) return 'unknown';
      const message = `cannot use the Lease ${namespace}/${name}: ${errorMessage(error)}`;
      if (message !== this.readinessError) log.warn('Leader election failed; trying again', { error: message });
      this.readinessError = message;
      return 'unknown';
    }
  }

  private async acquireOrRenew(signal: AbortSignal): Promise<boolean> {
    const { client, name, namespace, identity, leaseDurationMs } = this.options;
    const current = this.held ?? (await client.get(leaseType, { name, namespace }, { signal }));
    if (this.isTaken(current)) return false;
    const now = new Date().toISOString().replace('Z', '000Z');
    const isRenewal = current?.spec.holderIdentity === identity;
    const lease: Lease = {
      apiVersion: leaseType.apiVersion,
      kind: leaseType.kind,
      metadata: withPublishedFlags(current?.metadata ?? { name, namespace }, this.options.publishedFlags),
      spec: {
        holderIdentity: identity,
        leaseDurationSeconds: Math.ceil(leaseDurationMs / 1000),
        renewTime: now,
        acquireTime: isRenewal ? current.spec.acquireTime : now,
        leaseTransitions: (current?.spec.leaseTransitions ?? 0) + (current && !isRenewal ? 1 : 0),
      },
    };
    this.held = await (current
      ? client.replace(leaseType, lease, { signal })
      : client.create(leaseType, lease, { signal }));
    this.otherHolder = undefined;
    return true;
  }

  private isTaken(lease: Lease | undefined): boolean {
    const { identity, leaseDurationMs, log } = this.options;
    // A deleted Lease does not count as released, because its holder keeps acting until it notices.
    if (!lease && !this.otherHolder) return false;
    const { holderIdentity, acquireTime, renewTime = '' } = lease?.spec ?? {};
    // An etcd restore can put back an earlier Lease that is vacant, or ours, while the other holder still leads.
    const isReleased = !holderIdentity && acquireTime === this.otherHolder?.acquireTime;
    if (lease && (this.otherHolder ? isReleased : !holderIdentity || holderIdentity === identity)) return false;
    const version = `${lease?.metadata.resourceVersion ?? ''} ${renewTime}`;
    if (!this.otherHolder) log.info('Standing by', { leader: holderIdentity });
    if (!this.otherHolder || this.otherHolder.version !== version) {
      const durationMs = Math.max((lease?.spec.leaseDurationSeconds ?? 0) * 1000, leaseDurationMs);
      const heldSince = holderIdentity ? acquireTime : this.otherHolder?.acquireTime;
      this.otherHolder = { version, acquireTime: heldSince, expiresAt: performance.now() + durationMs };
    }
    return performance.now() < this.otherHolder.expiresAt;
  }

  private async vacate(): Promise<void> {
    const { client, name, namespace, identity, log } = this.options;
    this.held = undefined;
    try {
      await withDeadline(2000, undefined, async (signal) => {
        const lease = await client.get(leaseType, { name, namespace }, { signal });
        if (lease?.spec.holderIdentity !== identity) return;
        const vacant: Lease = { ...lease, spec: { ...lease.spec, holderIdentity: '' } };
        await client.replace(leaseType, vacant, { signal });
      });
    } catch (error) {
      log.warn('The Lease was not released; it will expire', { error: errorMessage(error) });
    }
  }
}

/** The flags that an earlier leader published are dropped, because this replica may run other controllers. */
function withPublishedFlags(metadata: ObjectMeta, flags: Record<string, string> = {}): ObjectMeta {
  const kept = Object.entries(metadata.annotations ?? {}).filter(([key]) => !key.startsWith(PUBLISHED_FLAG_PREFIX));
  const published = Object.entries(flags).map(([name, value]) => [PUBLISHED_FLAG_PREFIX + name, value] as const);
  return {
    ...metadata,
    labels: { ...metadata.labels, [LEASE_LABEL.key]: LEASE_LABEL.value },
    annotations: Object.fromEntries([...kept, ...published]),
  };
}
