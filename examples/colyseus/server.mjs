// One room, whose state Colyseus sends to each page as patches.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { Room, Server } from '@colyseus/core';
import { schema } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { build } from 'esbuild';

const { patchMs = 50 } = JSON.parse(process.env.ZEROLAG_MATCH ?? '{}').options ?? {};
const STEPS = new Map(Object.entries({ Left: [-10, 0], Right: [10, 0], Up: [0, -10], Down: [0, 10] }));

const Dot = schema({ x: 'int16', y: 'int16', moves: 'uint32' });
const Field = schema({ dots: { map: Dot } });

class Dots extends Room {
  state = new Field();
  patchRate = patchMs;

  onCreate() {
    this.onMessage('move', ({ sessionId }, direction) => {
      const dot = this.state.dots.get(sessionId);
      const [x, y] = STEPS.get(direction) ?? [0, 0];
      dot.assign({ x: dot.x + x, y: dot.y + y, moves: dot.moves + 1 });
    });
  }

  onJoin({ sessionId }) {
    this.state.dots.set(sessionId, new Dot().assign({ x: 160, y: 90, moves: 0 }));
  }

  onLeave({ sessionId }) {
    this.state.dots.delete(sessionId);
  }
}

const { outputFiles } = await build({ entryPoints: ['client.ts'], bundle: true, write: false });
const server = createServer(async ({ url }, response) => {
  if (url === '/client.js') response.setHeader('Content-Type', 'text/javascript').end(outputFiles[0].contents);
  else response.setHeader('Content-Type', 'text/html').end(await readFile('index.html'));
});

const game = new Server({ transport: new WebSocketTransport({ server }), greet: false });
game.define('dots', Dots);
await game.listen(Number(process.env.PORT ?? 8080), '127.0.0.1');
