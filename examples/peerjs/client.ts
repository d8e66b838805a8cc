// Each peer moves its own dot, and tells every other peer. Only the lines with `probe` are for the lab.
import { type DataConnection, Peer } from 'peerjs';
import { probe } from 'zerolag-lab/probe';

declare const PLAYERS: number;

interface Move {
  readonly peer: string;
  readonly count: number;
  readonly x: number;
  readonly y: number;
  readonly sentAt: number;
}

const status = document.querySelector('output') as HTMLOutputElement;
const canvas = document.querySelector('canvas')?.getContext('2d') as CanvasRenderingContext2D;
const now = (): number => performance.timeOrigin + performance.now();

const others: DataConnection[] = [];
const latest = new Map<string, Move>();
const undrawn: Move[] = [];

function draw(): void {
  canvas.reset();
  for (const { x, y } of latest.values()) canvas.fillRect(x - 5, y - 5, 10, 10);
  for (const { peer, count } of undrawn.splice(0)) probe.shown(`${peer} ${count}`);
}

/** The channel keeps no order, so an older move may come after a newer one. */
function apply(move: Move): void {
  if (move.count > (latest.get(move.peer)?.count ?? 0)) latest.set(move.peer, move);
  if (undrawn.push(move) === 1) requestAnimationFrame(draw);
}

function steer(peer: string, key: string): void {
  const { count, x, y } = latest.get(peer) ?? { count: 0, x: 160, y: 90 };
  const step = (less: string, more: string): number => 10 * (Number(key === more) - Number(key === less));
  const place = { x: x + step('ArrowLeft', 'ArrowRight'), y: y + step('ArrowUp', 'ArrowDown') };
  const move = { peer, count: count + 1, ...place, sentAt: now() };
  probe.issued(`${peer} ${move.count}`);
  for (const other of others) other.send(move);
  apply(move);
}

function meet(self: Peer, other: DataConnection): void {
  other.on('data', (data) => {
    const move = data as Move;
    // In the lab, all pages have the same clock.
    probe.measure('transit', now() - move.sentAt);
    apply(move);
  });
  // Under loss, Chromium can fire it twice.
  other.once('open', () => {
    if (others.push(other) < PLAYERS - 1) return;
    addEventListener('keydown', ({ key }) => key.startsWith('Arrow') && steer(self.id, key));
    status.value = 'Playing';
  });
}

/** Once all are there, the first of each pair calls the second. */
function gather(self: Peer): void {
  self.listAllPeers((ids: string[]) => {
    if (ids.length < PLAYERS) setTimeout(gather, 100, self);
    else for (const id of ids) if (id > self.id) meet(self, self.connect(id));
  });
}

function join(): void {
  status.value = 'Waiting for the others';
  // Without these, PeerJS would use its makers' servers.
  const self = new Peer({ host: '/', port: Number(location.port), path: '/peers', config: { iceServers: [] } });
  self.on('open', () => gather(self));
  self.on('connection', (other) => meet(self, other));
  self.on('error', reportError);
}

document.querySelector('button')?.addEventListener('click', join, { once: true });
