import { command, defineGame, t } from './index.ts';

/** A small game whose state shows which commands ran, how often and in what order. */
export const tally = defineGame({
  name: 'tally',
  options: { shotsToWin: 0 },
  commands: {
    shoot: command({}),
    move: command({ to: t.u32 }, { channel: 'stateUpdate', late: 'executeLater' }),
    ability: command({}, { channel: 'reliable', late: 'executeLater' }),
  },
  state: () =>
    t.struct({
      story: t.i32,
      shots: t.u32,
      nextId: t.u32,
      isWon: t.bool,
      bullets: t.list(t.struct({ id: t.u32, x: t.fixed }), 32),
      players: t.list(t.struct({ present: t.bool, at: t.u32, movedBack: t.u32, abilities: t.u32 }), 16),
    }),
  setup(state, { players }) {
    for (let player = 0; player < players; player++) state.players.add();
  },
  step(state, commands, { step, emit, options }) {
    for (const { type, args, player, sequence } of commands) {
      const own = state.players.at(player);
      state.story = Math.imul(state.story, 31) + step * 7 + player * 1000 + sequence + type.length;
      if (type === 'join' || type === 'leave') own.present = type === 'join';
      if (type === 'ability') own.abilities++;
      if (type === 'move') {
        if (args.to < own.at) own.movedBack++;
        own.at = args.to;
      }
      if (type === 'shoot') {
        state.isWon ||= ++state.shots === options.shotsToWin;
        state.bullets.push({ id: state.nextId++, x: 0 });
        emit(`shot:${player}:${sequence}`);
      }
    }
    for (const bullet of state.bullets) bullet.x++;
    state.bullets.removeWhere(({ x }) => x > 240);
  },
  smooth(state, seconds, pending) {
    for (const { type, args, player } of pending) if (type === 'move') state.players.at(player).at = args.to;
    for (const bullet of state.bullets) bullet.x += 60 * seconds;
  },
  positions(state, place) {
    state.players.forEach(({ at }, player) => {
      place(player, at, 0);
    });
  },
  isOver: (state) => state.isWon,
});

/** The same game with held input. Its state shows what each player held in the latest step, and for how long. */
export const heldTally = defineGame({
  ...tally,
  input: { keys: t.u16 },
  state: () => t.struct({ tally: tally.state(), keys: t.list(t.u16, 16), keySteps: t.u32 }),
  setup: (state, match) => tally.setup(state.tally, match),
  step(state, commands, context) {
    tally.step(state.tally, commands, context);
    state.keys = context.inputs.map(({ keys }) => keys);
    for (const { keys } of context.inputs) state.keySteps += keys;
  },
  smooth(state, _seconds, _pending, { inputs }) {
    state.keys = inputs.map(({ keys }) => keys);
  },
  positions: undefined,
  isOver: undefined,
});
