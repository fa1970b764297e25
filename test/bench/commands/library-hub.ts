import pMap from 'p-map';
import { listingReader } from '../../../cli/io/listing-reader.ts';
import { secretReader } from '../../../cli/plan/secret-reader.ts';
import { uncachedReader } from '../../../controllers/cluster-lifecycle/service/readers.ts';
import { DEFAULT_SETTINGS, decide } from '../../../engines/library/lifecycle.ts';
import { OverlayReader, clusterLifecycleKind } from '../../../engines/lifecycle/index.ts';
import { connect } from '../../../operator/kube/connect.ts';

/** The library's `decide` reads through a `Hub` of the caller's making. This one is made of the commands' readers. */
export async function decideAll(): Promise<string[]> {
  const { client } = await connect();
  const clusters = await client.list(clusterLifecycleKind);
  const listing = secretReader(listingReader(uncachedReader(client), client, clusters.length), client);
  listing.expect(clusters.length);
  const hub = new OverlayReader(listing);
  const settings = { ...DEFAULT_SETTINGS, hubName: 'local-cluster' };
  const lineOf = async (cluster: (typeof clusters)[number]): Promise<string> => {
    const { step } = await decide(hub, cluster, settings, Date.now());
    return `${cluster.metadata.name}: ${step.do} at ${step.name}`;
  };
  return pMap(clusters, lineOf, { concurrency: 16 }).finally(() => client.transport.close());
}
