import { SettingError, suggest } from '../setting-error.ts';
import { type Chance, type DirectionSpec, type Distribution, type Loss, perfectDirection } from '../spec.ts';
import { tidy } from '../units.ts';
import { Words } from './words.ts';

type OptionReader = (words: Words, spec: DirectionSpec) => void;

const TABLES = ['normal', 'pareto', 'paretonormal'];

function readDelay(words: Words, spec: DirectionSpec): void {
  spec.delay = words.time();
  if (words.hasNumber()) spec.jitter = words.time();
  if (words.hasNumber()) spec.delayCorrelation = words.share();
}

function readChance(words: Words): Chance {
  return { share: words.share(), correlation: words.shareOr(0) };
}

function readLossModel(words: Words): Loss {
  if (words.accept('gemodel')) {
    words.accept('p');
    const p = words.share();
    return {
      model: 'gemodel',
      p,
      r: words.shareOr(tidy(1 - p), 'r'),
      badLoss: words.shareOr(1, '1-h'),
      goodLoss: words.shareOr(0, '1-k'),
    };
  }
  if (words.accept('state')) {
    words.accept('p13');
    const p13 = words.share();
    const p31 = words.shareOr(tidy(1 - p13), 'p31');
    return {
      model: 'state',
      p13,
      p31,
      p32: words.shareOr(0, 'p32'),
      p23: words.shareOr(1, 'p23'),
      p14: words.shareOr(0, 'p14'),
    };
  }
  words.accept('random');
  return { model: 'random', ...readChance(words) };
}

function readLoss(words: Words, spec: DirectionSpec): void {
  spec.loss = readLossModel(words);
}

function readTable(words: Words): Distribution {
  const name = words.take('a name such as normal');
  if (TABLES.includes(name)) return name as Distribution;
  if (name === 'uniform')
    throw new SettingError('tc has no table "uniform". Leave `distribution` out: that is uniform.');
  throw new SettingError(`The distribution "${name}" is not supported. ${suggest(name, TABLES)}`);
}

function readRate(words: Words, spec: DirectionSpec): void {
  const bitsPerSecond = words.rate();
  const has = (label: string): boolean => words.accept(label) || words.hasNumber();
  const packetOverhead = has('packetoverhead') ? words.integer({ signed: true }) : 0;
  const cellSize = has('cellsize') ? words.integer() : 0;
  const cellOverhead = has('celloverhead') ? words.integer({ signed: true }) : 0;
  if (cellSize > 0 && cellSize + cellOverhead <= 0) {
    throw new SettingError(`A cell overhead of ${cellOverhead} leaves nothing of a cell. Make it smaller.`);
  }
  spec.rate = bitsPerSecond > 0 ? { bitsPerSecond, packetOverhead, cellSize, cellOverhead } : null;
}

function readSlotTimes(words: Words): { distribution: Distribution; delay: number; jitter: number } {
  if (words.accept('distribution')) {
    const times = { distribution: readTable(words), delay: words.time(), jitter: words.time() };
    if (times.jitter > 0) return times;
    throw new SettingError('A slot distribution needs a jitter above 0, as in "slot distribution normal 5ms 1ms".');
  }
  const least = words.time();
  const most = words.hasNumber() ? words.time() : least;
  if (most < least) throw new SettingError('The longest slot is shorter than the shortest. Write "slot MIN MAX".');
  return { distribution: 'uniform', delay: tidy((least + most) / 2), jitter: tidy((most - least) / 2) };
}

function readSlot(words: Words, spec: DirectionSpec): void {
  const times = readSlotTimes(words);
  const packets = words.accept('packets') ? words.integer() : 0;
  const bytes = words.accept('bytes') ? words.size() : 0;
  spec.slot = times.delay + times.jitter > 0 ? { ...times, packets, bytes } : null;
}

function readSeed(words: Words): void {
  words.integer({ most: 2 ** 64 });
  words.warnings.push("netem's seed is ignored: the experiment's `seed` (or --seed) decides what the model draws.");
}

function sets<Key extends keyof DirectionSpec>(key: Key, read: (words: Words) => DirectionSpec[Key]): OptionReader {
  return (words, spec) => {
    spec[key] = read(words);
  };
}

/** In tc's order, since any beginning of a name stands for the first option that it fits. */
const OPTIONS: Record<string, OptionReader> = {
  limit: sets('limit', (words) => words.size()),
  latency: readDelay,
  delay: readDelay,
  loss: readLoss,
  drop: readLoss,
  ecn: sets('ecn', () => true),
  reorder: sets('reorder', readChance),
  corrupt: sets('corrupt', readChance),
  gap: sets('gap', (words) => words.integer()),
  duplicate: sets('duplicate', readChance),
  distribution: sets('distribution', readTable),
  rate: readRate,
  slot: readSlot,
  seed: readSeed,
};

function unknownOption(word: string): SettingError {
  const known = Object.keys(OPTIONS);
  let remedy = suggest(word, known);
  if (word === 'jitter') remedy = 'Jitter is the second value of delay, as in "delay 50ms 10ms".';
  if (word === 'Sent') remedy = 'Leave out the statistics that `tc -s` prints.';
  if (/^\d/.test(word)) remedy = 'The option before it takes no more values.';
  if (/^(%|[mu]?s|[kmg]?bit)$/i.test(word)) remedy = 'Write a unit with no space before it.';
  return new SettingError(`netem has no option "${word}". ${remedy}`);
}

function checkCombination(spec: DirectionSpec): void {
  if (spec.reorder.share > 0 && spec.delay === 0) {
    throw new SettingError('reorder needs a delay to overtake. Add one, as in "delay 30ms reorder 25%".');
  }
  if (spec.gap > 0 && spec.reorder.share === 0) {
    throw new SettingError('gap needs reorder. Add it, as in "delay 30ms reorder 25% gap 5".');
  }
  if (spec.distribution !== 'uniform' && (spec.delay === 0 || spec.jitter === 0)) {
    throw new SettingError('distribution needs a delay and a jitter, as in "delay 50ms 10ms distribution normal".');
  }
  if (spec.ecn && spec.loss.model === 'random' && spec.loss.share === 0) {
    throw new SettingError('ecn needs a loss, as in "loss 1% ecn".');
  }
}

/** Reads netem's arguments, a whole `tc qdisc add … netem …` line, or what `tc qdisc show` prints of one. */
export function parseNetem(text: string): { spec: DirectionSpec; warnings: string[] } {
  const words = new Words(text);
  const spec = perfectDirection();
  const seen = new Set<OptionReader>();
  while (words.hasMore()) {
    const word = words.option();
    const name = Object.keys(OPTIONS).find((option) => option.startsWith(word));
    if (!name) throw unknownOption(word);
    if (seen.has(OPTIONS[name])) words.warnings.push(`${name} is given twice: the last one holds.`);
    seen.add(OPTIONS[name]);
    OPTIONS[name](words, spec);
  }
  checkCombination(spec);
  if (spec.reorder.share > 0) spec.gap ||= 1;
  return { spec, warnings: words.warnings };
}
