import type { VNode } from 'preact';
import { commonGround, explainCommand, sufferers } from '../overview/population.ts';
import { counted } from '../overview/wording.ts';
import type { PopulationResult } from '../results/index.ts';
import { formatFigure } from '../results/metrics.ts';
import { RangeBar } from './charts/range-bar.tsx';
import { useReport } from './context.ts';
import { Heading, Panel, Table } from './layout.tsx';

function Segments({ segments }: PopulationResult): VNode {
  const rows = segments.map(({ name, share, playableRate, playableRateWithout, playersServed }) => [
    <>
      {name} <span class="note">{formatFigure(share, 'share')}</span>
    </>,
    ...[playableRate, playableRateWithout, playersServed].map((one, column) => <RangeBar key={column} share={one} />),
  ]);
  const columns = [
    'Segment, and its share of players',
    'Playable matches with one',
    'Without one',
    'Its own players served',
  ];
  return (
    <Panel title="By segment" note="A player is served if they meet every condition of a playable match themselves.">
      <Table columns={columns} words={4} rows={rows} />
    </Panel>
  );
}

/** The selected cell's matches by who played them, below the playable share of every cell. */
export function Population(): VNode {
  const { rows, selected, select, populations } = useReport();
  const shown = populations.find(({ row }) => row === selected) ?? populations[0];
  const { result } = shown;
  return (
    <div class="stack">
      <Heading
        title="Population"
        note={`${shown.description}. ${counted(result.judged, 'match', 'matches')} in ${populations.length > 1 ? rows[shown.row].label : 'all'}; intervals are at 95%.`}
      />
      <div class="pair">
        <Panel title="Playable matches">
          <Table
            columns={['Cell', 'Share of matches']}
            words={2}
            rows={populations.map(({ row, share }) => [
              <button
                key="cell"
                type="button"
                class="link"
                aria-current={row === shown.row}
                onClick={() => select(row)}
              >
                {rows[row].label}
              </button>,
              <RangeBar key="share" share={share} />,
            ])}
          />
        </Panel>
        <Panel title="What the unplayable matches have in common">
          <div class="stack">
            {result.unplayable === 0 && <p class="empty">No match was unplayable.</p>}
            {commonGround(result).map((sentence) => (
              <p key={sentence}>{sentence}</p>
            ))}
          </div>
        </Panel>
      </div>
      <Segments {...result} />
      {result.worst.length > 0 && (
        <Panel
          title="The worst matches"
          note="The first is the one that the cell's replay shows. In the run's folder, each line below tells what became of a command."
        >
          <ul class="entries">
            {result.worst.map((bad) => (
              <li key={bad.match}>
                <strong>Match {bad.match}</strong>
                <div>
                  <p>{sufferers(bad).join(' ')}</p>
                  <p class="reproduce">
                    <code>{explainCommand('.', rows[shown.row].id, bad)}</code>
                  </p>
                </div>
              </li>
            ))}
          </ul>
        </Panel>
      )}
    </div>
  );
}
