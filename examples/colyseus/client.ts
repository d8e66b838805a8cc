// The page sends keys, and draws the state that the server sends back. Only the lines with `probe` are for the lab.
import { Client } from 'colyseus.js';
import { probe } from 'zerolag-lab/probe';

interface Field {
  readonly dots: ReadonlyMap<string, { readonly x: number; readonly y: number; readonly moves: number }>;
}

const [status, canvas] = ['output', 'canvas'].map((name) => document.querySelector(name) as HTMLElement);
const pen = (canvas as HTMLCanvasElement).getContext('2d') as CanvasRenderingContext2D;
const movesShown = new Map<string, number>();

function draw({ dots }: Field): void {
  pen.reset();
  dots.forEach(({ x, y, moves }, player) => {
    pen.fillRect(x - 5, y - 5, 10, 10);
    // One patch may hold several moves.
    for (let move = movesShown.get(player) ?? 0; move < moves; move++) probe.shown(`${player} ${move}`);
    movesShown.set(player, moves);
  });
}

async function join(): Promise<void> {
  const room = await new Client(location.origin).joinOrCreate<Field>('dots');
  room.onStateChange((field) => requestAnimationFrame(() => draw(field)));
  let moves = 0;
  addEventListener('keydown', ({ key }) => {
    if (!key.startsWith('Arrow')) return;
    probe.issued(`${room.sessionId} ${moves++}`);
    room.send('move', key.slice('Arrow'.length));
  });
  status.textContent = 'Playing';
}

document.querySelector('button')?.addEventListener('click', join, { once: true });
