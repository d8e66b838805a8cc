import { Worker } from 'node:worker_threads';
import type { ClientEvent } from '../../../clients/internal.ts';
import { deferred, FirstFailure } from '../../host/waiting.ts';
import { packagePath } from '../../package-root.ts';
import { createPulse, watchPulse } from '../../run/pulse.ts';
import type { Player } from '../../runners/live/parts.ts';
import type { BotNotice, BotTask } from './bot-thread.ts';

/** In ms. */
const PATIENCE = 5000;

/**
 * A bot in Node, on a thread of its own so that one that hangs stops nothing else. It simulates the match too, so that
 * a person's hashes are checked.
 */
export async function botPlayer(
  task: Omit<BotTask, 'pulse'>,
  emit: (event: ClientEvent) => void,
): Promise<Player<void>> {
  const [connected, finished, failure, pulse] = [deferred(), deferred(), new FirstFailure(), createPulse()];
  const thread = new Worker(packagePath('dist/lab/tools/play/bot-thread.js'), { workerData: { ...task, pulse } });
  const stopWatching = watchPulse(pulse, PATIENCE, (reason) => failure.report(new Error(reason)));
  thread.on('error', failure.report).on('message', (notice: BotNotice) => {
    if (notice.kind === 'issued') emit(notice.event);
    else (notice.kind === 'connected' ? connected : finished).resolve();
  });
  // It greets the relay by itself, and its events are all that it reports.
  const done = async (): Promise<void> => {};
  return {
    ...{ join: done, report: done },
    connect: () => failure.unless(connected.promise),
    start: async (origin) => thread.postMessage(origin),
    failure: () => failure.happened,
    finished: () => failure.unless(finished.promise),
    async close() {
      stopWatching();
      await thread.terminate();
    },
  };
}
