/** A game's source, with `extra` on line 16, inside its step. */
export const driftGame = (extra = '', field = 'x') => `
import { command, defineGame, defineGameModule, t } from 'zerolag-lab/engine';
let outside = 0;
const game = defineGame({
  name: 'drift',
  options: { named: false },
  commands: { push: command({ by: t.u8 }) },
  state: ({ named }) => t.struct({ ${field}: t.u32, bits: t.u32, ...(named && { name: t.string(8) }) }),
  setup() {},
  step(state, commands, { step }) {
    for (const { type, args } of commands) {
      if (type === 'push') state.${field} += args.by;
    }
    const bitsOf = (value) => new Uint32Array(Float64Array.of(value).buffer)[0];

    ${extra}
  },
});
export default defineGameModule({
  game,
  bots: { pushy: [{ command: 'push', every: 50 }] },
  randomArgs: { push: (random) => ({ by: 1 + random.int(9) }) },
});
`;
