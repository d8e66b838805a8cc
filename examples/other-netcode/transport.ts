import type { TransportAdapter } from 'rollback-netcode';

/** Reaches the one other player through the server's WebSocket. */
export class SocketTransport implements TransportAdapter {
  onMessage: TransportAdapter['onMessage'] = null;
  onConnect: TransportAdapter['onConnect'] = null;
  onDisconnect: TransportAdapter['onDisconnect'] = null;
  readonly connectedPeers: ReadonlySet<string>;

  private constructor(
    private readonly socket: WebSocket,
    readonly localPeerId: string,
  ) {
    const peer = localPeerId === 'host' ? 'guest' : 'host';
    this.connectedPeers = new Set([peer]);
    socket.onmessage = ({ data }) => this.onMessage?.(peer, new Uint8Array(data));
    socket.onclose = () => this.onDisconnect?.(peer);
  }

  /** Waits for the other player. The server's first message says who is the host. */
  static open(): Promise<SocketTransport> {
    const socket = new WebSocket(`ws://${location.host}/`);
    socket.binaryType = 'arraybuffer';
    return new Promise((resolve, reject) => {
      socket.onmessage = ({ data }) => resolve(new SocketTransport(socket, data));
      socket.onerror = () => reject(new Error('The server cannot be reached'));
    });
  }

  async connect(): Promise<void> {}

  send(_peer: string, message: Uint8Array): void {
    this.broadcast(message);
  }

  broadcast(message: Uint8Array): void {
    this.socket.send(message as Uint8Array<ArrayBuffer>);
  }

  disconnect(): void {
    this.socket.close();
  }

  disconnectAll(): void {
    this.socket.close();
  }
}
