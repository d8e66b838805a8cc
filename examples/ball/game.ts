import { defineGame, defineGameModule, t } from 'zerolag-lab/engine';
import { computer, pressed } from './keys.ts';
import { paint } from './paint.ts';
import { createPitch, type Pitch, tick } from './pitch.ts';

export default defineGameModule({
  game: defineGame({
    name: 'ball',
    options: {},
    commands: {},
    input: { keys: t.u8 },
    state: () => t.struct({ pitch: t.plain<Pitch>() }),
    setup: (state, { players }) => Object.assign(state, { pitch: createPitch(players) }),
    step: ({ pitch }, _, { inputs }) => tick(pitch, inputs.map(({ keys }) => keys)),
  }),
  bots: { computer: ({ player }) => ({ state }, issue) => issue('input', { keys: computer(state.pitch, player) }) },
  outcomes: ({ pitch: { players, goals } }) => ({ score: players.map(({ team }) => goals[team]) }),
  draw: (canvas, { state }) => paint(canvas, state.pitch),
  control: (issue) => (controls) => issue('input', { keys: pressed(controls.keys) }),
});
