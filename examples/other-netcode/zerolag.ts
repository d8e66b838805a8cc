// The same game of tag on ZeroLag, which saves, loads and steps it as rollback-netcode does.
import type { PlayerId } from 'rollback-netcode';
import { defineGame, defineGameModule, t } from 'zerolag-lab/engine';
import { inputOf, PLAYERS, Tag } from './tag.ts';

/** In ms. The bot runs in circles at about the pace of play.ts. */
const TURN_EVERY = 125;

function load(bytes: Uint8Array): Tag {
  const tag = new Tag();
  tag.deserialize(bytes);
  return tag;
}

export default defineGameModule({
  game: defineGame({
    name: 'tag',
    options: {},
    commands: {},
    input: { direction: t.u8 },
    state: () => t.struct({ tag: t.custom<Tag>({ save: (tag) => tag.serialize(), load }) }),
    setup: (state) => Object.assign(state, { tag: new Tag() }),
    step({ tag }, _, { inputs }) {
      tag.step(new Map(inputs.map(({ direction }, player) => [PLAYERS[player] as PlayerId, inputOf(direction, 0)])));
    },
  }),
  players: { min: 2, max: 2 },
  bots: {
    circler: [1, 2, 3, 0].map((direction, turn) => ({
      command: 'input' as const,
      args: { direction },
      at: turn * TURN_EVERY,
      every: 4 * TURN_EVERY,
      spread: 20,
    })),
  },
  draw: (canvas, { state }) => state.tag.paint(canvas),
});
