// Serves the page, passes offers between two players, and echoes on a WebRTC connection of its own with each.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { PeerConnection } from 'node-datachannel';
import { WebSocketServer } from 'ws';

const page = `<link rel="icon" href="data:,"><script>${readFileSync(new URL('page.js', import.meta.url))}</script>`;
const server = createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(page));
// What is collected is closed.
const kept = [];

function answer(offer, reply) {
  const connection = new PeerConnection('server', { iceServers: [], bindAddress: '127.0.0.1' });
  connection.onDataChannel((channel) => {
    kept.push(channel);
    channel.onMessage((message) => channel.isOpen() && channel.sendMessage(message));
  });
  connection.onGatheringStateChange((state) => state === 'complete' && reply(connection.localDescription()));
  connection.setRemoteDescription(offer.sdp, offer.type);
  kept.push(connection);
}

const forPeers = [];
const sockets = new WebSocketServer({ server }).on('connection', (socket) => {
  for (const text of forPeers) socket.send(text);
  socket.on('message', (text) => {
    const { to, description } = JSON.parse(text);
    if (to === 'server') return answer(description, (own) => socket.send(JSON.stringify({ to, description: own })));
    forPeers.push(String(text));
    for (const other of sockets.clients) if (other !== socket) other.send(String(text));
  });
});
server.listen(process.env.PORT, '127.0.0.1');
