import { type ServerWritableStream, status } from '@grpc/grpc-js';
import type { HostedMatch } from '../matches/hosted-match.ts';
import { eventToMessage } from './event-messages.ts';
import type { Event } from './generated/zerolag/relay/v1/Event.ts';
import type { MatchNews } from './generated/zerolag/relay/v1/MatchNews.ts';

const BATCH_TIME = 50;
const BATCH_EVENTS = 2000;
/** The events that may wait for one watcher. */
const MAX_BACKLOG = 200_000;

/** Streams a match's events in batches, and last its outcome. */
export function streamNews(match: HostedMatch, call: ServerWritableStream<unknown, MatchNews>): void {
  let batch: Event[] = [];
  let backlog = 0;
  let timer: NodeJS.Timeout | undefined;
  const flush = (): void => {
    const events = batch;
    batch = [];
    clearTimeout(timer);
    timer = undefined;
    call.write({ events }, () => {
      backlog -= events.length;
    });
  };
  const unwatch = match.watch({
    onEvent(event) {
      batch.push(eventToMessage(event));
      if (++backlog > MAX_BACKLOG) {
        stop();
        call.emit('error', { code: status.RESOURCE_EXHAUSTED, details: 'the watcher fell too far behind' });
      } else if (batch.length >= BATCH_EVENTS) flush();
      else timer ??= setTimeout(flush, BATCH_TIME);
    },
    onEnd({ reason, error, traffic }) {
      stop();
      call.write({ events: batch, outcome: { reason, error: error ?? undefined, traffic: [...traffic] } });
      call.end();
    },
  });
  const stop = (): void => {
    unwatch();
    clearTimeout(timer);
  };
  call.on('cancelled', stop);
  flush();
}
