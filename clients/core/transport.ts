/** An open transport to the relay. A packet arrives whole or not at all. */
export interface Connection {
  /** Never throws, and does nothing once the connection is lost. */
  send(bytes: Uint8Array<ArrayBuffer>): void;
  close(): void;
}

export interface ConnectionListener {
  onPacket(bytes: Uint8Array): void;
  /** Called once, for a connection that was open and that was not closed from this side. */
  onLost(): void;
}

/** Opens a connection. It rejects if the relay cannot be reached, or once `signal` aborts. */
export type Transport = (listener: ConnectionListener, signal: AbortSignal) => Promise<Connection>;

/** The relay answered, and trying again will not help. */
export class RefusedError extends Error {
  override name = 'RefusedError';
}

export interface Caller extends ConnectionListener {
  onOpen(connection: Connection): void;
  onFailed(error: Error): void;
}

/** One way to the relay. It is a `Transport` without promises, which do not run in virtual time. */
export interface Route {
  readonly name: 'webrtc' | 'websocket' | 'udp' | 'custom';
  dial(caller: Caller, signal: AbortSignal): void;
}

/** The route that is preferred, and one to fall back on. */
export type Routes = readonly [Route, Route?];

export function routeOf(name: Route['name'], transport: Transport): Route {
  const open: Transport = async (listener, signal) => transport(listener, signal);
  return { name, dial: (caller, signal) => void open(caller, signal).then(caller.onOpen, caller.onFailed) };
}

/** What a `transport` setting stands for. */
export function routesFor<Name extends string>(
  transport: Name | 'auto',
  route: (name: Name | 'webrtc' | 'websocket') => Route,
): Routes {
  return transport === 'auto' ? [route('webrtc'), route('websocket')] : [route(transport)];
}
