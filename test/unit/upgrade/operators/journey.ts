import { NEW } from '../../../support/rollout-fixtures.ts';
import { OperatorSite, chain, ptp, wanting } from './site.ts';

export const TWO_CHANNELS = { ptp: { stable: chain(ptp(1)), next: chain(ptp(1), ptp(2), ptp(3), ptp(4)) } };
export const BEFORE = { order: 'BeforePlatform' };
export const names = (site: OperatorSite) =>
  site.works.map(({ metadata }) => metadata.name.replace('fleetwright-', '')).sort();

/** A site that is due for one operator before its platform, and for another in a new channel after it. */
export async function journey() {
  const site = await OperatorSite.with(
    { ...TWO_CHANNELS, sriov: { stable: chain('sriov.v1.0.0', 'sriov.v2.0.0') } },
    { installPlanApproval: 'Automatic' },
  );
  await site.olm.subscribe('net', 'sriov', 'sriov.v1.0.0');
  const sriov = { namespace: 'net', subscription: 'sriov', version: 'sriov.v2.0.0', ...BEFORE };
  return site.withPlatform([wanting(3, { channel: 'next' }), sriov]);
}

export const endOf = async (site: OperatorSite) => [(await site.settle()).state, site.events, names(site)];
export const END = ['Current', ['sriov.v2.0.0', NEW, ptp(2), ptp(3)], ['access', 'operators', 'watch']];
