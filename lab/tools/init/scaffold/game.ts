// Coin rush: run for the coins before the others do. Every player simulates the whole game, so `step` must be
// deterministic: all that it keeps is in the declared state, fractions go through `fixed`, and chance comes from
// `state.random`. `zerolag synctest game.ts` checks that.
import { type Command, command, defineGame, defineGameModule, fixed, type StateOf, t, vec } from 'zerolag-lab/engine';

const WIDTH = 960;
const HEIGHT = 600;
const MAX_PLAYERS = 4;
const RADIUS = { runner: 18, coin: 9 };
/** In units a second. */
const SPEED = { run: 220, dash: 620 };
const DASH_SECONDS = 0.25;
const COLOURS = ['#56b4e9', '#e69f00', '#009e73', '#cc79a7'];

// Only commands cross the network.
const commands = {
  // Sent once, since the next one replaces it. A late one still runs.
  steer: command({ x: t.i8, y: t.i8 }, { channel: 'stateUpdate', late: 'executeLater' }),
  // Repeated until it arrives. A late one is cancelled.
  dash: command({}, { channel: 'allCost', late: 'cancel' }),
};

/**
 * A runner is `present` from its player's `join` to the `leave`, which may both come in mid-match. `dash` is the time
 * left of a dash, in seconds. It goes on to -1 while the runner rests.
 */
const runner = t.struct({ present: t.bool, position: t.vec2, heading: t.vec2, dash: t.fixed, score: t.u16 });
const coin = t.struct({ position: t.vec2, id: t.u32 });
const world = t.struct({
  random: t.random,
  runners: t.list(runner, MAX_PLAYERS),
  coins: t.list(coin, 100),
  coinsDropped: t.u32,
});
type World = StateOf<typeof world>;

function anywhere({ random }: World): { x: number; y: number } {
  return { x: random.between(40, WIDTH - 40), y: random.between(70, HEIGHT - 40) };
}

function newCoin(state: World): { position: { x: number; y: number }; id: number } {
  return { position: anywhere(state), id: state.coinsDropped++ };
}

/** Obeys the commands and lets time pass. The step and the view both do this. */
function move(state: World, seconds: number, issued: readonly Command<typeof commands>[]): void {
  for (const { type, player, args } of issued) {
    const runner = state.runners.at(player);
    if (type === 'steer') {
      vec.set(runner.heading, args.x, args.y);
      vec.limit(runner.heading, 1);
    }
    if (type === 'dash' && runner.dash <= -1) runner.dash = DASH_SECONDS;
    if (type === 'join' || type === 'leave') runner.present = type === 'join';
    if (type === 'leave') vec.set(runner.heading, 0, 0);
  }
  for (const runner of state.runners) {
    const { position, heading } = runner;
    vec.addScaled(position, heading, fixed.of(seconds * (runner.dash > 0 ? SPEED.dash : SPEED.run)));
    position.x = fixed.clamp(position.x, RADIUS.runner, WIDTH - RADIUS.runner);
    position.y = fixed.clamp(position.y, RADIUS.runner, HEIGHT - RADIUS.runner);
    runner.dash = Math.max(-1, runner.dash - fixed.of(seconds));
  }
}

export const game = defineGame({
  name: 'coin rush',
  options: { coins: 12 },
  commands,

  state({ coins }) {
    if (!Number.isInteger(coins) || coins < 1 || coins > 100) throw new RangeError('coins must be from 1 to 100');
    return world;
  },

  setup(state, { seed, players, options }) {
    state.random.seed(seed);
    for (let player = 0; player < players; player++) {
      state.runners.push({ present: false, position: anywhere(state), heading: { x: 0, y: 0 }, dash: -1, score: 0 });
    }
    for (let index = 0; index < options.coins; index++) state.coins.push(newCoin(state));
  },

  step(state, issued, context) {
    move(state, 1 / context.stepRate, issued);
    state.coins.forEach((coin, index) => {
      const reach = RADIUS.runner + RADIUS.coin;
      const player = state.runners.findIndex(
        ({ present, position }) => present && vec.distance(position, coin.position) < reach,
      );
      if (player < 0) return;
      state.runners.at(player).score++;
      // An effect, for a sound, say. A rollback revokes it if somebody else was there first.
      context.emit(`coin:${coin.id}:${player}`);
      state.coins.set(index, newCoin(state));
    });
  },

  // For the view alone: it shows the player's own commands at once, and moves things between steps.
  smooth: move,

  // What a rollback moves glides to its new place.
  positions(state, place) {
    state.runners.forEach(({ position }, player) => {
      place(player, position.x, position.y);
    });
  },
});

function disc(canvas: CanvasRenderingContext2D, x: number, y: number, radius: number, colour: string): void {
  canvas.fillStyle = colour;
  canvas.beginPath();
  canvas.arc(x, y, radius, 0, 2 * Math.PI);
  canvas.fill();
}

/** The place of the nearest coin. One that somebody else would reach first seems far away. */
function bestCoin({ runners, coins }: World, player: number): { x: number; y: number } {
  const choices = Array.from(coins, ({ position }) => {
    const distances = Array.from(runners, (runner) =>
      runner.present ? vec.distance(runner.position, position) : WIDTH,
    );
    return { position, cost: distances[player] + (distances[player] > Math.min(...distances) ? WIDTH : 0) };
  });
  return choices.sort((one, other) => one.cost - other.cost)[0].position;
}

// What the lab needs to play the game. None of it has to be deterministic.
export default defineGameModule({
  game,
  players: { min: 1, max: MAX_PLAYERS },

  bots: {
    // A schedule, in ms, with arguments drawn from the seed. Every link gets the same commands, as a gate wants.
    wanderer: [
      { command: 'steer', every: 200, spread: 50 },
      { command: 'dash', every: 1500, spread: 200 },
    ],
    // A bot that sees its own player's view, so lag changes what it does. Try it with `--set script=collector`.
    collector: ({ player }) => {
      let steeredAt = 0;
      return ({ state }, issue, now) => {
        if (now - steeredAt < 50) return;
        steeredAt = now;
        const { position, dash } = state.runners.at(player);
        const target = bestCoin(state, player);
        const distance = Math.max(1, vec.distance(position, target));
        const towards = (axis: 'x' | 'y'): number => Math.round((100 * (target[axis] - position[axis])) / distance);
        issue('steer', { x: towards('x'), y: towards('y') });
        if (dash <= -1 && distance > SPEED.dash * DASH_SECONDS) issue('dash', {});
      };
    },
  },
  randomArgs: {
    steer: (random) => ({ x: random.int(3) - 1, y: random.int(3) - 1 }),
    dash: () => ({}),
  },

  // The game's own figures, a number for each seat. The highest score wins.
  outcomes: (state) => ({ score: Array.from(state.runners, ({ score }) => score) }),

  draw(canvas, { state, player: you, offsetOf }) {
    canvas.save();
    canvas.scale(canvas.canvas.width / WIDTH, canvas.canvas.height / HEIGHT);
    canvas.fillStyle = '#16202c';
    canvas.fillRect(0, 0, WIDTH, HEIGHT);
    for (const { position } of state.coins) disc(canvas, position.x, position.y, RADIUS.coin, '#f0e442');
    canvas.font = '600 30px system-ui, sans-serif';
    state.runners.forEach(({ present, position, dash, score }, player) => {
      if (!present) return;
      const [x, y] = [position.x + offsetOf(player).x, position.y + offsetOf(player).y];
      if (player === you) disc(canvas, x, y, RADIUS.runner + 3, dash <= -1 ? '#ffffff' : '#ffffff55');
      disc(canvas, x, y, RADIUS.runner, COLOURS[player]);
      canvas.fillText(`${player === you ? 'You' : `Player ${player}`}: ${score}`, 20 + 230 * player, 40);
    });
    canvas.fillStyle = '#8294ab';
    canvas.font = '28px system-ui, sans-serif';
    canvas.fillText('Arrows or WASD run, Space dashes', 20, HEIGHT - 16);
    canvas.restore();
  },

  control(issue) {
    let last = { x: 0, y: 0, at: 0 };
    let wasDashing = false;
    return ({ keys }, _scene, now) => {
      const held = (...codes: string[]): number => Number(codes.some((code) => keys.has(code)));
      const x = held('ArrowRight', 'KeyD') - held('ArrowLeft', 'KeyA');
      const y = held('ArrowDown', 'KeyS') - held('ArrowUp', 'KeyW');
      // A state update may be lost, so it is repeated even while nothing changes.
      if (x !== last.x || y !== last.y || now - last.at >= 100) {
        issue('steer', { x, y });
        last = { x, y, at: now };
      }
      if (keys.has('Space') && !wasDashing) issue('dash', {});
      wasDashing = keys.has('Space');
    };
  },
});
