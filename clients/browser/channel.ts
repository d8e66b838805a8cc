import type { Connection, ConnectionListener } from '../core/transport.ts';

/** What a WebSocket and a data channel have in common. */
interface Channel extends EventTarget {
  binaryType: BinaryType;
  send(bytes: Uint8Array<ArrayBuffer>): void;
}

/** Waits for a channel to open. `release` frees it and all that it stands on; `lose` reports a loss below it. */
export function adoptChannel(
  channel: Channel,
  release: () => void,
  listener: ConnectionListener,
  signal: AbortSignal,
): { opened: Promise<Connection>; lose(cause: unknown): void } {
  let state: 'opening' | 'open' | 'closed' = 'opening';
  let refuse: (cause: unknown) => void;
  const close = (): void => {
    state = 'closed';
    release();
  };
  const lose = (cause: unknown): void => {
    const wasOpen = state === 'open';
    close();
    if (wasOpen) listener.onLost();
    else refuse(cause);
  };
  const abort = (): void => lose(signal.reason);
  const send = (bytes: Uint8Array<ArrayBuffer>): void => {
    try {
      if (state === 'open') channel.send(bytes);
    } catch (error) {
      // A data channel throws while it closes and when its buffer is full.
      lose(error);
    }
  };
  const opened = new Promise<Connection>((resolve, reject) => {
    refuse = reject;
    channel.addEventListener('open', () => {
      signal.removeEventListener('abort', abort);
      state = 'open';
      resolve({ send, close });
    });
  });
  channel.binaryType = 'arraybuffer';
  channel.addEventListener('message', (event) => {
    if (state === 'open') listener.onPacket(new Uint8Array((event as MessageEvent).data));
  });
  channel.addEventListener('close', () => lose(new Error('the relay could not be reached')));
  signal.addEventListener('abort', abort);
  if (signal.aborted) abort();
  return { opened, lose };
}
