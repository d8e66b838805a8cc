import type { CommandDeclarations, FromSimulator, Game, GameOptions, ToSimulator } from '../../engine/internal.ts';
import type { Waves } from '../core/match.ts';
import { Pump } from '../core/pump.ts';

// Both ends of the way between a page and its Worker. A message is a batch. Either end may begin to listen later than
// the other, and what is sent until then is lost: so each sends an empty batch first, and the Worker answers one.

/** For the Worker's first word, in ms. */
const ANSWER_LIMIT = 30_000;

/** Runs the game's waves in this Worker. Call it in the Worker's script, and give the Worker to `connect`. */
export function hostSimulator<State, Commands extends CommandDeclarations, Options extends GameOptions>(
  game: Game<State, Commands, Options>,
): void {
  // The page holds its inputs until the Worker speaks. It would not hear of a rejection, as it does of an error.
  Promise.resolve(game.init?.()).then(
    () => serve(game as unknown as Game),
    (error) => reportError(error),
  );
}

function serve(game: Game): void {
  const pump = new Pump(game, { now: () => performance.now(), ownsThread: true });
  const post = (outputs: FromSimulator[]): void => self.postMessage(outputs, { transfer: transferablesOf(outputs) });
  const takeTurn = inTurns(() => {
    const hasWork = pump.turn();
    if (pump.outputs.length > 0) post(pump.outputs.splice(0));
    return hasWork;
  });
  self.addEventListener('message', ({ data }: MessageEvent<ToSimulator[]>) => {
    if (data.length === 0) post([]);
    for (const input of data) pump.receive(input);
    takeTurn();
  });
  post([]);
}

/** What goes to the Worker in one task travels as one message: each wakes a thread, and may begin a wave. */
export function wavesIn(worker: Worker): Waves {
  // At once: its script may fail to load while the page awaits the game's `init`.
  const error = errorOf(worker);
  return ({ onOutputs, onFailed }) => {
    const batch: ToSimulator[] = [];
    let isListening = false;
    const flush = (): void => {
      if (!isListening || batch.length === 0) return;
      const inputs = batch.splice(0);
      worker.postMessage(inputs, transferablesOf(inputs));
    };
    const onFirstWord = (): void => {
      isListening = true;
      flush();
    };
    const stopWaiting = firstWordOf(worker, ANSWER_LIMIT, onFirstWord, onFailed, error);
    worker.addEventListener('message', ({ data }: MessageEvent<FromSimulator[]>) => onOutputs(data));
    worker.postMessage([]);
    return {
      post(input) {
        if (batch.push(input) === 1) queueMicrotask(flush);
      },
      close() {
        stopWaiting();
        worker.terminate();
      },
    };
  };
}

function errorOf(worker: Worker): Promise<ErrorEvent> {
  return new Promise((resolve) => worker.addEventListener('error', resolve, { once: true }));
}

/** Waits `limit` ms for a Worker to speak, and reports its first error, then or later. Returns the way to stop waiting. */
export function firstWordOf(
  worker: Worker,
  limit: number,
  onWord: () => void,
  onFailed: (error: Error) => void,
  error = errorOf(worker),
): () => void {
  // A Worker that failed before it was handed over fires no second error.
  const silence = `has been silent for ${limit / 1000} s: its script must finish loading, and call hostSimulator`;
  const fail = (how: string): void => onFailed(new Error(`the simulator's Worker ${how}`));
  const timer = setTimeout(() => fail(silence), limit);
  const stopWaiting = (): void => clearTimeout(timer);
  worker.addEventListener('message', stopWaiting, { once: true });
  worker.addEventListener('message', onWord, { once: true });
  error.then(({ message }) => {
    stopWaiting();
    fail(`failed: ${message ?? 'its script did not load'}`);
  });
  return stopWaiting;
}

/** A wave's state moves to the page's thread without another copy, and its memory moves back. */
export function transferablesOf(messages: readonly (FromSimulator | ToSimulator)[]): Transferable[] {
  return messages.flatMap((message) => ('words' in message ? [message.words.buffer] : []));
}

/**
 * Runs work in turns, and lets the thread's messages in between two turns. `turn` returns whether work is left; the
 * function returned takes a turn unless one is on its way. A timer would not do: a repeated one is held back by 4 ms.
 */
export function inTurns(turn: () => boolean): () => void {
  const { port1, port2 } = new MessageChannel();
  let isOnItsWay = false;
  const take = (): void => {
    isOnItsWay = turn();
    if (isOnItsWay) port2.postMessage(null);
  };
  port1.onmessage = take;
  return () => {
    if (!isOnItsWay) take();
  };
}
