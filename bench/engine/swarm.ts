import { command, defineGame, type Game, type List, type StateOf, t, wordLayout } from '../../engine/internal.ts';
import { initialFields, SIZE } from './work.ts';

const entity = t.struct({
  x: t.i32,
  y: t.i32,
  vx: t.i32,
  vy: t.i32,
  health: t.i32,
  heat: t.i32,
  age: t.i32,
  team: t.i32,
});
export type Entities = List<StateOf<typeof entity>>;

const { stride, offsets } = wordLayout(entity, 'x', 'y', 'vx', 'vy', 'health', 'heat', 'age', 'team');
const { x: X, y: Y, vx: VX, vy: VY, health: HEALTH, heat: HEAT, age: AGE, team: TEAM } = offsets;

function moveByWords({ words, start, length }: Entities): void {
  for (let at = start, end = start + length * stride; at < end; at += stride) {
    const x = words[at + X] + words[at + VX];
    const y = words[at + Y] + words[at + VY];
    if (x < 0 || x > SIZE) words[at + VX] = -words[at + VX];
    if (y < 0 || y > SIZE) words[at + VY] = -words[at + VY];
    words[at + X] = x;
    words[at + Y] = y;
    words[at + HEALTH] = (words[at + HEALTH] + words[at + TEAM] - (words[at + HEAT] >> 4)) & 0xffff;
    words[at + HEAT] = (words[at + HEAT] * 15) >> 4;
    words[at + AGE]++;
  }
}

function moveByAccessors(all: Entities): void {
  for (let index = 0, count = all.length; index < count; index++) {
    const one = all.at(index);
    const x = one.x + one.vx;
    const y = one.y + one.vy;
    if (x < 0 || x > SIZE) one.vx = -one.vx;
    if (y < 0 || y > SIZE) one.vy = -one.vy;
    one.x = x;
    one.y = y;
    one.health = (one.health + one.team - (one.heat >> 4)) & 0xffff;
    one.heat = (one.heat * 15) >> 4;
    one.age++;
  }
}

export type Style = 'words' | 'accessors';

/** The benchmark's game, with its hot loop over the list's raw words or over its accessors. */
export function swarm(style: Style): Game<Entities> {
  const move = style === 'words' ? moveByWords : moveByAccessors;
  return defineGame({
    name: 'swarm',
    options: { entities: 1000 },
    commands: { push: command({ strength: t.u8 }) },
    state: ({ entities }) => t.list(entity, entities),
    setup(all, { options }) {
      for (let index = 0; index < options.entities; index++) {
        const [x, y, vx, vy, health, heat, age, team] = initialFields(index);
        all.push({ x, y, vx, vy, health, heat, age, team });
      }
    },
    step(all, commands) {
      for (let index = 0; index < commands.length; index++) {
        const { type, args } = commands[index];
        if (type === 'push') all.at(args.strength % all.length).heat += args.strength;
      }
      move(all);
    },
  }) as unknown as Game<Entities>;
}
