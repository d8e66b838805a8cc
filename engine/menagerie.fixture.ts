import { defineGame, t } from './index.ts';
import { heldTally } from './tally.fixture.ts';

/**
 * `heldTally`, with plain state and custom state that all follow from its commands. Each call has classes of
 * its own, as each thread has. `padding` makes the snapshots dear, and `live` holds the custom values not yet freed.
 */
export function menagerie({ padding = 0, extra = () => {}, listsCub = true } = {}) {
  class Keeper {
    fed = 0.1;
    feed(amount) {
      this.fed += amount / 3;
    }
  }
  // First made in a step, so that `setup` alone does not tell a view of it.
  class Cub {
    age = 0;
    constructor(keeper) {
      this.keeper = keeper;
    }
    grow() {
      this.keeper.feed(++this.age);
    }
  }
  const live = new Set();
  const ledger = (bytes) => {
    const made = { sums: new Int32Array(bytes.buffer) };
    live.add(made);
    return made;
  };
  const game = defineGame({
    ...heldTally,
    name: 'menagerie',
    classes: listsCub ? [Cub] : [],
    state: (options) =>
      t.struct({
        ...heldTally.state(options).fields,
        wind: t.f64,
        zoo: t.plain(),
        ledger: t.custom({
          save: ({ sums }) => new Uint8Array(sums.buffer),
          load: ledger,
          free(value) {
            if (!live.delete(value)) throw new Error('freed twice');
          },
        }),
      }),
    setup(state, match) {
      heldTally.setup(state, match);
      const keepers = Array.from({ length: match.players }, () => new Keeper());
      state.zoo = { keepers, cubs: new Map(), seen: new Set() };
      state.ledger = ledger(new Uint8Array(64 + padding));
    },
    step(state, commands, context) {
      heldTally.step(state, commands, context);
      const { keepers, cubs, seen } = state.zoo;
      for (const { type, player, sequence } of commands) {
        if (type === 'shoot') cubs.set(`${player}:${sequence}`, new Cub(keepers[player]));
        if (type === 'ability') seen.add(keepers[player]);
      }
      for (const [id, cub] of cubs) {
        cub.grow();
        if (cub.age > 30) cubs.delete(id);
      }
      for (const [player, { keys }] of context.inputs.entries()) {
        state.ledger.sums[player] = Math.imul(state.ledger.sums[player], 31) + keys + cubs.size;
        state.wind += keys / 7;
      }
      extra(state, context);
    },
  });
  return Object.assign(game, { live, Cub, Keeper });
}
