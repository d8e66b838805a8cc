// Serves the page, and passes each of two players' messages on to the other.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { buildSync } from 'esbuild';
import { WebSocketServer } from 'ws';

const [client] = buildSync({ entryPoints: ['client.ts'], bundle: true, format: 'esm', write: false }).outputFiles;
const files = new Map([
  ['/', { type: 'text/html', body: readFileSync('index.html') }],
  ['/client.js', { type: 'text/javascript', body: client.contents }],
]);

const server = createServer((request, response) => {
  const file = files.get(request.url);
  response.writeHead(file ? 200 : 404, { 'Content-Type': file?.type ?? 'text/plain' }).end(file?.body);
});

let waiting;
new WebSocketServer({ server }).on('connection', (guest) => {
  const host = waiting;
  waiting = host ? undefined : guest;
  if (!host) return;
  host.on('message', (message) => guest.send(message)).send('host');
  guest.on('message', (message) => host.send(message)).send('guest');
});

server.listen(process.env.PORT ?? 8080, '127.0.0.1');
