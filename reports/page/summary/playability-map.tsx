import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Axis } from '../../overview/axes.ts';
import { figureLabel, figureText, type Row, standingWord } from '../../overview/row.ts';
import { counted } from '../../overview/wording.ts';
import { useReport } from '../context.ts';
import { Panel } from '../layout.tsx';
import { Icon, STANDING_TONES } from '../marks.tsx';
import { gridOf } from '../matrix/grid.ts';
import { type Face, NOT_RUN, TileGrid } from '../matrix/tile-grid.tsx';

const MOST_ALONG_A_SIDE = 12;

/** The first axis, and as many more as leave the map small enough to be seen whole. The rest fold into its tiles. */
function fitting(axes: readonly Axis[], side: readonly number[]): number[] {
  const size = (count: number): number =>
    side.slice(0, count).reduce((tiles, axis) => tiles * axes[axis].values.length, 1);
  return side.filter((_, index) => index === 0 || size(index + 1) <= MOST_ALONG_A_SIDE);
}

/** Networks go down and devices across. Where the matrix varies only one of them, another axis takes the free side. */
function sidesOf(axes: readonly Axis[]): { down: number[]; across: number[] } {
  const varied = [...axes.keys()].filter((axis) => axes[axis].values.length > 1);
  const about = (setting: string): number[] => varied.filter((axis) => axes[axis].name.split('.').includes(setting));
  const [networks, devices] = [about('network'), about('device')];
  const others = varied.filter((axis) => !networks.includes(axis) && !devices.includes(axis));
  const down = networks.length > 0 ? networks : others.splice(0, 1);
  if (devices.length > 0) return { down, across: devices };
  return down.length > 1 ? { down: down.slice(0, -1), across: down.slice(-1) } : { down, across: others.slice(0, 1) };
}

function detailOf(members: readonly Row[], expected: number): string {
  if (expected > 1)
    return `${members.filter(({ standing }) => standing === 'playable').length} of ${expected} playable`;
  const [{ standing, misses }] = members;
  if (standing === 'unplayable' && misses.length > 0)
    return `${figureLabel(misses[0].metric)}: ${figureText(misses[0].metric, misses[0].value)}`;
  return '';
}

export function PlayabilityMap(): VNode {
  const report = useReport();
  const { axes, rows, run } = report;
  const grid = useMemo(() => {
    const { down, across } = sidesOf(axes);
    return gridOf(report, { down: fitting(axes, down), across: fitting(axes, across), fixed: {} });
  }, [rows]);
  const faceOf = (members: readonly number[]): Face => {
    const worst = rows[members[0]];
    if (worst.standing === 'playable' && members.length < grid.expected) return NOT_RUN;
    const tone = STANDING_TONES[worst.standing];
    const word = standingWord(worst, run.kind);
    const detail = detailOf(
      members.map((row) => rows[row]),
      grid.expected,
    );
    const isDense = grid.tiles.length > MOST_ALONG_A_SIDE;
    const playable = members.filter((row) => rows[row].standing === 'playable').length;
    const content = (
      <>
        <strong>
          <Icon tone={tone} />
          {isDense && grid.expected > 1 ? `${playable} of ${grid.expected}` : word}
        </strong>
        {detail && !isDense && <small>{detail}</small>}
      </>
    );
    return { row: members[0], look: `standing ${tone} ${worst.standing}`, text: `${word} ${detail}`, content };
  };
  const folded =
    grid.expected > 1 && `Each tile shows the worst of ${counted(grid.expected, 'cell')}, and how many are playable.`;
  return (
    <Panel title="Where it is playable" note={folded}>
      <TileGrid grid={grid} label="Playability" faceOf={faceOf} />
      <p class="note foot">Each player needs {report.playable.join('; or ')}.</p>
    </Panel>
  );
}
