import { greatest, groups, maxIndex } from 'd3-array';
import { capitalised } from '../overview/wording.ts';
import type { Cell } from '../results/index.ts';
import { figureNamed, formatFigure } from '../results/metrics.ts';
import { circumstancesOf } from './circumstances.ts';
import { DIAGNOSES, type Finding } from './diagnoses.ts';
import type { Miss } from './playable.ts';

/** Why a cell is unplayable, in three sentences: what went wrong, why, and what would mend it. */
export interface Cause extends Finding {
  readonly what: string;
  /** Null for a threshold. */
  readonly player: number | null;
}

const MOST_CAUSES = 3;

/** Each share says what it is a share of. */
const SHARES: Readonly<Record<string, ((share: string, whose: string) => string) | undefined>> = {
  cancelRate: (share, whose) => `${share} of ${whose} cancellable commands never ran`,
  deferRate: (share, whose) => `${share} of ${whose} executeLater commands ran late`,
  lostRate: (share, whose) => `${share} of ${whose} commands never ran`,
  unshownRate: (share, whose) => `${share} of the commands that ran never reached ${whose} screen`,
  chokedShare: (share, whose) => `${whose} simulator was behind for ${share} of the time`,
};

/** `12% of player 1's cancellable commands never ran, against cancelRate < 1%` */
export function missText({ expect, metric, value, isBroken, player }: Miss): string {
  const { label = metric, unit = 'count' } = figureNamed(metric) ?? {};
  if (player === null) {
    return `${expect}, but it ${value === null ? 'was not measured' : `is ${formatFigure(value, unit)}`}`;
  }
  const whose = `player ${player}'s`;
  if (!isBroken) return `nothing shows whether player ${player} has ${expect}`;
  if (value === null)
    return `none of ${metric.startsWith('input') ? 'its own' : "the others'"} commands reached ${whose} screen`;
  if (metric === 'frameTime.count') return `${whose} screen drew no frame`;
  const figure = formatFigure(value, unit);
  const name = label.replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase()).replace(/, (\w+)$/, ' ($1)');
  return `${SHARES[metric]?.(figure, whose) ?? `${whose} ${name} is ${figure}`}, against ${expect}`;
}

export function missSentence(miss: Miss): string {
  const text = miss.player === null ? `The threshold is ${missText(miss)}` : missText(miss);
  return `${capitalised(text)}.`;
}

export function causeText({ what, why, remedy }: Cause): string {
  return [what, why, remedy].filter(Boolean).join(' ');
}

/** A threshold that names no player is laid to the one with the highest figure. */
function playerOf({ player, expect, metric }: Miss, { players }: Cell): number {
  const named = /^\s*players\.(\d+)\./.exec(expect)?.[1];
  return (
    player ??
    (named
      ? Number(named)
      : Math.max(
          0,
          maxIndex(players, ({ metrics }) => metrics[metric]),
        ))
  );
}

const UNEXPLAINED: Finding = {
  brief: '',
  why: '',
  remedy: 'The limit command finds the value of a setting at which it holds.',
};

function diagnose(miss: Miss, cell: Cell): Finding {
  const player = playerOf(miss, cell);
  // The diagnoses explain why a figure is high. A screen without frames is the one that is too low.
  const isTooLow = miss.expect.includes('>') && miss.metric !== 'frameTime.count';
  if (isTooLow || player >= cell.players.length) return UNEXPLAINED;
  const at = circumstancesOf(cell, player);
  for (const diagnosis of DIAGNOSES[figureNamed(miss.metric)?.metric ?? ''] ?? []) {
    const finding = diagnosis(at, miss.value ?? Infinity);
    if (finding) return finding;
  }
  return UNEXPLAINED;
}

/** A player's own commands and device come before what it saw of the others', which may be their doing. */
function isSecondHand({ metric, player }: Miss): boolean {
  return player === null || /^(deliveryLatency|unshownRate)/.test(metric);
}

/** One for each explanation that fits, told of the player who fared worst. */
export function causesOf(cell: Cell, misses: readonly Miss[]): Cause[] {
  const worstOfEach = groups(misses, ({ expect, player }) => `${player === null} ${expect}`)
    .flatMap(([, alike]) => greatest(alike, ({ value }) => value ?? Infinity) ?? [])
    .sort((one, other) => Number(isSecondHand(one)) - Number(isSecondHand(other)));
  const diagnosed = worstOfEach.map((miss) => ({ miss, finding: diagnose(miss, cell) }));
  const explained = diagnosed.filter(({ finding }) => finding !== UNEXPLAINED);
  return groups(explained.length > 0 ? explained : diagnosed, ({ finding }) => finding.why.replace(/\d[\d.,]*/g, '#'))
    .slice(0, MOST_CAUSES)
    .map(([, [{ miss, finding }]]) => ({
      what: missSentence(miss),
      player: miss.player,
      ...finding,
      brief: finding.brief || `misses ${miss.expect}`,
    }));
}
