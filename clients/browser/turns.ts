/** A long wave looks for new commands this often, in ms. */
export const TURN_LENGTH = 1;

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
