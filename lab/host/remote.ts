// Calls to another process, typed by the interface that it serves. Arguments and results are plain data, as
// `structuredClone` copies it. A result may also be a plain object with methods: these stay behind, and are called
// from afar until its `close`.
import { createBirpc } from 'birpc';

/** Carries messages to another process and back. */
export interface Channel {
  post(message: unknown): void;
  on(listener: (message: unknown) => void): void;
}

type Method = (...args: unknown[]) => Promise<unknown>;
type Reply = { value: unknown } | { handle: number; methods: string[]; fields: object };

/** Answers calls to the methods of `api`, which all return promises. */
export function serve(api: object, channel: Channel): void {
  const objects = new Map<number, Record<string, Method>>();
  let handles = 0;

  function replyWith(value: unknown): Reply {
    const entries = value?.constructor === Object ? Object.entries(value) : [];
    const methods = entries.filter(([, member]) => typeof member === 'function').map(([name]) => name);
    if (methods.length === 0) return { value };
    objects.set(++handles, value as Record<string, Method>);
    return {
      handle: handles,
      methods,
      fields: Object.fromEntries(entries.filter(([name]) => !methods.includes(name))),
    };
  }

  async function call(handle: number, method: string, args: unknown[]): Promise<Reply> {
    const object = objects.get(handle);
    if (!object) throw new Error('it is closed');
    if (method === 'close') objects.delete(handle);
    try {
      return replyWith(await object[method](...args));
    } catch (error) {
      // Its cause may be more than can be copied.
      throw new Error((error as Error).message);
    }
  }

  createBirpc({ api: () => replyWith(api), call }, channel);
}

/** What the other end serves. Once `gone` has given the cause, every call rejects with it. Callers set the deadlines. */
export function connect<Api>(channel: Channel, gone: Promise<Error>): Promise<Api> {
  const rpc = createBirpc<Record<'api' | 'call', (...args: unknown[]) => Reply>>({}, { ...channel, timeout: -1 });
  gone.then(rpc.$close);

  async function ask(name: 'api' | 'call', ...args: unknown[]): Promise<unknown> {
    if (rpc.$closed) throw await gone;
    const reply = await rpc[name](...args);
    if ('value' in reply) return reply.value;
    const stubs = reply.methods.map((method) => [
      method,
      (...own: unknown[]) => ask('call', reply.handle, method, own),
    ]);
    return { ...reply.fields, ...Object.fromEntries(stubs) };
  }

  return ask('api') as Promise<Api>;
}
