import { command, defineGame, defineGameModule, t } from 'zerolag-lab/engine';

// As a game that loads WebAssembly does.
await new Promise((resolve) => setTimeout(resolve, 500));

const game = defineGame({
  name: 'tiny',
  options: {},
  commands: { pull: command({}) },
  state: () => t.struct({ n: t.i32 }),
  setup() {},
  step(state, commands) {
    state.n += commands.length;
  },
});

export default defineGameModule({
  game,
  bots: { puller: [{ command: 'pull', every: 500 }] },
  randomArgs: { pull: () => ({}) },
});
