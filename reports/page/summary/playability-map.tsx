import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Axis } from '../../overview/axes.ts';
import { boundsText, judgedText, type Row, standingWord, type Whose } from '../../overview/row.ts';
import { counted } from '../../overview/wording.ts';
import { useReport } from '../context.ts';
import { Panel } from '../layout.tsx';
import { Icon, STANDING_TONES } from '../marks.tsx';
import { gridOf } from '../matrix/grid.ts';
import { type Face, NOT_RUN, TileGrid } from '../matrix/tile-grid.tsx';
import { HoldChoice, heldValues, whoseFigures } from '../matrix/view.tsx';

const MOST_ALONG_A_SIDE = 12;
const MOST_NAMED = 3;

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

/** The row as it stands for one player: others' misses are not that player's. */
function forPlayer(row: Row, whose: Whose): Row {
  if (typeof whose !== 'number' || row.standing !== 'unplayable' || row.hasPopulation) return row;
  const misses = row.misses.filter(({ player }) => player === whose);
  if (misses.length === 0)
    return { ...row, standing: whose < row.playerCount ? 'playable' : 'unjudged', misses, causes: [] };
  return { ...row, misses, causes: row.causes.filter(({ player }) => player === whose) };
}

/** Of several cells in one tile, which are playable: by name, where one axis tells them apart. */
function foldedDetail(axes: readonly Axis[], members: readonly Row[], expected: number): string {
  const playable = members.filter(({ standing }) => standing === 'playable');
  const varying = [...axes.keys()].filter((axis) => members.some(({ at }) => at[axis] !== members[0].at[axis]));
  if (playable.length === 0 && members[0].causes.length > 0) return members[0].causes[0].brief;
  if (varying.length !== 1 || playable.length === 0 || playable.length > MOST_NAMED || playable.length === expected) {
    return `${playable.length} of ${expected} playable`;
  }
  const { name, values } = axes[varying[0]];
  const named = playable
    .map(({ at }) => at[varying[0]])
    .sort((a, b) => a - b)
    .map((position) => values[position]);
  return `playable with ${name.split('.').at(-1)} ${named.join(', ')}`;
}

function detailOf(row: Row, whose: Whose): string {
  const { causes, misses, standing, playableInterval, hasPopulation, playerCount } = row;
  if (hasPopulation && row.status === 'ok') return playableInterval ? boundsText('playableRate', playableInterval) : '';
  const who = typeof whose === 'number' ? '' : judgedText(row);
  if (standing !== 'unplayable') return row.hasUnlikePlayers ? who : '';
  const isSome = new Set(misses.flatMap(({ player }) => player ?? [])).size < playerCount;
  const cause = causes[0]?.brief ?? `misses ${misses[0].expect}`;
  const culprit = row.hasUnlikePlayers && who && causes[0]?.player != null ? `player ${causes[0].player}: ` : '';
  return isSome && who ? `${who}: ${cause}` : culprit + cause;
}

export function PlayabilityMap(): VNode {
  const report = useReport();
  const { axes, rows, run } = report;
  const whose = whoseFigures(report);
  const sides = sidesOf(axes);
  const layout = { down: fitting(axes, sides.down), across: fitting(axes, sides.across), fixed: heldValues(report) };
  const grid = useMemo(() => gridOf(report, layout), [rows, JSON.stringify(layout)]);
  const isDense = grid.tiles.length > MOST_ALONG_A_SIDE;
  const faceOf = (members: readonly number[]): Face => {
    const judged = members.map((row) => forPlayer(rows[row], whose));
    const first = Math.max(
      0,
      judged.findIndex(({ standing }) => standing !== 'playable'),
    );
    const worst = judged[first];
    if (worst.standing === 'playable' && members.length < grid.expected) return NOT_RUN;
    const tone = STANDING_TONES[worst.standing];
    const word = standingWord(worst, run.kind);
    const detail =
      grid.expected > 1 && !worst.hasPopulation ? foldedDetail(axes, judged, grid.expected) : detailOf(worst, whose);
    const playable = judged.filter(({ standing }) => standing === 'playable').length;
    const content = (
      <>
        <strong>
          <Icon tone={tone} />
          {isDense && grid.expected > 1 ? `${playable} of ${grid.expected}` : word}
        </strong>
        {detail && !isDense && <small>{detail}</small>}
      </>
    );
    return { row: members[first], look: `standing ${tone} ${worst.standing}`, text: `${word} ${detail}`, content };
  };
  const notes = [
    typeof whose === 'number' && `For player ${whose} alone.`,
    grid.expected > 1 && `Each tile shows the worst of ${counted(grid.expected, 'cell')}, and which are playable.`,
  ];
  const folded = [...axes.keys()].filter(
    (axis) => axes[axis].values.length > 1 && !layout.down.includes(axis) && !layout.across.includes(axis),
  );
  const holds = folded.map((axis) => (
    <HoldChoice key={axis} axis={axis} label={`Hold ${axes[axis].name}`} free="any" />
  ));
  const thresholds = run.thresholds.length > 0 ? ' A cell must also break no threshold.' : '';
  return (
    <Panel
      title="Where it is playable"
      note={notes.filter(Boolean).join(' ')}
      tools={<div class="controls">{holds}</div>}
    >
      <TileGrid grid={grid} label="Playability" faceOf={faceOf} />
      <p class="note foot">
        Each player needs {report.playable.join('; or ').replace(/ ([<>=!]=?) /g, '\u00a0$1\u00a0')}.{thresholds}
      </p>
    </Panel>
  );
}
