// The lines with `probe` are all that this game has for the lab. Without them it still gets frames, CPU, bytes and the link.
import { createSession, type Session } from 'rollback-netcode';
import { probe } from 'zerolag-lab/probe';
import { inputOf, PLAYERS, Tag } from './tag.ts';
import { SocketTransport } from './transport.ts';

const STEP_MS = 1000 / 60;
/** Steps between a key and its effect. More of them hide latency from the other player, and make the controls heavy. */
const INPUT_DELAY = 0;
const KEYS = ['ArrowRight', 'ArrowDown', 'ArrowLeft', 'ArrowUp'];

const status = document.querySelector('output') as HTMLOutputElement;
const canvas = document.querySelector('canvas')?.getContext('2d') as CanvasRenderingContext2D;
const game = new Tag();
const turnsShown = [0, 0];

function draw(): void {
  game.paint(canvas);
  for (const [index, player] of PLAYERS.entries()) {
    const { turns } = game.runner(index);
    while (turnsShown[index] < turns) probe.shown(`${player} ${++turnsShown[index]}`);
  }
}

/** `began` is the time of step 0. */
function play(session: Session, began: number): void {
  status.value = 'Playing';
  let turns = 0;
  let input = inputOf(0, turns);
  addEventListener('keydown', ({ key }) => {
    if (!KEYS.includes(key)) return;
    input = inputOf(KEYS.indexOf(key), ++turns);
    probe.issued(`${session.localPlayerId} ${turns}`);
  });

  const delayed = Array.from({ length: INPUT_DELAY }, () => input);
  let hashed = 0;
  requestAnimationFrame(function frame() {
    requestAnimationFrame(frame);
    // The session's own count, since it may wait, or be set back by the host.
    while (session.currentTick < (performance.now() - began) / STEP_MS) {
      const step = session.currentTick;
      if (delayed.length <= INPUT_DELAY) delayed.push(input);
      probe.rollback(session.tick(delayed[0]).rollbackTicks ?? 0);
      // A session that waits for the other player has sent this step's input all the same. To change it would desync.
      if (session.currentTick === step) break;
      delayed.shift();
    }
    for (; hashed < session.confirmedTick; hashed++) {
      probe.hash(hashed, game.hashes.get(hashed) as number);
      game.hashes.delete(hashed);
    }
    draw();
  });
}

async function join(): Promise<void> {
  status.value = 'Waiting for the other player';
  const transport = await SocketTransport.open();
  const session = createSession({ game, transport, config: { maxPlayers: 2 } });
  if (transport.localPeerId === 'guest') {
    // The host starts half-way between this request and its answer. A guest that started later would leave it every rollback.
    const asked = performance.now();
    session.on('gameStart', () => play(session, (asked + performance.now()) / 2));
    return session.joinRoom('tag', 'host');
  }
  session.on('gameStart', () => play(session, performance.now()));
  session.on('playerJoined', () => session.start());
  await session.createRoom();
}

document.querySelector('button')?.addEventListener('click', join, { once: true });
