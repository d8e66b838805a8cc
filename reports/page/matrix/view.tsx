import { max, range } from 'd3-array';
import type { VNode } from 'preact';
import type { Whose } from '../../overview/row.ts';
import { type ReportState, useReport } from '../context.ts';
import { Choice } from '../controls.tsx';
import type { Layout } from './grid.ts';

/** The value at which each axis is held, in every map that does not have it along a side. */
export function heldValues({ axes, choices }: ReportState): Layout['fixed'] {
  const positions = axes.map(({ name, fullValues }) => fullValues.indexOf(choices[`at.${name}`] ?? ''));
  return Object.fromEntries([...positions.entries()].filter(([, position]) => position >= 0));
}

/** `free` is what a map shows while the axis is not held. */
export function HoldChoice({ axis, label, free }: { axis: number; label: string; free: string }): VNode {
  const report = useReport();
  const { name, values, fullValues } = report.axes[axis];
  return (
    <Choice<number | undefined>
      label={label}
      value={heldValues(report)[axis]}
      options={[[undefined, free], ...values.entries()]}
      onChange={(position) => report.choose({ [`at.${name}`]: fullValues[position ?? -1] })}
    />
  );
}

/** A seat of a population holds no one player. */
function playerCount({ rows }: ReportState): number {
  return max(rows, ({ players, hasPopulation }) => (hasPopulation ? 0 : players.length)) ?? 0;
}

/** Where players differ, pooling them would hide the one who suffers, so the maps then open at the worst. */
export function whoseFigures(report: ReportState): Whose {
  const { player } = report.choices;
  if (player === 'all' || player === 'worst') return player;
  if (
    range(playerCount(report))
      .map(String)
      .includes(player ?? '')
  )
    return Number(player);
  return report.rows.some(({ hasUnlikePlayers, hasPopulation }) => hasUnlikePlayers && !hasPopulation)
    ? 'worst'
    : 'all';
}

export function whoseText(whose: Whose): string {
  return typeof whose === 'number'
    ? `player ${whose}`
    : { all: 'all players pooled', worst: 'the worst player' }[whose];
}

export function PlayerChoice(): VNode | null {
  const report = useReport();
  const options: Whose[] = ['worst', 'all', ...range(playerCount(report))];
  if (playerCount(report) < 2) return null;
  return (
    <Choice
      label="Figures of"
      value={whoseFigures(report)}
      options={options.map((whose) => [whose, whoseText(whose)])}
      onChange={(whose) => report.choose({ player: String(whose) })}
    />
  );
}
