import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { withPrelude } from '../../../../../clients/internal.ts';

/** A request's headers for a script that is whole and not compressed. */
export const PLAIN_SCRIPT = { 'accept-encoding': 'identity', 'if-none-match': '"none"' };

export const asksForWorker = ({ headers }: IncomingMessage): boolean => headers['sec-fetch-dest'] === 'worker';

export const isPlainScript = ({ statusCode, headers }: IncomingMessage): boolean =>
  statusCode === 200 && (headers['content-encoding'] ?? 'identity') === 'identity';

/** Passes on a Worker's script with the throttle before it. The page must not get that from its cache for an import. */
export async function sendWithPrelude(
  prelude: string,
  answer: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const script = withPrelude(prelude, await text(answer));
  const { 'transfer-encoding': _, ...headers } = answer.headers;
  response.writeHead(200, { ...headers, 'content-length': Buffer.byteLength(script), 'cache-control': 'no-store' });
  response.end(script);
}
