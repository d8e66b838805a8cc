import { max, min, range } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import { line } from 'd3-shape';
import type { VNode } from 'preact';
import { figureLabel, figureText } from '../../overview/row.ts';
import { figureNamed } from '../../results/metrics.ts';
import { colourOf, Legend, strokeOf } from './legend.tsx';
import { useWidth } from './use-width.ts';

/** A null value breaks the line. */
export type Point = readonly [x: number, value: number | null, interval?: readonly [low: number, high: number] | null];
type Tick = readonly [x: number, text: string];

/** Named places at 0, 1, 2 and so on; or a scale from 0 to its last tick. */
export type Along = { readonly title: string } & (
  | { readonly labels: readonly string[] }
  | { readonly ticks: readonly Tick[] }
);

interface Props {
  figure: string;
  lines: readonly { readonly label: string; readonly points: readonly Point[] }[];
  along: Along;
  height?: number;
  /** Leaves the legend to the caller, for charts that share one. */
  bare?: boolean;
}

/** Of the charts' type, in pixels, at its widest. */
const LETTER = 6.2;
const GAP = 10;
/** A label is cut to fit its place, but to no less than this: then some are left out. */
const FEWEST_LETTERS = 8;
/** A longer line is a curve, and its points are not marked. */
const MOST_DOTS = 14;

function ticksOf(along: Along, width: number): readonly Tick[] {
  if ('ticks' in along) return along.ticks;
  const letters = Math.max(FEWEST_LETTERS, Math.floor((width / along.labels.length - GAP) / LETTER));
  const labels = along.labels.map((text) => (text.length > letters ? `${text.slice(0, letters - 1)}…` : text));
  const room = LETTER * (max(labels, ({ length }) => length) ?? 1) + GAP;
  const every = Math.ceil((labels.length * room) / width);
  return range(0, labels.length, every).map((x) => [x, labels[x]]);
}

export function LineChart({ figure, lines, along, height = 220, bare }: Props): VNode {
  const [box, width] = useWidth();
  const highest = max(lines, ({ points }) => max(points, ([, value, interval]) => interval?.[1] ?? value)) ?? 0;
  const lowest = min(lines, ({ points }) => min(points, ([, value, interval]) => interval?.[0] ?? value)) ?? 0;
  const bottom = height - (along.title ? 38 : 22);
  const y = scaleLinear([Math.min(0, lowest), Math.max(highest, figureNamed(figure)?.floor ?? 1)], [bottom, 8]).nice(3);
  const levels = y.ticks(3).map((value) => [value, figureText(figure, value)] as const);
  const left = LETTER * (max(levels, ([, text]) => text.length) ?? 0) + 8;
  const ticks = ticksOf(along, width - left);
  const domain = 'labels' in along ? [-0.5, along.labels.length - 0.5] : [0, ticks.at(-1)?.[0] ?? 1];
  const x = scaleLinear(domain, [left, width - 16]);
  const path = line<Point>(
    ([at]) => x(at),
    ([, value]) => y(value ?? 0),
  ).defined(([, value]) => value !== null);
  return (
    <div ref={box} class="chart">
      <svg
        width={width}
        height={height}
        role="img"
        aria-label={`${figureLabel(figure)} by ${along.title || 'percentile'}`}
      >
        {levels.map(([value, text]) => (
          <g key={value} transform={`translate(0 ${y(value)})`}>
            <path class="rule" d={`M${left} 0H${width}`} />
            <text x={left - 8} dy="0.32em" text-anchor="end">
              {text}
            </text>
          </g>
        ))}
        {ticks.map(([at, text]) => (
          <text key={at} x={x(at)} y={bottom + 16} text-anchor="middle">
            {text}
          </text>
        ))}
        <text x={(left + width) / 2} y={height - 4} text-anchor="middle">
          {along.title}
        </text>
        {lines.map(({ label, points }, series) => (
          <g key={series}>
            <path
              class="whiskers"
              d={points.map(([at, , ends]) => (ends ? `M${x(at)} ${y(ends[0])}V${y(ends[1])}` : '')).join('')}
              stroke={colourOf(series)}
            />
            <path class="line" d={path(points) ?? ''} {...strokeOf(series)} />
            {points.length <= MOST_DOTS &&
              points.map(
                ([at, value], index) =>
                  value !== null && (
                    <circle key={index} cx={x(at)} cy={y(value)} r="3" fill={colourOf(series)}>
                      <title>{`${label} ${figureText(figure, value)}`}</title>
                    </circle>
                  ),
              )}
          </g>
        ))}
      </svg>
      {!bare && lines.length > 1 && <Legend of="lines" labels={lines.map(({ label }) => label)} />}
    </div>
  );
}
