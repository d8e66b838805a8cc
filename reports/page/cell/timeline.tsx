import { max } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CloseUp } from '../../html/close-up.ts';
import { eventsOf, eventText, type MatchEvent } from '../../results/events.ts';
import type { Timeline as Seconds, Unit } from '../../results/index.ts';
import { formatFigure } from '../../results/metrics.ts';
import { attendantName, seatOf } from '../../results/places.ts';
import { colourOf, strokeOf } from '../charts/legend.tsx';
import { useWidth } from '../charts/use-width.ts';
import { Choice } from '../controls.tsx';
import { Panel } from '../layout.tsx';
import type { Cursor } from './cursor.ts';

interface Lane {
  readonly title: string;
  readonly unit: Unit;
  /** Bars of several series stand side by side. */
  readonly shape: 'lines' | 'bars';
  readonly series: readonly (readonly [key: Exclude<keyof Seconds, 'stay'>, label: string])[];
  /** The first series' colour, where the ledger has given it one. */
  readonly colour?: number;
  /** What a second without a reading means, in a lane that has others. */
  readonly gap?: string;
}

// biome-ignore format: one lane a line
const LANES: readonly Lane[] = [
  { title: 'Link delay', unit: 'ms', shape: 'lines', series: [['delayUp', 'up'], ['delayDown', 'down']], gap: 'nothing arrived' },
  { title: 'Loss', unit: 'share', shape: 'bars', series: [['lossUp', 'up'], ['lossDown', 'down']], gap: 'nothing sent' },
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
  events: readonly MatchEvent[];
  /** In seconds from the end of the warm-up. */
  at: number;
  onPoint(at: number): void;
}

/** Each reading is level for its second. With none, the line has a gap. */
function outline(values: readonly (number | null)[], span: number, y: (value: number) => number): string {
  const stroke = (value: number | null, second: number): string =>
    value === null ? '' : `${(values[second - 1] ?? null) === null ? 'M' : 'L'}${second * span} ${y(value)}h${span}`;
  return values.map(stroke).join('');
}

function LaneView({ lane, seconds, top, events, at, onPoint }: LaneProps): VNode {
  const { title, unit, shape, series, colour = 0, gap } = lane;
  const [box, width] = useWidth();
  const count = seconds.delayUp.length;
  const span = width / count;
  const second = Math.min(count - 1, Math.floor(at));
  const y = scaleLinear([0, top || 1], [HEIGHT, 14]);
  const bar = Math.min(18, (0.8 * span) / series.length);
  const bars = (values: readonly (number | null)[], index: number): string => {
    const inset = (span - bar * series.length) / 2 + index * bar;
    return values
      .map((value, second) => (value ? `M${second * span + inset} ${HEIGHT}V${y(value) - 0.5}h${bar}V${HEIGHT}z` : ''))
      .join('');
  };
  const gaps = (values: readonly (number | null)[], index: number): string =>
    bars(
      values.map((value) => (value === null ? top || 1 : 0)),
      index,
    );
  const hasGaps = gap !== undefined && top !== undefined;
  const point = ({ offsetX, buttons }: PointerEvent): void => {
    if (buttons > 0) onPoint(Math.max(0, Math.min(count, offsetX / span)));
  };
  return (
    <div class="lane">
      <p>
        <strong>{title}</strong>
        {series.map(([key, label], index) => (
          <span key={key} class="reading">
            {label && <i class="swatch" style={{ background: colourOf(colour + index) }} />}
            {label} {hasGaps && seconds[key][second] === null ? gap : formatFigure(seconds[key][second], unit)}
          </span>
        ))}
      </p>
      <div ref={box} class="chart" onPointerMove={point} onPointerDown={point}>
        <svg width={width} height={HEIGHT + 1} role="img" aria-label={`${title}, by the second`}>
          {events.map(({ from, to }, index) => (
            <rect
              key={index}
              class="event"
              x={(from * span) / 1000}
              width={((Math.min(to, 1000 * count) - from) * span) / 1000}
              height={HEIGHT}
            />
          ))}
          {hasGaps &&
            shape === 'bars' &&
            series.map(([key], index) => <path key={key} class="gap" d={gaps(seconds[key], index)} />)}
          <path class="rule" d={`M0 ${HEIGHT + 0.5}H${width}`} />
          {series.map(([key], index) =>
            shape === 'lines' ? (
              <path key={key} class="line" d={outline(seconds[key], span, y)} {...strokeOf(index)} />
            ) : (
              <path key={key} d={bars(seconds[key], index)} fill={colourOf(colour + index)} />
            ),
          )}
          <path class="cursor" d={`M${at * span} 0V${HEIGHT}`} />
          <text x={width} y="10" text-anchor="end">
            {top === undefined ? 'not measured' : top === 0 ? 'none' : `top ${formatFigure(top, unit)}`}
          </text>
        </svg>
      </div>
    </div>
  );
}

/** Every event as a band with its name. Those that befell another player are fainter. */
function EventLane({
  events,
  player,
  length,
}: {
  events: readonly MatchEvent[];
  player: number;
  length: number;
}): VNode {
  const percent = (time: number): string => `${(100 * time) / length}%`;
  return (
    <div class="lane">
      <p>
        <strong>Events</strong>
      </p>
      <ul class="events">
        {events.map((event, index) => (
          <li
            key={index}
            class={(event.player ?? player) === player ? undefined : 'others'}
            title={eventText(event)}
            style={{ left: percent(event.from), width: percent(Math.min(length, event.to) - event.from) }}
          >
            {event.player === null ? 'All' : `Player ${event.player}`}: {event.what}
          </li>
        ))}
      </ul>
    </div>
  );
}

/** When the one whose timeline it is was catching up, and then in the match. */
function StayLane({
  stay,
  length,
  leaves,
}: {
  stay: NonNullable<Seconds['stay']>;
  length: number;
  leaves: boolean;
}): VNode {
  const { from, joinedAt, to } = stay;
  const band = (start: number, end: number) => ({
    left: `${(100 * start) / length}%`,
    width: `${(100 * (end - start)) / length}%`,
  });
  const seconds = (time: number): string => `${Number((time / 1000).toFixed(1))} s`;
  return (
    <div class="lane">
      <p>
        <strong>Presence</strong>
        {joinedAt > from && (
          <span class="reading">
            came at {seconds(from)}, caught up in {formatFigure(joinedAt - from, 'ms')}
          </span>
        )}
        {leaves && <span class="reading">left at {seconds(to)}</span>}
      </p>
      <ul class="events">
        {joinedAt > from && <li class="others" title="Catching up" style={band(from, joinedAt)} />}
        {to > joinedAt && <li style={band(joinedAt, to)}>In the match</li>}
      </ul>
    </div>
  );
}

export function Timeline({ closeUp, cursor }: { closeUp: CloseUp; cursor: Cursor }): VNode {
  const { timelines, worst, conditions, seeds, match } = closeUp;
  const worstEntry = conditions.players.findIndex((_, entry) => seatOf(entry, match, conditions) === worst?.player);
  const [player, setPlayer] = useState(Math.max(0, worstEntry));
  const count = timelines[player].delayUp.length;
  const at = Math.max(0, Math.min(count, (cursor.time - conditions.warmup) / 1000));
  const second = Math.min(count - 1, Math.floor(at));
  const moveTo = (seconds: number): void => cursor.moveTo(conditions.warmup + 1000 * seconds);
  const events = eventsOf(conditions).filter(({ from }) => from < 1000 * count);
  const topOf = ({ series }: Lane): number | undefined =>
    max(
      timelines.flatMap((seconds) => series.flatMap(([key]) => seconds[key])),
      (value) => value,
    );
  const players = timelines.map((_, index) => [index, attendantName(index, conditions)] as const);
  const { stay } = timelines[player];
  const ticks = scaleLinear([0, count], [0, 1]).ticks(6).filter(Number.isInteger);
  return (
    <Panel
      title="Timeline"
      note={`The match${seeds.length > 0 ? ` with seed ${seeds[match]}` : ''}, from the end of the warm-up. All players share the scales.`}
      tools={<Choice label="Timeline of" value={player} options={players} onChange={setPlayer} />}
    >
      {events.length > 0 && <EventLane events={events} player={player} length={1000 * count} />}
      {stay && (
        <StayLane stay={stay} length={1000 * count} leaves={conditions.players[player]?.leaveAt !== undefined} />
      )}
      {LANES.map((lane) => (
        <LaneView
          key={lane.title}
          lane={lane}
          seconds={timelines[player]}
          top={topOf(lane)}
          events={events.filter((event) => (event.player ?? player) === player)}
          at={at}
          onPoint={moveTo}
        />
      ))}
      <div class="lane">
        <p>
          <strong>
            Readings at {second}–{second + 1} s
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
            value={second}
            onInput={({ currentTarget }) => moveTo(currentTarget.valueAsNumber + 0.5)}
          />
        </div>
      </div>
      <p class="note foot">
        Press or drag in a lane to move the cursor, and the replay with it. A dotted bar is a second in which nothing
        was sent.
      </p>
    </Panel>
  );
}
