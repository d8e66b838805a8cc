// The cost of one step and one hash over declared state, against the same step over a plain Int32Array.
import { layoutOf } from '../engine/state/compile.ts';
import { t } from '../engine/state/declare.ts';
import { type List, wordLayout } from '../engine/state/list.ts';
import type { StateOf } from '../engine/state/model.ts';

const entity = t.struct({ x: t.i32, y: t.i32, vx: t.i32, vy: t.i32, hp: t.i32, wait: t.i32, gain: t.i32, mark: t.i32 });
type Entities = List<StateOf<typeof entity>>;
const { stride, offsets } = wordLayout(entity, 'x', 'y', 'vx', 'vy', 'hp', 'wait', 'gain', 'mark');
const { x, y, vx, vy, hp, wait, gain, mark } = offsets;

const EDGE = 1000;
const MODELS = 3;
const ROUNDS = 400;
const ENTITIES_PER_TIMING = 60_000;
const MAX_WORDS_RATIO = 1.08;
/** From 100 to 10,000 entities, against the bare step, which is linear and met the same host load. */
const MAX_GROWTH = 1.5;

function bareStep(w: Int32Array): void {
  for (let o = 0; o < w.length; o += 8) {
    w[o] += w[o + 2];
    w[o + 1] += w[o + 3];
    if (w[o] < 0 || w[o] > EDGE) w[o + 2] = -w[o + 2];
    if (w[o + 1] < 0 || w[o + 1] > EDGE) w[o + 3] = -w[o + 3];
    w[o + 5] = (w[o + 5] + 1) & 31;
    if (w[o + 5] === 0) w[o + 4] = (w[o + 4] + w[o + 6]) & 255;
    w[o + 7] ^= w[o];
  }
}

function wordsStep({ words: w, length }: Entities): void {
  for (let o = 0, end = length * stride; o < end; o += stride) {
    w[o + x] += w[o + vx];
    w[o + y] += w[o + vy];
    if (w[o + x] < 0 || w[o + x] > EDGE) w[o + vx] = -w[o + vx];
    if (w[o + y] < 0 || w[o + y] > EDGE) w[o + vy] = -w[o + vy];
    w[o + wait] = (w[o + wait] + 1) & 31;
    if (w[o + wait] === 0) w[o + hp] = (w[o + hp] + w[o + gain]) & 255;
    w[o + mark] ^= w[o + x];
  }
}

function accessorStep(entities: Entities): void {
  for (let index = 0; index < entities.length; index++) {
    const e = entities.at(index);
    e.x += e.vx;
    e.y += e.vy;
    if (e.x < 0 || e.x > EDGE) e.vx = -e.vx;
    if (e.y < 0 || e.y > EDGE) e.vy = -e.vy;
    e.wait = (e.wait + 1) & 31;
    if (e.wait === 0) e.hp = (e.hp + e.gain) & 255;
    e.mark ^= e.x;
  }
}

/** Median microseconds of each job. They take turns, so that a busy host slows all alike. */
function measure(count: number): Record<'bare' | 'words' | 'accessors' | 'hash', number> {
  const layout = layoutOf(t.list(entity, count));
  const createModels = (): ReturnType<typeof layout.createModel>[] =>
    Array.from({ length: MODELS }, () => {
      const model = layout.createModel();
      for (let n = 0; n < count; n++) {
        const position = { x: (n * 97) % EDGE, y: (n * 31) % EDGE };
        model.state.push({ ...position, vx: (n % 7) + 1, vy: (n % 5) + 1, hp: 9, wait: n % 32, gain: n % 9, mark: 0 });
      }
      return model;
    });
  const [raw, accessed] = [createModels(), createModels()];
  const plain = raw.map((model) => model.state.words.slice());
  const jobs = [
    (model: number) => bareStep(plain[model]),
    (model: number) => wordsStep(raw[model].state),
    (model: number) => accessorStep(accessed[model].state),
    (model: number) => layout.hash(raw[model].words),
  ];
  const calls = ENTITIES_PER_TIMING / count;
  const timings = jobs.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    jobs.forEach((job, index) => {
      const start = performance.now();
      for (let call = 0; call < calls; call++) job(round % MODELS);
      timings[index].push(((performance.now() - start) * 1000) / calls);
    });
  }
  const results = [plain[0], raw[0].state.words, accessed[0].state.words];
  if (new Set(results.map(String)).size > 1) throw new Error('the three steps did different work');
  const [bare, words, accessors, hash] = timings.map((samples) => samples.sort((a, b) => a - b)[ROUNDS / 2]);
  return { bare, words, accessors, hash };
}

const counts = [100, 1000, 10_000];
const rows = counts.map(measure);
rows.forEach((row, index) => {
  const cells = Object.entries(row).map(([name, µs]) => `${name} ${µs.toFixed(2)} µs (${(µs / row.bare).toFixed(2)}×)`);
  console.log(`${counts[index]} entities: ${cells.join(', ')}`);
});
const [small, middle, large] = rows;
const ratio = middle.words / middle.bare;
const growths = (['words', 'accessors', 'hash'] as const).map((job) => large[job] / small[job]);
const growth = Math.max(...growths) / (large.bare / small.bare);
console.log(`words ÷ bare at 1,000 entities: ${ratio.toFixed(2)} (at most ${MAX_WORDS_RATIO})`);
console.log(`growth from 100 to 10,000 entities ÷ the bare step's: ${growth.toFixed(2)} (at most ${MAX_GROWTH})`);
if (ratio > MAX_WORDS_RATIO || growth > MAX_GROWTH) process.exitCode = 1;
