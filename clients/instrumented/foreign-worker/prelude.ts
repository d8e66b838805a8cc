// Runs first in each document and each Worker of a throttled player whose game is on another netcode.
import { WORKER_NOTICE, type WorkerNotice, withPrelude } from './script.ts';
import { WorkerThrottle } from './throttle.ts';

type Call = (...args: unknown[]) => unknown;
type Owner = Record<string, Call>;

// Each is a global, or a method of a global object or class.
/** Where the game learns the time, or lets a result out. Neither may come before the sleep. */
const OUTLETS = [
  ...['performance.now', 'Date.now', 'postMessage', 'close', 'MessagePort.postMessage', 'Worker.postMessage'],
  ...['BroadcastChannel.postMessage', 'WebSocket.send', 'RTCDataChannel.send', 'WritableStreamDefaultWriter.write'],
];
/** Where a task starts: in their callbacks, and after their promises. */
const SCHEDULERS = ['setTimeout', 'setInterval', 'requestAnimationFrame', 'scheduler.postTask'];
const PROMISES = [
  ...['fetch', 'createImageBitmap', 'scheduler.yield', 'ReadableStreamDefaultReader.read'],
  ...['arrayBuffer', 'bytes', 'text'].flatMap((method) => [`Response.${method}`, `Blob.${method}`]),
  ...['Response.json', 'Response.blob'],
  ...['compile', 'instantiate'].flatMap((method) => [`WebAssembly.${method}`, `WebAssembly.${method}Streaming`]),
];
const BLOCKERS = ['Atomics.wait', 'XMLHttpRequest.send'];

const IS_SLOWED = Symbol.for('zerolag slowed');
const debug = console.debug.bind(console);
const tell = (notice: WorkerNotice): void => debug(WORKER_NOTICE + JSON.stringify(notice));

/** What this browser lacks is passed over. */
function wrap(paths: readonly string[], around: (call: Call, args: unknown[]) => unknown): void {
  for (const path of paths) {
    const [name, holder] = path.split('.').reverse();
    const global = holder ? Reflect.get(globalThis, holder) : globalThis;
    const owner = [global?.prototype, global].find((one) => one && name in one) as Owner | undefined;
    if (!owner) continue;
    owner[name] = new Proxy(owner[name], {
      apply: (original, self, args) => around((...given) => Reflect.apply(original, self, given), args),
    });
  }
}

function slowThisWorker(slowdown: number): void {
  const throttle = new WorkerThrottle(slowdown, (stretches) => tell({ stretches }));
  const { pay } = throttle;
  const paying = <Work extends Call>(work: Work): Work =>
    new Proxy(work, {
      apply(...call) {
        pay();
        return Reflect.apply(...call);
      },
    });
  wrap(OUTLETS, (call, args) => paying(call)(...args));
  wrap(SCHEDULERS, (call, [task, ...rest]) => call(typeof task === 'function' ? paying(task as Call) : task, ...rest));
  wrap(PROMISES, (call, args) => (call(...args) as Promise<unknown>).finally(pay));
  wrap(BLOCKERS, (call, args) => {
    pay();
    return throttle.resting(() => call(...args)).result;
  });
  addEventListener('message', pay);
  // Whoever listens to a port, a socket or a channel reads this first.
  const data = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data') as PropertyDescriptor;
  Object.defineProperty(MessageEvent.prototype, 'data', { ...data, get: paying(data.get as Call) });
  tell({ stretches: [] });
  pay();
}

/** A script that no server sends gets its prelude here. If the page may not read it, it runs as it is. */
function preluded(url: string, prelude: string): string {
  const request = new XMLHttpRequest();
  try {
    request.open('GET', url, false);
    request.send();
  } catch {
    return url;
  }
  const script = withPrelude(prelude, request.responseText);
  // A Worker from `data:` has an origin of its own, which one from a blob would not.
  if (url.startsWith('data:')) return `data:text/javascript;charset=utf-8,${encodeURIComponent(script)}`;
  return URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
}

/** `prelude` is a script that makes this same call. */
export function slowWorkers(slowdown: number, prelude: string): void {
  // A browser asks for each import of a Worker's module as it does for the Worker, so each comes with a prelude.
  if (IS_SLOWED in globalThis) return;
  Reflect.set(globalThis, IS_SLOWED, true);
  globalThis.Worker = new Proxy(Worker, {
    construct(target, [given, ...rest], newTarget) {
      const url = /^(blob|data):/.test(String(given)) ? preluded(String(given), prelude) : given;
      return Reflect.construct(target, [url, ...rest], newTarget);
    },
  });
  if ('importScripts' in globalThis) return void slowThisWorker(slowdown);
  if (typeof SharedWorker === 'undefined') return;
  globalThis.SharedWorker = new Proxy(SharedWorker, {
    construct(target, args, newTarget) {
      tell({ sharedWorker: String(args[0]) });
      return Reflect.construct(target, args, newTarget);
    },
  });
}
