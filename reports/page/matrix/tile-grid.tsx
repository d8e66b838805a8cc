import type { ComponentChildren, VNode } from 'preact';
import { useReport } from '../context.ts';
import { useShortList } from '../controls.tsx';
import type { Grid } from './grid.ts';

/** How one tile looks, and the cell that it opens. */
export interface Face {
  readonly row: number | null;
  readonly look: string;
  /** For a screen reader and the tooltip. */
  readonly text: string;
  readonly content: ComponentChildren;
  /** From 0 to 1. */
  readonly heat?: number;
}

export const NOT_RUN: Face = { row: null, look: 'missing', text: 'not run', content: 'not run' };

const MOVES: Record<string, readonly [lines: number, columns: number] | undefined> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** A grid is one stop for the Tab key; the arrows move within it. */
function moveFocus(event: KeyboardEvent): void {
  const move = MOVES[event.key];
  const cell = (event.target as HTMLElement).closest('td');
  const line = cell?.closest('tr');
  if (!move || !cell || !line) return;
  event.preventDefault();
  line
    .closest('table')
    ?.rows[line.rowIndex + move[0]]?.cells[cell.cellIndex + move[1]]?.querySelector('button')
    ?.focus();
}

/** More tiles than this are drawn on request, to keep a large matrix quick. */
const FIRST_TILES = 400;

interface Props {
  grid: Grid;
  label: string;
  /** Given the rows of a tile that has any, worst first. */
  faceOf(members: readonly number[]): Face;
}

export function TileGrid({ grid: { down, across, tiles }, label, faceOf }: Props): VNode {
  const { open, selected, rows } = useReport();
  const [lines, more] = useShortList(tiles, Math.ceil(FIRST_TILES / across.labels.length));
  const tile = (members: readonly number[], line: number, column: number): VNode => {
    const { row, look, text, content, heat } = members.length > 0 ? faceOf(members) : NOT_RUN;
    const place = row === null ? `${down.labels[line]} ${across.labels[column]}` : rows[row].label;
    return (
      <td key={column}>
        <button
          type="button"
          class={`tile ${look}`}
          style={heat === undefined ? undefined : { '--heat': heat }}
          tabIndex={line + column === 0 ? 0 : -1}
          title={`${place}: ${text}`}
          aria-label={`${place}: ${text}`}
          aria-current={members.includes(selected)}
          aria-disabled={row === null}
          data-cell={row === null ? undefined : rows[row].id}
          onKeyDown={moveFocus}
          onClick={() => row !== null && open(row)}
        >
          {content}
        </button>
      </td>
    );
  };
  return (
    <div class="scrolls tall">
      {across.title && <p class="across">{across.title} →</p>}
      <table class={`tiles${tiles.length > 8 ? ' dense' : ''}`} aria-label={label}>
        <thead>
          <tr>
            <td class="corner">{down.title && `${down.title}\u00a0↓`}</td>
            {across.labels.map((text, column) => (
              <th key={column} scope="col" style={{ width: `${100 / across.labels.length}%` }}>
                {text}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map((columns, line) => (
            <tr key={line}>
              <th scope="row">
                <span>{down.labels[line]}</span>
              </th>
              {columns.map((members, column) => tile(members, line, column))}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </div>
  );
}
