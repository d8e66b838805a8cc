import { command, defineGame, defineGameModule, t } from 'zerolag-lab/engine';

/** 300 ms. */
const WINDOW = 18;

/** Player 0 attacks, and player 1 can parry until the attack lands. */
export default defineGameModule({
  game: defineGame({
    name: 'parry',
    options: {},
    commands: { attack: command({}, { late: 'executeLater' }), parry: command({}, { late: 'executeLater' }) },
    state: () => t.struct({ landsIn: t.u8, attacks: t.u16, parried: t.u16 }),
    setup() {},
    step(state, commands) {
      if (state.landsIn > 0) state.landsIn--;
      for (const { type } of commands) {
        if (type === 'attack') Object.assign(state, { landsIn: WINDOW, attacks: state.attacks + 1 });
        if (type === 'parry' && state.landsIn > 0) Object.assign(state, { landsIn: 0, parried: state.parried + 1 });
      }
    },
  }),
  bots: {
    defender: () => {
      let answered = 0;
      return ({ state }, issue) => {
        if (state.attacks > answered) issue('parry', {});
        answered = state.attacks;
      };
    },
  },
  outcomes: ({ attacks, parried }) => ({ attacks: [attacks, 0], parried: [0, parried] }),
});
