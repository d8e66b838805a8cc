import { max } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CloseUp } from '../../html/close-up.ts';
import { seatOf } from '../../results/cell.ts';
import type { Timeline as Seconds, Unit } from '../../results/index.ts';
import { formatFigure } from '../../results/metrics.ts';
import { colourOf, strokeOf } from '../charts/legend.tsx';
import { useWidth } from '../charts/use-width.ts';
import { Choice } from '../controls.tsx';
import { Panel } from '../layout.tsx';

interface Lane {
  readonly title: string;
  readonly unit: Unit;
  /** Bars of several series stand side by side. */
  readonly shape: 'lines' | 'bars';
  readonly series: readonly (readonly [key: keyof Seconds, label: string])[];
  /** The first series' colour, where the ledger has given it one. */
  readonly colour?: number;
}

// biome-ignore format: one lane a line
const LANES: readonly Lane[] = [
  { title: 'Link delay', unit: 'ms', shape: 'lines', series: [['delayUp', 'up'], ['delayDown', 'down']] },
  { title: 'Loss', unit: 'share', shape: 'bars', series: [['lossUp', 'up'], ['lossDown', 'down']] },
  { title: 'Waves', unit: '/s', shape: 'lines', series: [['waves', 'all'], ['rollbacks', 'rollbacks']] },
  { title: 'Deepest rollback', unit: 'steps', shape: 'bars', series: [['depth', '']] },
  { title: 'Timeouts', unit: 'count', shape: 'bars', series: [['deferred', 'deferred'], ['cancelled', 'cancelled']], colour: 1 },
  { title: 'Staleness', unit: 'ms', shape: 'bars', series: [['staleness', '']] },
  { title: 'CPU cost', unit: 'ms/s', shape: 'lines', series: [['cpu', '']] },
];

const HEIGHT = 46;

interface LaneProps {
  lane: Lane;
  seconds: Seconds;
  /** The highest of any player, so that players can be compared. Undefined if none has a reading. */
  top: number | undefined;
  cursor: number;
  onPoint(second: number): void;
}

/** Each reading is level for its second. With none, the line has a gap. */
function outline(values: readonly (number | null)[], span: number, y: (value: number) => number): string {
  const stroke = (value: number | null, second: number): string =>
    value === null ? '' : `${(values[second - 1] ?? null) === null ? 'M' : 'L'}${second * span} ${y(value)}h${span}`;
  return values.map(stroke).join('');
}

function LaneView({ lane, seconds, top, cursor, onPoint }: LaneProps): VNode {
  const { title, unit, shape, series, colour = 0 } = lane;
  const [box, width] = useWidth();
  const count = seconds.delayUp.length;
  const span = width / count;
  const y = scaleLinear([0, top || 1], [HEIGHT, 14]);
  const bar = Math.min(18, (0.8 * span) / series.length);
  const bars = (values: readonly (number | null)[], index: number): string => {
    const inset = (span - bar * series.length) / 2 + index * bar;
    return values
      .map((value, second) => (value ? `M${second * span + inset} ${HEIGHT}V${y(value) - 0.5}h${bar}V${HEIGHT}z` : ''))
      .join('');
  };
  const point = ({ offsetX }: PointerEvent): void =>
    onPoint(Math.max(0, Math.min(count - 1, Math.floor(offsetX / span))));
  return (
    <div class="lane">
      <p>
        <strong>{title}</strong>
        {series.map(([key, label], index) => (
          <span key={key} class="reading">
            {label && <i class="swatch" style={{ background: colourOf(colour + index) }} />}
            {label} {formatFigure(seconds[key][cursor], unit)}
          </span>
        ))}
      </p>
      <div ref={box} class="chart" onPointerMove={point} onPointerDown={point}>
        <svg width={width} height={HEIGHT + 1} role="img" aria-label={`${title}, by the second`}>
          <rect class="cursor" x={cursor * span} width={Math.max(1, span)} height={HEIGHT} />
          <path class="rule" d={`M0 ${HEIGHT + 0.5}H${width}`} />
          {series.map(([key], index) =>
            shape === 'lines' ? (
              <path key={key} class="line" d={outline(seconds[key], span, y)} {...strokeOf(index)} />
            ) : (
              <path key={key} d={bars(seconds[key], index)} fill={colourOf(colour + index)} />
            ),
          )}
          <text x={width} y="10" text-anchor="end">
            {top === undefined ? 'not measured' : top === 0 ? 'none' : `top ${formatFigure(top, unit)}`}
          </text>
        </svg>
      </div>
    </div>
  );
}

export function Timeline({ closeUp: { timelines, worst, conditions, seeds, match } }: { closeUp: CloseUp }): VNode {
  const worstEntry = timelines.findIndex((_, entry) => seatOf(entry, match, conditions) === worst?.player);
  const [player, setPlayer] = useState(Math.max(0, worstEntry));
  const count = timelines[player].delayUp.length;
  const worstSecond = worst ? Math.floor((worst.at - conditions.warmup) / 1000) : 0;
  const [cursor, setCursor] = useState(Math.max(0, Math.min(count - 1, worstSecond)));
  const topOf = ({ series }: Lane): number | undefined =>
    max(
      timelines.flatMap((seconds) => series.flatMap(([key]) => seconds[key])),
      (value) => value,
    );
  const players = timelines.map((_, index) => [index, `Player ${index}`] as const);
  const ticks = scaleLinear([0, count], [0, 1]).ticks(6).filter(Number.isInteger);
  return (
    <Panel
      title="Timeline"
      note={`The match${seeds.length > 0 ? ` with seed ${seeds[match]}` : ''}, from the end of the warm-up. All players share the scales.`}
      tools={<Choice label="Timeline of" value={player} options={players} onChange={setPlayer} />}
    >
      {LANES.map((lane) => (
        <LaneView
          key={lane.title}
          lane={lane}
          seconds={timelines[player]}
          top={topOf(lane)}
          cursor={cursor}
          onPoint={setCursor}
        />
      ))}
      <div class="lane">
        <p>
          <strong>
            Readings at {cursor}–{cursor + 1} s
          </strong>
        </p>
        <div>
          <div class="time-axis">
            {ticks.map((second) => (
              <span
                key={second}
                style={{ left: `${(100 * second) / count}%`, translate: `${(-100 * second) / count}%` }}
              >
                {second} s
              </span>
            ))}
          </div>
          <input
            type="range"
            aria-label="Second of the timeline"
            min="0"
            max={count - 1}
            value={cursor}
            onInput={({ currentTarget }) => setCursor(currentTarget.valueAsNumber)}
          />
        </div>
      </div>
      {conditions.events.length > 0 && <p class="note foot">Events: {conditions.events.join('; ')}</p>}
    </Panel>
  );
}
