import { stepLength } from '../../../engine/internal.ts';
import type { Cell, CellDetail, Status } from '../../../reports/index.ts';
import { digestOf } from '../../plan/experiment/digest.ts';
import { cellId } from '../../plan/experiment/matrix.ts';
import type { BrowserMatch } from './browser-players.ts';
import { judgeStage, metricsOf } from './measure-stage.ts';
import type { Load, Pass } from './read-load.ts';
import { Slice } from './slice.ts';

export interface StoredCell {
  readonly cell: Cell;
  readonly detail: CellDetail;
}

const WORST_FIRST: readonly Status[] = ['desync', 'failed', 'invalid', 'ok'];

/** One stage in the results format. Its slices stand where the matches of an experiment's cell would. */
export function stageCell(load: Load, { plan, params }: Pass, index: number, slices: readonly Slice[]): StoredCell {
  const { matches, opensAt, from, to } = plan.stages[index];
  const { conditions, settings } = load.match.asked();
  const { generator, transport, written } = load;
  const id = cellId(params[index]);
  const isOpen = plan.spectators > 0 || plan.stays.some((stay) => Object.keys(stay).length > 0);
  const latecomers = isOpen ? [plan.stays, plan.spectators] : [];
  const whole = Slice.pool(slices);
  const metrics = metricsOf(whole, matches);
  const cell: Cell = {
    id,
    params: params[index],
    runner: 'load',
    ...judgeStage(whole, metrics, stepLength(plan.settings)),
    modelled: [
      `The load is ${generator === 'k6' ? 'k6' : 'Node'} running the engine's session on a fixed schedule, with no game.`,
      ...(plan.spectators > 0 ? [`Each match has ${plan.spectators} spectators, who run no game either.`] : []),
    ],
    conditions: {
      ...conditions,
      fingerprint: digestOf([
        conditions.fingerprint,
        generator,
        plan.matchLength,
        written.browser !== false,
        ...latecomers,
      ]),
      players: conditions.players.map((own, seat) => ({ ...own, ...plan.stays[seat] })),
      duration: Math.round(to - from),
      warmup: Math.round(from - opensAt),
    },
    settings: { ...settings, transport, engine: { ...settings.engine, relaySimulates: plan.simulate } },
    playable: null,
    finalHashes: [],
    intervals: {},
    desync: null,
    metrics,
    players: [],
    matches: slices.map((slice, seed) => ({ seed, status: 'ok', metrics: metricsOf(slice, matches) })),
  };
  return {
    cell,
    detail: { format: 1, id, histograms: whole.histograms(), timelineMatch: 0, players: [], worst: null },
  };
}

export function failedCell({ cell, detail }: StoredCell, reason: string): StoredCell {
  const metrics = Object.fromEntries(Object.keys(cell.metrics).map((name) => [name, null]));
  return { cell: { ...cell, status: 'failed', reasons: [reason], metrics }, detail };
}

/** Adds what the browsers measured. The two kinds of metric have no name in common. */
export function withBrowsers({ cell, detail }: StoredCell, browsers: BrowserMatch): StoredCell {
  const theirs = browsers.cell;
  const labelled = (sentences: readonly string[]): string[] => sentences.map((each) => `The browsers' match: ${each}`);
  const measured = Object.entries(theirs.metrics).filter(([, value]) => value !== null);
  return {
    cell: {
      ...cell,
      status: WORST_FIRST.find((status) => status === cell.status || status === theirs.status) ?? cell.status,
      reasons: [...cell.reasons, ...labelled(theirs.reasons)],
      warnings: [...cell.warnings, ...labelled(theirs.warnings)],
      modelled: [...cell.modelled, ...theirs.modelled],
      finalHashes: theirs.finalHashes,
      desync: theirs.desync,
      metrics: { ...cell.metrics, ...Object.fromEntries(measured) },
      players: theirs.players,
    },
    detail: {
      ...detail,
      histograms: { ...browsers.detail.histograms, ...detail.histograms },
      players: browsers.detail.players,
    },
  };
}
