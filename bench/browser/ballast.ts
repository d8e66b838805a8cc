import { command, defineGame, defineGameModule, t } from '../../engine/index.ts';

/** A game whose every step is the same amount of arithmetic, so that its steps a second measure its CPU. */
const game = defineGame({
  name: 'ballast',
  options: { rounds: 0 },
  commands: { poke: command({}, { channel: 'stateUpdate', late: 'executeLater' }) },
  state: () => t.struct({ value: t.i32 }),
  setup() {},
  step(state, commands, { options }) {
    let value = state.value + commands.length;
    for (let round = 0; round < options.rounds; round++) value = Math.imul(value ^ (value >>> 15), 0x2c1b3c6d) ^ round;
    state.value = value | 0;
  },
});

export default defineGameModule({
  game,
  bots: { everyStep: [{ command: 'poke', every: 1000 / 60 }], seldom: [{ command: 'poke', every: 100 }] },
  randomArgs: { poke: () => ({}) },
});
