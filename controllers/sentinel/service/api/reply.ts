import type { IncomingMessage } from 'node:http';
import type { SentinelReason } from '../../../../crds/sentinel/reasons.ts';
import type { FieldNames } from '../field-names.ts';
import { SentinelError } from '../sentinel-error.ts';
import { NotAList, parseList } from './list-reply.ts';
import type { List } from './list-reply.ts';
import type { RawList } from './list-splitter.ts';

export interface Page extends Pick<List, 'count' | 'batches'> {
  /** The total counts the resources on all pages. */
  total: number;
}

/** The client asks for the page again after this error, because it may be temporary. */
export class RetryableError extends SentinelError {
  /** The server asked for this wait in its Retry-After header. */
  readonly retryAfterMs: number;

  constructor(reason: SentinelReason, message: string, retryAfterMs = 0) {
    super(reason, message);
    this.retryAfterMs = retryAfterMs;
  }
}

export function retryAfterMs(header: string | undefined): number {
  if (header === undefined) return 0;
  return (/^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0;
}

/** Explains a status other than 200. `subject` names the page and the API in the message. */
export function statusError(
  { statusCode = 0, headers }: IncomingMessage,
  subject: string,
  fields: FieldNames,
): SentinelError {
  const answered = `${subject} was answered with ${statusCode}`;
  if (statusCode === 408 || statusCode === 429 || statusCode >= 500) {
    const message = `${answered}. It is tried again; if this lasts, read the API's logs.`;
    return new RetryableError('APIError', message, retryAfterMs(headers['retry-after']));
  }
  if (statusCode === 401) {
    return new SentinelError(
      'APIUnauthorized',
      `${answered}: the token is missing, expired or wrong. Check ${fields.token}.`,
    );
  }
  if (statusCode === 403) {
    return new SentinelError(
      'APIUnauthorized',
      `${answered}: the token may not list this type. Check ${fields.token}.`,
    );
  }
  let advice = `. Check ${fields.endpoint}.`;
  if (statusCode === 400) advice = `: the API refused the query. Check ${fields.selection}.`;
  if (statusCode === 404)
    advice = `: there is no such type or path. Check ${fields.resourceType} and ${fields.endpoint}.`;
  if (statusCode >= 300 && statusCode < 400) {
    advice = `, a redirect that leaves the host or does not end. Set ${fields.endpoint} to the final address.`;
  }
  return new SentinelError('APIError', answered + advice);
}

function explained(error: unknown, subject: string, fields: FieldNames): unknown {
  if (!(error instanceof NotAList)) return error;
  const advice = `Check ${fields.endpoint} and any proxy before the API.`;
  return new SentinelError('APIReplyInvalid', `${subject} is ${error.message}. ${advice}`);
}

function* explaining(batches: Page['batches'], subject: string, fields: FieldNames): Generator<unknown[]> {
  try {
    yield* batches;
  } catch (error) {
    throw explained(error, subject, fields);
  }
}

/** Throws a SentinelError, as do the page's batches, when the reply is not a HyperFleet list. */
export function parsePage(reply: RawList, subject: string, fields: FieldNames): Page {
  try {
    const list = parseList(reply);
    const total = list?.fields.total;
    if (!list || typeof total !== 'number') throw new NotAList('JSON that is not a list with "items" and "total"');
    return { total, count: list.count, batches: explaining(list.batches, subject, fields) };
  } catch (error) {
    throw explained(error, subject, fields);
  }
}
