import { extent } from 'd3-array';
import type { VNode } from 'preact';
import { isMeasured } from '../../overview/headline-figures.ts';
import { figureLabel, figureOf, figureText, isTrusted } from '../../overview/row.ts';
import { figureNamed } from '../../results/metrics.ts';
import { useReport } from '../context.ts';
import { Panel } from '../layout.tsx';
import { Icon } from '../marks.tsx';
import type { Grid } from './grid.ts';
import { readingOf } from './reading.ts';
import { type Face, TileGrid } from './tile-grid.tsx';
import { whoseFigures, whoseText } from './view.tsx';

/** A scale spans at least this many of the figure's smallest changes, so that a trifle is not painted as a peak. */
const LEAST_SPAN = 5;
/** From here on the tile's colour needs the other ink. */
const HOT = 0.6;

export function HeatMap({ grid, name }: { grid: Grid; name: string }): VNode {
  const report = useReport();
  const { rows } = report;
  const whose = whoseFigures(report);
  const isModelled = /^cpu/.test(name) && rows.some(({ runner }) => runner === 'sim');
  const [lowest = 0, highest = 0] = extent(rows, (row) => (isTrusted(row) ? figureOf(row, name, whose) : null));
  const { better, floor = 1 } = figureNamed(name) ?? {};
  const neutral = better === 'neither' ? 'neutral' : '';
  // Such a figure, as waves a second, is far from zero everywhere: only its differences tell.
  const bottom = neutral ? lowest : 0;
  const top = Math.max(highest, bottom + LEAST_SPAN * floor);
  const faceOf = (members: readonly number[]): Face => {
    const { row, value, isPartial } = readingOf(rows, members, grid.expected, name, whose);
    const { status } = rows[row];
    if (value === null && status !== 'ok') return { row, look: `doubt ${status}`, text: status, content: status };
    const figure = figureText(name, value);
    if (value === null) return { row, look: 'missing', text: figure, content: figure };
    const flaw = isPartial && (status === 'desync' ? 'desync' : 'some cells are not valid or did not run');
    const content = (
      <span>
        {flaw && <Icon tone={status === 'desync' ? 'bad' : 'doubt'} />}
        {figure}
      </span>
    );
    const heat = (value - bottom) / (top - bottom);
    const look = `heat ${neutral}${heat > HOT ? ' hot' : ''}${flaw ? ' flawed' : ''}`;
    return { row, look, heat, text: flaw ? `${figure} (${flaw})` : figure, content };
  };
  if (!isMeasured(report, name)) {
    return (
      <Panel title={figureLabel(name)}>
        <p class="empty">Not measured in this run.</p>
      </Panel>
    );
  }
  const scale = (
    <span class={`scale ${neutral}`} aria-hidden="true">
      {bottom && figureText(name, bottom)} <i /> {figureText(name, top)}
    </span>
  );
  return (
    <Panel
      title={figureLabel(name)}
      note={
        <>
          <code>{name}</code>
          {rows.some(({ playerCount }) => playerCount > 1) && ` · ${whoseText(whose)}`}
          {isModelled && ' · modelled in sim'}
        </>
      }
      tools={scale}
    >
      <TileGrid grid={grid} label={name} faceOf={faceOf} />
    </Panel>
  );
}
