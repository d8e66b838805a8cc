import { LEAVE, matchSettings, Simulator, type Snapshot, snapshotsOf } from '../../engine/internal.ts';
import { LatePlayer } from './late-player.ts';
import { type Entities, type Style, swarm } from './swarm.ts';
import { type Contestant, LATE, pushAt, SEAL_LAG } from './work.ts';

const PUSH = LEAVE + 1;

export interface ZeroLag extends Contestant {
  /** The two halves of one step of `play`. */
  receive(): void;
  wave(): void;
}

function fieldsOf(all: Entities): number[] {
  return [...all].flatMap(({ x, y, vx, vy, health, heat, age, team }) => [x, y, vx, vy, health, heat, age, team]);
}

/** As in a browser: the simulator has its own thread's accessors, and each wave is copied to a message and to the view. */
export function zerolagWithView(style: Style, entities: number): Contestant {
  const settings = matchSettings({ options: { entities } });
  const player = new LatePlayer(swarm(style), settings, (step) => ['push', { strength: pushAt(step) }], {
    ownsThread: true,
  });
  return { play: (steps) => player.play(steps), fields: () => fieldsOf(player.view.state) };
}

/** The simulator alone: it snapshots every step and hashes every tenth sealed one, and has no view. */
export function zerolag(style: Style, entities: number, ownsThread = true): ZeroLag {
  const game = swarm(style);
  const settings = matchSettings({ options: { entities } });
  const ignore = (): void => {};
  let published: Int32Array = new Int32Array(0);
  const keep = (_step: number, { words }: Snapshot): void => {
    published = words;
  };
  const simulator = new Simulator(
    game,
    settings,
    { wave: keep, hash: ignore, effect: ignore, evidence: ignore },
    { ownsThread },
  );
  let present = 0;
  const receive = (): void => {
    const step = present++ - LATE;
    const payload = Uint8Array.of(pushAt(step));
    if (step >= 0)
      simulator.receive({ kind: 'add', command: { player: 1, sequence: step, step, type: PUSH, payload } });
    simulator.receive({ kind: 'present', step: present });
    simulator.receive({ kind: 'seal', step: present - SEAL_LAG });
    simulator.receive({ kind: 'agreed', step: 10 * Math.floor((present - SEAL_LAG - LATE) / 10) });
  };
  const wave = (): void => {
    while (simulator.advance() !== 'idle');
  };
  return {
    receive,
    wave,
    play(steps) {
      for (let left = steps; left > 0; left--) {
        receive();
        wave();
      }
    },
    fields() {
      const { words, state } = snapshotsOf(game, settings).layout.createModel();
      words.set(published);
      return fieldsOf(state);
    },
  };
}
