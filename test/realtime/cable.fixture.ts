import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

const host = '127.0.0.1';

/** All three ways to a relay, on ports of their own. While the cable is cut, datagrams are lost and streams wait. */
export async function layCable(relay) {
  const streams = new Set();
  const sockets = [];
  const held = [];
  let isCut = false;

  const server = createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
    const far = connect({ ...relay.websocket, allowHalfOpen: true, noDelay: true });
    const pass = (act) => (isCut ? held.push(act) : act());
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      streams.add(from);
      from.on('data', (data) => pass(() => to.write(data)));
      from.on('end', () => pass(() => to.end()));
      from.on('error', () => pass(() => to.destroy()));
    }
  });

  async function forward(name) {
    const near = createSocket('udp4');
    const fars = new Map();
    sockets.push(near);
    near.on('message', (up, { address, port }) => {
      if (!fars.has(port)) {
        fars.set(
          port,
          createSocket('udp4').on('message', (down) => isCut || near.send(down, port, address)),
        );
        sockets.push(fars.get(port));
      }
      if (!isCut) fars.get(port).send(up, relay[name].port, host);
    });
    await once(near.bind(0, host), 'listening');
    return { host, port: near.address().port };
  }

  await once(server.listen(0, host), 'listening');
  const websocket = { host, port: server.address().port };
  const breakStreams = () => {
    for (const stream of streams) stream.destroy();
  };
  return {
    addresses: { websocket, udp: await forward('udp'), webrtc: await forward('webrtc') },
    cut() {
      isCut = true;
    },
    mend() {
      isCut = false;
      for (const act of held.splice(0)) act();
    },
    /** Another process answers from now on, and knows nothing of the first one's connections. */
    leadTo(other) {
      relay = other;
      breakStreams();
    },
    close() {
      breakStreams();
      server.close();
      for (const socket of sockets.splice(0)) socket.close();
    },
  };
}
