// Heap bytes allocated per call by accessors and fixed-point functions, once optimised. The bound is 0.
import { getHeapStatistics } from 'node:v8';
import { fixed, vec } from '../engine/fixed/index.ts';
import { layoutOf } from '../engine/state/compile.ts';
import { t } from '../engine/state/declare.ts';

const COUNT = 2000;
const ROUNDS = 300;

const ship = t.struct({
  position: t.vec2,
  velocity: t.vec2,
  heading: t.fixed,
  name: t.string(8),
  target: t.nullable(t.u8),
  weapon: t.union({ laser: { heat: t.fixed }, none: {} }),
});
const model = layoutOf(t.struct({ random: t.random, ships: t.list(ship, COUNT) })).createModel();
const { ships, random } = model.state;
for (let added = ships.add(); added; added = ships.add()) {
  vec.set(added.position, random.between(1, 5000), random.between(1, 5000));
  vec.set(added.velocity, random.between(1, 9), random.between(1, 9));
  added.name = 'pilot';
}
const start = model.words.slice();

/** A loop each, as in a game: one loop over many callbacks would inline none of them. */
const loops: Record<string, () => void> = {
  fields() {
    for (let index = 0; index < ships.length; index++) ships.at(index).position.x += ships.at(index).velocity.x;
  },
  'unions, nullables, strings'() {
    for (const s of ships) {
      if (s.weapon.tag === 'laser') s.weapon.heat += 0.5;
      s.target = s.target === null ? s.name.length : null;
    }
  },
  'add and remove'() {
    for (let index = 0; index < COUNT; index++) {
      ships.swapRemove(index);
      ships.add();
    }
  },
  mul() {
    for (const s of ships) s.heading = fixed.mul(s.position.x, s.position.y);
  },
  div() {
    for (const s of ships) s.heading = fixed.div(s.position.x * 1000, s.velocity.y);
  },
  'sqrt, hypot'() {
    for (const s of ships) s.heading = fixed.sqrt(s.position.x * 1000) + fixed.hypot(s.velocity.x, s.velocity.y);
  },
  'sin, cos'() {
    for (const s of ships) s.heading = fixed.sin(s.position.x) + fixed.cos(s.position.y);
  },
  atan2() {
    for (const s of ships) s.heading = fixed.atan2(s.position.y, s.position.x);
  },
  'lerp, clamp'() {
    for (const s of ships) s.heading = fixed.clamp(fixed.lerp(s.position.x, s.position.y, 0.25), 0.5, 99.5);
  },
  random() {
    for (const s of ships) s.heading = random.int(10) + random.fraction() + random.between(-1.5, s.velocity.x);
  },
  'vec.addScaled'() {
    for (const s of ships) vec.addScaled(s.position, s.velocity, 0.25);
  },
  'vec.limit'() {
    for (const s of ships) vec.limit(s.velocity, 4.5);
  },
  'vec.rotate'() {
    for (const s of ships) vec.rotate(s.velocity, 0.25);
  },
  'vec.fromAngle'() {
    for (const s of ships) vec.fromAngle(s.velocity, s.position.x, 2.5);
  },
  'vec.dot, vec.distance'() {
    for (const s of ships) s.heading = vec.dot(s.position, s.velocity) + vec.distance(s.position, s.velocity);
  },
};

/** Past what V8 will inline into one function, fractions are boxed. This shows how much, and has no bound. */
function longLoop(): void {
  for (const s of ships) {
    s.heading = fixed.atan2(s.velocity.y, s.velocity.x) + random.between(-0.25, 0.25);
    const speed = fixed.div(fixed.sqrt(s.position.x), vec.length(s.velocity));
    s.velocity.x = fixed.mul(fixed.cos(s.heading), speed);
    s.velocity.y = fixed.mul(fixed.sin(s.heading), speed);
    vec.limit(s.velocity, 4.5);
    vec.addScaled(s.position, s.velocity, 0.25);
  }
}

function bytesPerCall(loop: () => void): number {
  const samples = Array.from({ length: ROUNDS }, () => {
    model.words.set(start);
    const before = getHeapStatistics().used_heap_size;
    loop();
    return getHeapStatistics().used_heap_size - before;
  });
  // The median of the later rounds: the first are not optimised yet, and a collection makes a sample negative.
  const later = samples.slice(-ROUNDS / 3).sort((a, b) => a - b);
  // Rounding down drops the few hundred bytes of the statistics themselves.
  return Math.floor(later[later.length >> 1] / COUNT);
}

for (const [name, loop] of Object.entries(loops)) {
  const bytes = bytesPerCall(loop);
  console.log(`${name}: ${bytes} bytes per call`);
  if (bytes !== 0) process.exitCode = 1;
}
console.log(`a long loop body, past the inlining budget: ${bytesPerCall(longLoop)} bytes per item (no bound)`);
