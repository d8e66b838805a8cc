import type { Cell, Comparison } from '../results/index.ts';
import type { RunHeader } from './overview.ts';
import { counted } from './wording.ts';

/** Gravest first. */
const KINDS = ['desync', 'failed', 'invalid', 'missing', 'unpaired', 'warning', 'modelled'] as const;
export type CaveatKind = (typeof KINDS)[number];

/** Something to know before trusting the figures. */
export interface Caveat {
  readonly kind: CaveatKind;
  readonly text: string;
  /** How many cells it concerns; 0 for the run as a whole. */
  count: number;
  /** The row of the cell that the text is from. */
  readonly row: number | null;
}

/** Gathers caveats as cells go by. Sentences that differ only in their numbers are one caveat. */
export class Caveats {
  private readonly found = new Map<string, Caveat>();

  addCell(cell: Cell, row: number): void {
    if (cell.status !== 'ok') this.add(cell.status, cell.reasons.length > 0 ? cell.reasons : ['No reason given.'], row);
    this.add('warning', cell.warnings, row);
    this.add('modelled', cell.modelled, row);
  }

  addRun(run: RunHeader, cells: number, comparison: Comparison | undefined): void {
    const whole = (kind: CaveatKind, text: string): void => {
      this.found.set(`${kind} ${text}`, { kind, text, count: 0, row: null });
    };
    if (cells < run.plannedCells) {
      const remedy = run.kind === 'load' ? '' : ' Complete it with --resume.';
      whole('missing', `The run was cut short: it holds ${cells} of ${counted(run.plannedCells, 'cell')}.${remedy}`);
    }
    if (run.shard) whole('missing', `This is shard ${run.shard.index} of ${run.shard.count}, not the whole matrix.`);
    for (const { expect, matched, outcome, warning } of run.thresholds) {
      if (warning) whole('warning', warning);
      if (outcome === 'noData')
        whole('missing', `${expect} ${matched ? 'has cells with no data' : 'matches no cell'}.`);
    }
    for (const warning of run.warnings) whole('warning', warning);
    for (const { reason } of comparison?.unpaired ?? []) this.add('unpaired', [reason], null);
  }

  list(): Caveat[] {
    return [...this.found.values()].sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || b.count - a.count);
  }

  private add(kind: CaveatKind, sentences: readonly string[], row: number | null): void {
    const alike = new Map(sentences.toReversed().map((text) => [`${kind} ${text.replace(/\d[\d.,]*/g, '#')}`, text]));
    for (const [key, text] of [...alike].reverse()) {
      const caveat = this.found.get(key) ?? { kind, text, count: 0, row };
      caveat.count++;
      this.found.set(key, caveat);
    }
  }
}
