// Serves the page, and PeerJS's own server, through which the peers find each other. No move passes through here.
import { resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { PeerServer } from 'peer';

const { players } = JSON.parse(process.env.ZEROLAG_MATCH ?? '{ "players": 3 }');
const { outputFiles } = buildSync({
  entryPoints: ['client.ts'],
  define: { PLAYERS: String(players) },
  bundle: true,
  write: false,
});

PeerServer({ host: '127.0.0.1', port: Number(process.env.PORT ?? 8080), path: '/peers', allow_discovery: true })
  .get('/', (_, response) => response.sendFile(resolve('index.html')))
  .get('/client.js', (_, response) => response.type('js').send(outputFiles[0].text));
