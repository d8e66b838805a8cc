import type { CDPSession, Page } from 'playwright-core';

/** In µs. A light game's waves are over in less than the default of 1 ms. */
const SAMPLING_INTERVAL = 200;

export interface WorkerProfiler {
  start(): Promise<void>;
  /** Gives the text of a `.cpuprofile`. */
  stop(): Promise<string>;
}

/** V8's sampling profiler on the page's Worker. Playwright has no session for a Worker, so this one is nested in the page's. */
export async function profileWorker(page: Page): Promise<WorkerProfiler> {
  const session = await page.context().newCDPSession(page);
  const attached = new Promise<string>((resolve) =>
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      if (targetInfo.type === 'worker') resolve(sessionId);
    }),
  );
  await session.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: false, flatten: false });
  const call = nestedCalls(session, await attached);
  await call('Profiler.enable');
  await call('Profiler.setSamplingInterval', { interval: SAMPLING_INTERVAL });
  return {
    start: async () => void (await call('Profiler.start')),
    stop: async () => JSON.stringify((await call('Profiler.stop')).profile),
  };
}

type Call = (method: string, params?: object) => Promise<Record<string, unknown>>;

function nestedCalls(session: CDPSession, sessionId: string): Call {
  let lastId = 0;
  return (method, params) =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      const onMessage = ({ message }: { message: string }): void => {
        const reply = JSON.parse(message);
        if (reply.id !== id) return;
        session.off('Target.receivedMessageFromTarget', onMessage);
        if (reply.error) reject(new Error(`${method}: ${reply.error.message}`));
        else resolve(reply.result);
      };
      session.on('Target.receivedMessageFromTarget', onMessage);
      const message = JSON.stringify({ id, method, params });
      session.send('Target.sendMessageToTarget', { sessionId, message }).catch(reject);
    });
}
