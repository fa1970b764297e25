import https from 'node:https';
import { text } from 'node:stream/consumers';
import { parseDirectories } from './parsing.ts';

/** The least that a command could do: it parses its files and reads its lists, with Node's client and our YAML library. */

export interface Errand {
  url: string;
  ca: string;
  token: string;
  /** They are read all at once, and each list to its last page. */
  paths: string[];
  directories: string[];
}

const { url, ca, token, paths, directories } = JSON.parse(process.argv[2] ?? '') as Errand;
const options = { ca, headers: { authorization: `Bearer ${token}` } };
const kept = parseDirectories(directories);

async function read(address: URL): Promise<void> {
  const body = await new Promise<string>((resolve, reject) => {
    https.get(address, options, (response) => resolve(text(response))).on('error', reject);
  });
  const reply = JSON.parse(body) as { code?: number; metadata?: { continue?: string } };
  if (reply.code !== undefined && reply.code !== 404) throw new Error(body);
  kept.push(reply);
  if (!reply.metadata?.continue) return;
  address.searchParams.set('continue', reply.metadata.continue);
  await read(address);
}

for (const one of paths) void read(new URL(one, url));
