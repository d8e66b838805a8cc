import { command, defineGame, defineGameModule, t } from '../../engine/index.ts';

/** A game with one command of each kind, which is over at the step that its option `over` gives. */
export default defineGameModule({
  game: defineGame({
    name: 'tug',
    options: { over: 0 },
    commands: { pull: command({}, { channel: 'reliable', late: 'executeLater' }), shot: command({}) },
    state: () => t.struct({ step: t.u32, over: t.u32, commands: t.u32 }),
    setup(state, { options }) {
      state.over = Number(options.over);
    },
    isOver: ({ step, over }) => over > 0 && step >= over,
    step(state, commands, { step }) {
      state.step = step + 1;
      state.commands += commands.length;
    },
  }),
  bots: {
    both: [
      { command: 'pull', every: 100 },
      { command: 'shot', every: 250 },
    ],
  },
  randomArgs: { pull: () => ({}), shot: () => ({}) },
});
