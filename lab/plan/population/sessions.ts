// A population that is a table of real sessions.
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { bisectRight, minIndex, sum } from 'd3-array';
import { formatShare, SettingError } from '../../../netem/index.ts';
import { LIMITS } from '../experiment/limits.ts';
import { type Equipment, type Population, type Segment, weightedPicker } from './population.ts';
import { readSessionTable, type SessionTable } from './session-table.ts';

/** One way to divide the rows: `indexOf` gives a row's place among `names`. */
interface Division {
  readonly by: string;
  readonly names: readonly string[];
  indexOf(row: number): number;
}

const inMs = (value: number): string => `${value} ms`;

/** Each column of numbers is cut at these values, so that the result can say which players fare badly. */
const BANDS = {
  rtt: { edges: [50, 100, 200, 300, 400], spell: inMs },
  jitter: { edges: [10, 30], spell: inMs },
  loss: { edges: [0.01, 0.05], spell: formatShare },
  score: { edges: [250, 500, 1000], spell: String },
};

function bandsOf(by: keyof typeof BANDS, values: readonly number[]): Division {
  const { edges, spell } = BANDS[by];
  const between = edges.slice(1).map((edge, index) => `${spell(edges[index])} to ${spell(edge)}`);
  const bands = [`under ${spell(edges[0])}`, ...between, `${spell(edges[edges.length - 1])} or more`, 'not given'];
  return {
    by,
    names: bands.map((band) => `${by} ${band}`),
    indexOf: (row) => (Number.isNaN(values[row]) ? bands.length - 1 : bisectRight(edges, values[row])),
  };
}

function namedSegments(cells: readonly string[], file: string): Division {
  const names = [...new Set(cells)];
  if (names.length > LIMITS.segments) {
    throw new SettingError(`${file} has ${names.length} segments, and the most is ${LIMITS.segments}. Group them.`);
  }
  const places = new Map(names.map((name, index) => [name, index]));
  return {
    by: 'segment',
    names: names.map((name) => name || 'no segment'),
    indexOf: (row) => places.get(cells[row]) ?? 0,
  };
}

function equipmentOf({ rtt, jitter, loss, score }: SessionTable, row: number): Equipment {
  const network = {
    rtt: `${rtt[row]}ms`,
    jitter: `${jitter?.[row] || 0}ms`,
    loss: `${Number(((loss?.[row] || 0) * 100).toPrecision(12))}%`,
  };
  return score?.[row] ? { network, device: { score: score[row] } } : { network };
}

/** Of the values, so that the same table saved another way is the same population. */
function digestOfTable({ rtt, jitter, loss, score, weight, segment }: SessionTable): string {
  const hash = createHash('sha256').update(JSON.stringify(segment ?? null));
  for (const column of [rtt, jitter, loss, score, weight]) {
    hash
      .update(Float64Array.from(column ?? [], (value) => (Number.isNaN(value) ? -1 : Math.fround(value))))
      .update('|');
  }
  return hash.digest('hex');
}

/** Throws `SettingError`. */
export function readSessions(path: string): Population {
  const table = readSessionTable(path);
  const file = basename(path);
  const weights = table.weight ?? table.rtt.map(() => 1);
  const total = sum(weights);
  const divisions = [
    ...(table.segment ? [namedSegments(table.segment, file)] : []),
    ...(['rtt', 'jitter', 'loss', 'score'] as const).flatMap((by) => (table[by] ? bandsOf(by, table[by]) : [])),
  ].map(({ by, names, indexOf }) => {
    const sums = names.map(() => 0);
    for (let row = 0; row < weights.length; row++) sums[indexOf(row)] += weights[row];
    return { indexOf, segments: names.map((name, index): Segment => ({ by, name, share: sums[index] / total })) };
  });
  const pick = weightedPicker(weights);
  const scores = table.score ?? [Number.NaN];
  // A row without a score keeps the file's device, which is then part of the conditions.
  const exampleRows = [minIndex(scores), scores.findIndex(Number.isNaN)].filter((row) => row >= 0);
  return {
    description: `${weights.length.toLocaleString('en-US')} sessions of ${file}`,
    segments: divisions.flatMap(({ segments }) => segments.filter(({ share }) => share > 0)),
    examples: exampleRows.map((row) => ({ ...equipmentOf(table, row), pathOf: () => [] })),
    digest: digestOfTable(table),
    warnings: table.notes.map((note) => `${file}: ${note}`),
    draw(chance) {
      const row = pick(chance('session'));
      return { ...equipmentOf(table, row), segments: divisions.map(({ segments, indexOf }) => segments[indexOf(row)]) };
    },
  };
}
