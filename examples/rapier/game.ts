// Bulldozers in a pit of crates and balls, on the Rapier physics engine. Push the pile to the other side.
import RAPIER, { type RigidBody, type RigidBodyDesc, type World } from '@dimforge/rapier2d-deterministic-compat';
import { defineGame, defineGameModule, t } from 'zerolag-lab/engine';

const HALF_WIDTH = 16;
const PIECE = 0.4;
const DOZER = 1.2;
const COLUMNS = 20;

/** As `World.restoreSnapshot`, which leaves a kilobyte of WebAssembly memory to the garbage collector each time. */
function restoreWorld(bytes: Uint8Array): World {
  const reader = new RAPIER.SerializationPipeline();
  const parts = reader.raw.deserializeAll(bytes);
  reader.free();
  if (!parts) throw new Error('Rapier cannot read this snapshot');
  const world = RAPIER.World.fromRaw(parts);
  parts.free();
  return world;
}

/** Each load makes a new world, so the state holds handles, and never a body. */
const bodyOf = (world: World, handle: number): RigidBody => world.getRigidBody(handle);
/** Even players push to the right. */
const headingOf = (player: number): number => (player % 2 === 0 ? 1 : -1);

const game = defineGame({
  name: 'bulldozers',
  options: { bodies: 200 },
  commands: {},
  input: { drive: t.i8, jump: t.bool },
  init: () => RAPIER.init(),
  state: ({ bodies }) =>
    t.struct({
      world: t.custom<World>({
        save: (world) => world.takeSnapshot(),
        load: restoreWorld,
        free: (world) => world.free(),
      }),
      dozers: t.list(t.f64, 4),
      pieces: t.list(t.f64, bodies),
    }),
  setup(state, { players, options, stepRate }) {
    const { ColliderDesc, RigidBodyDesc, World } = RAPIER;
    const world = new World({ x: 0, y: -20 });
    world.timestep = 1 / stepRate;
    world.createCollider(ColliderDesc.cuboid(HALF_WIDTH + 2, 1).setTranslation(0, -1));
    for (const side of [-1, 1])
      world.createCollider(ColliderDesc.cuboid(1, 99).setTranslation(side * (HALF_WIDTH + 1), 0));
    const at = (x: number, y: number): RigidBodyDesc => RigidBodyDesc.dynamic().setTranslation(x, y);
    for (let player = 0; player < players; player++) {
      const dozer = world.createRigidBody(at(-headingOf(player) * (HALF_WIDTH - 2), 2 + 3 * (player >> 1)));
      world.createCollider(ColliderDesc.ball(DOZER).setDensity(4), dozer);
      state.dozers.push(dozer.handle);
    }
    for (let index = 0; index < options.bodies; index++) {
      const row = Math.floor(index / COLUMNS);
      const piece = world.createRigidBody(at((index % COLUMNS) - COLUMNS / 2 + 0.4 + (row % 2) / 5, 1 + row));
      world.createCollider(index % 2 === 0 ? ColliderDesc.ball(PIECE) : ColliderDesc.cuboid(PIECE, PIECE), piece);
      state.pieces.push(piece.handle);
    }
    state.world = world;
  },
  step({ world, dozers }, _, { inputs, stepRate }) {
    inputs.forEach(({ drive, jump }, player) => {
      const dozer = bodyOf(world, dozers.at(player));
      const lift = jump && dozer.translation().y < 6 ? 900 : 0;
      dozer.applyImpulse({ x: (900 * Math.sign(drive)) / stepRate, y: lift / stepRate }, true);
    });
    world.step();
  },
  positions({ world, dozers }, place) {
    dozers.forEach((handle, player) => {
      const { x, y } = bodyOf(world, handle).translation();
      place(player, x, y);
    });
  },
});

export default defineGameModule({
  game,
  players: { min: 1, max: 4 },
  bots: {
    // Charges to the middle, and backs off for another run when it is stuck or past it.
    rammer({ player, random }) {
      const heading = headingOf(player);
      let backsUntil = 0;
      let chargesUntil = 0;
      return ({ state: { world, dozers } }, issue, now) => {
        const dozer = bodyOf(world, dozers.at(player));
        const isSpent = heading * dozer.translation().x > 2 || heading * dozer.linvel().x < 0.5;
        if (isSpent && now > chargesUntil) {
          backsUntil = now + random.between(400, 900);
          chargesUntil = backsUntil + 1200;
        }
        issue('input', { drive: now < backsUntil ? -heading : heading, jump: now < backsUntil });
      };
    },
  },
  outcomes({ world, pieces }, { players }) {
    const sides = [...pieces].map((handle) => Math.sign(bodyOf(world, handle).translation().x));
    return { score: Array.from({ length: players }, (_, at) => sides.filter((side) => side === headingOf(at)).length) };
  },
  instructions: 'Left and right drive; up jumps.',
  control: (issue) => (controls) => {
    const drive = Number(controls.keys.has('ArrowRight')) - Number(controls.keys.has('ArrowLeft'));
    issue('input', { drive, jump: controls.keys.has('ArrowUp') });
  },
  draw(canvas, { state: { world, dozers, pieces }, offsetOf }) {
    const { width, height } = canvas.canvas;
    const scale = width / (2 * HALF_WIDTH);
    const shape = (handle: number, size: number, isRound: boolean, offset = { x: 0, y: 0 }): void => {
      const body = bodyOf(world, handle);
      const { x, y } = body.translation();
      canvas.setTransform(scale, 0, 0, -scale, width / 2 + (x + offset.x) * scale, height - (y + offset.y) * scale);
      canvas.rotate(body.rotation());
      canvas.beginPath();
      canvas.roundRect(-size, -size, 2 * size, 2 * size, isRound ? size : 0);
      canvas.fill();
    };
    canvas.fillStyle = '#10151d';
    canvas.fillRect(0, 0, width, height);
    canvas.fillStyle = '#8b96a8';
    pieces.forEach((handle, index) => {
      shape(handle, PIECE, index % 2 === 0);
    });
    dozers.forEach((handle, player) => {
      canvas.fillStyle = player % 2 === 0 ? '#56b4e9' : '#e69f00';
      shape(handle, DOZER, true, offsetOf(player));
    });
    canvas.resetTransform();
  },
});
