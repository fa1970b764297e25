import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isRecord } from '../../../../crds/base/object.ts';
import { ResponseTooLarge } from '../../../../operator/net/http-client.ts';
import { ListSplitter, OVERSIZED, PARSE_BYTES } from './list-splitter.ts';
import type { RawList } from './list-splitter.ts';
import type { Reservation } from './memory-budget.ts';

const MAX_REPLY_BYTES = 64 * 2 ** 20;

/** The message completes "The reply is …". */
export class NotAList extends Error {}

export interface List {
  /** These are the reply's other fields, such as `total`. */
  fields: Record<string, unknown>;
  count: number;
  /** Each batch is parsed when it is asked for, and may throw NotAList. An item may be OVERSIZED. */
  batches: Iterable<unknown[]>;
}

/** Reads a reply without parsing it. Its bytes are charged to the reservation until the caller releases that. */
export async function readList(response: IncomingMessage, reservation: Reservation): Promise<RawList> {
  const declaredBytes = Number(response.headers['content-length'] ?? 0);
  const chunks: Buffer[] = [];
  let splitter: ListSplitter | undefined;
  let size = 0;
  const take = (chunk?: Buffer): void => {
    try {
      size += chunk?.length ?? 0;
      if (Math.max(size, declaredBytes) > MAX_REPLY_BYTES) throw new ResponseTooLarge(MAX_REPLY_BYTES);
      reservation.resize(Math.max(size, declaredBytes));
      if (chunk) chunks.push(chunk);
      if (size <= PARSE_BYTES) return;
      splitter ??= new ListSplitter();
      for (const held of chunks.splice(0)) splitter.write(held);
    } catch (error) {
      response.off('data', take).destroy(error as Error);
      refusal = error as Error;
    }
  };
  let refusal: Error | undefined;
  response.on('data', take);
  take();
  await finished(response).catch((error: unknown) => (refusal ??= error as Error));
  if (!refusal) return splitter?.end() ?? { envelope: Buffer.concat(chunks), runs: [], itemsInRuns: 0 };
  reservation.resize(0);
  throw refusal;
}

function parseJson(bytes: Buffer): unknown {
  const text = legacyHookDecode(bytes);
  try {
    return JSON.parse(text);
  } catch {
    throw new NotAList(/^\s*</.test(text) ? 'HTML, not JSON' : 'JSON that is cut short or malformed');
  }
}

/**
 * This generator must not move into its caller. V8 gives each new generator function a hidden class in the old
 * generation, which would keep the closure's parsed page alive until a full collection.
 */
function* batches(items: unknown[], runs: RawList['runs']): Generator<unknown[]> {
  yield items;
  for (let run = runs.shift(); run; run = runs.shift()) yield run === OVERSIZED ? [run] : (parseJson(run) as unknown[]);
}

/** Returns undefined for JSON of another shape. */
export function parseList({ envelope, runs, itemsInRuns }: RawList): List | undefined {
  const fields = parseJson(envelope);
  // Go writes an empty list as null.
  const items: unknown = isRecord(fields) && (fields.items ?? []);
  if (!isRecord(fields) || !Array.isArray(items)) return undefined;
  return { fields, count: items.length + itemsInRuns, batches: batches(items, runs) };
}
