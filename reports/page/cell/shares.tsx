import { max, sum } from 'd3-array';
import type { VNode } from 'preact';
import type { PlayerResult } from '../../results/index.ts';
import { colourOf } from '../charts/legend.tsx';
import { useReport } from '../context.ts';
import { Panel, Table } from '../layout.tsx';
import { Value } from '../marks.tsx';

type Part = readonly [name: string, label: string];
type Players = { players: readonly PlayerResult[] };

/** A bar for each player, split into parts, above the figures themselves. */
function Shares({ players, parts, totals }: Players & { parts: readonly Part[]; totals: readonly Part[] }): VNode {
  const longest = max(players, ({ metrics }) => sum(parts, ([name]) => metrics[name])) || 1;
  const figures = (name: string): VNode[] =>
    players.map(({ metrics }, player) => <Value key={player} name={name} value={metrics[name]} />);
  if (players.every(({ metrics }) => parts.every(([name]) => (metrics[name] ?? null) === null))) {
    return <p class="empty">Not measured in this cell.</p>;
  }
  const rows = [
    ...parts.map(([name, label], series) => [
      <>
        <i class="swatch" style={{ background: colourOf(series) }} />
        {label}
      </>,
      ...figures(name),
    ]),
    ...totals.map(([name, label]) => [<strong key="label">{label}</strong>, ...figures(name)]),
  ];
  return (
    <>
      {players.map(({ metrics }, player) => (
        <div key={player} class="share">
          <span class="note">Player {player}</span>
          <div>
            {parts.map(([name, label], series) => {
              const width = `${(100 * (metrics[name] ?? 0)) / longest}%`;
              return (
                Boolean(metrics[name]) && <i key={name} title={label} style={{ width, background: colourOf(series) }} />
              );
            })}
          </div>
        </div>
      ))}
      <Table columns={['', ...players.map((_, player) => `Player ${player}`)]} rows={rows} />
    </>
  );
}

const OUTCOMES: readonly Part[] = [
  ['commands.onTime', 'On time'],
  ['commands.deferred', 'Deferred'],
  ['commands.cancelled', 'Cancelled'],
  ['commands.dropped', 'Dropped'],
  ['commands.unresolved', 'Unresolved'],
];

export function Ledger({ players }: Players): VNode {
  const totals: Part[] = [
    ['commands.issued', 'Issued'],
    ['commands.cancellable', 'Of those, cancellable'],
    ['cancelRate', 'Never ran ÷ cancellable'],
    ['deferRate', 'Deferred ÷ the others'],
  ];
  return (
    <Panel
      title="Ledger"
      note="What became of each player's commands, over all matches. A late command is cancelled or deferred, as the game declares."
    >
      <Shares players={players} parts={OUTCOMES} totals={totals} />
    </Panel>
  );
}

const PHASES: readonly Part[] = [
  ['cpu.step', 'Steps'],
  ['cpu.copy', 'Copies'],
  ['cpu.hash', 'Hashes'],
  ['cpu.view', 'View (page thread)'],
  ['cpu.network', 'Network (page thread)'],
  ['cpu.waiting', "Throttle's waiting, not work"],
];

export function CpuByPhase({ players }: Players): VNode {
  const { rows, selected } = useReport();
  const source = rows[selected].runner === 'sim' ? "Modelled from the game's costs" : 'Measured';
  const totals: Part[] = [
    ['cpuMsPerSecond', "Simulator's thread"],
    ['resimulationRatio', 'Steps simulated ÷ played'],
  ];
  return (
    <Panel title="CPU by phase" note={`${source}. A thread is full at 1,000 ms/s.`}>
      <Shares players={players} parts={PHASES} totals={totals} />
    </Panel>
  );
}
