// Whether a page's WebRTC gets the delay and the loss of both players' links, as the pages themselves measure them.
import { packagePath } from '../lab/package-root.ts';
import type { Cell } from '../reports/index.ts';
import { scratchRun } from './browser/scratch-run.ts';
import { checkBound } from './engine/bound.ts';

const LOSS = [0.02, 0.08] as const;
/** About 1,200 messages, whose share of losses has a standard deviation of 0.9 points by chance alone. */
const LOSSY = { duration: '20s', gameOptions: { to: 'peer', pause: 33 } };
const MOST_POINTS_OFF = 3;

async function play(folder: string, settings: object, shares: readonly number[]): Promise<Cell> {
  const players = ['40ms', '200ms'].map((rtt, player) => ({ network: { rtt, loss: `${100 * shares[player]}%` } }));
  const set = Object.entries({ ...settings, players }).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  const [cell] = await scratchRun(packagePath(folder, 'experiment.yaml'), { set });
  for (const reason of cell.reasons) console.log(reason);
  checkBound('cells that are not ok', Number(cell.status !== 'ok'), 'at most', 0);
  return cell;
}

const steady = await play('examples/peerjs', { matrix: {}, thresholds: [] }, [0, 0]);
for (const [player, { metrics }] of steady.players.entries()) {
  const time = metrics['game.transit.p50'] ?? Number.NaN;
  const name = `ms by which a message to player ${player} on PeerJS (${time} ms) misses 120 ms`;
  checkBound(name, Math.abs(time - 120), 'at most', 10);
}

// PeerJS sends a lost message again, so it takes a bare data channel to see the loss.
const { metrics } = await play('test/realtime/datagram-game', LOSSY, LOSS);
const [due, lost] = [1 - (1 - LOSS[0]) * (1 - LOSS[1]), metrics['game.peerLost.mean'] ?? Number.NaN];
const shares = `${(100 * lost).toFixed(1)}% of ${metrics['game.peerLost.count']}) misses ${(100 * due).toFixed(1)}%`;
checkBound(`points by which the loss of messages (${shares}`, 100 * Math.abs(lost - due), 'at most', MOST_POINTS_OFF);
