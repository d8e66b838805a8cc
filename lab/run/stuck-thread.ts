import { Session } from 'node:inspector/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { STACK_EXPRESSION } from '../plan/games/index.ts';

/** In ms. */
const PATIENCE = 5000;

/**
 * The stack of a worker thread that is stuck in a loop, or nothing if it cannot be had. Such a thread takes no message,
 * but the inspector interrupts it, and what it then evaluates runs on top of the stuck code.
 */
export async function stackOfThread(threadId: number): Promise<string> {
  const question = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression: STACK_EXPRESSION } });
  const session = new Session();
  const answer = new Promise<string>((resolve) => {
    session.on('NodeWorker.attachedToWorker', ({ params: { sessionId, workerInfo } }) => {
      // Only the title, such as `[worker 3]`, has the thread's id.
      if (Number(/\d+/.exec(workerInfo.title)) !== threadId) return;
      session.post('NodeWorker.sendMessageToWorker', { sessionId, message: question }).catch(() => resolve(''));
    });
    session.on('NodeWorker.receivedMessageFromWorker', ({ params }) =>
      resolve(JSON.parse(params.message).result?.result?.value ?? ''),
    );
  });
  const answered = new AbortController();
  try {
    session.connect();
    await session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
    return await Promise.race([answer, sleep(PATIENCE, '', { signal: answered.signal })]);
  } catch {
    // A lab that itself runs in a worker thread cannot inspect the others.
    return '';
  } finally {
    answered.abort();
    session.disconnect();
  }
}
