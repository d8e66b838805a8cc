import type { FromSimulator, ToSimulator } from '../../engine/internal.ts';

/** What goes to the Worker in one task travels as one message: each wakes a thread, and may begin a wave. */
export function batchedPerTask(post: (inputs: ToSimulator[]) => void): (input: ToSimulator) => void {
  let batch: ToSimulator[] = [];
  const flush = (): void => {
    const inputs = batch;
    batch = [];
    post(inputs);
  };
  return (input) => {
    if (batch.push(input) === 1) queueMicrotask(flush);
  };
}

/** A wave's state moves to the page's thread without another copy, and its memory moves back. */
export function transferablesOf(messages: readonly (FromSimulator | ToSimulator)[]): Transferable[] {
  return messages.flatMap((message) => ('words' in message ? [message.words.buffer] : []));
}
