import type { RefObject, VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { type GameModule, stepAt, stepLength } from '../../../engine/internal.ts';
import type { CloseUp } from '../../html/close-up.ts';
import { counted } from '../../overview/wording.ts';
import type { Moment } from '../../results/index.ts';
import { formatFigure } from '../../results/metrics.ts';
import type { Cursor } from '../cell/cursor.ts';
import { Choice } from '../controls.tsx';
import { Painter, SCREEN } from './painter.ts';
import { type Misprediction, mispredictionOf, type Playback, positionsOf } from './playback.ts';

interface Props {
  module: GameModule;
  playback: Playback;
  worst: Moment | null;
  closeUp: CloseUp;
  cursor: Cursor;
}

const SPEEDS = [0.1, 0.25, 1].map((speed) => [speed, `${speed}×`] as const);

function errorText({ moved, farthest, unmatched }: Misprediction): string {
  const parts = [
    ...(moved > 0 ? [`${counted(moved, 'entity', 'entities')} off by up to ${formatFigure(farthest, 'units')}`] : []),
    ...(unmatched > 0 ? [`${unmatched} missing or extra`] : []),
  ];
  return parts.join(', ') || 'every entity is in its place';
}

/** Moves `step` on in real time while `speed`, in steps a second, is above 0. */
function useTicking(speed: number, advance: (steps: number) => void): void {
  useEffect(() => {
    if (speed === 0) return;
    let last = performance.now();
    let frame = requestAnimationFrame(function tick(now) {
      // A tab that was hidden goes on from where it was.
      advance((Math.max(0, Math.min(100, now - last)) * speed) / 1000);
      last = now;
      frame = requestAnimationFrame(tick);
    });
    return () => cancelAnimationFrame(frame);
  }, [speed]);
}

const ARROWS: Readonly<Record<string, number | undefined>> = { ArrowLeft: -1, ArrowRight: 1 };

/** The arrow keys move the replay while it is in sight, unless the focus is on something that has its own use for them. */
function useArrowKeys(box: RefObject<HTMLElement | null>, move: (steps: number) => void): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const steps = ARROWS[event.key];
      const { top = Infinity, bottom = 0 } = box.current?.getBoundingClientRect() ?? {};
      const isTaken = (event.target as Element).closest('[type=range], select, .scrolls');
      if (!steps || isTaken || event.altKey || event.metaKey || top > innerHeight || bottom < 0) return;
      event.preventDefault();
      move(event.shiftKey ? 10 * steps : steps);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

/** Paints the screens, the true one first, and returns a caption for each player's. */
function show(
  { module, playback }: Props,
  painter: Painter,
  screens: HTMLCanvasElement[],
  step: number,
  ghosts: boolean,
): string[] {
  playback.seek(step);
  painter.paint(screens[0], playback.truth, undefined);
  const truth = positionsOf(module.game, playback.truth);
  return playback.seen.map((state, player) => {
    painter.paint(screens[player + 1], state, player);
    if (ghosts) painter.overlay(screens[player + 1], playback.truth, player);
    const lag = playback.lagOf(player);
    return [
      lag > 0 && `standing still, ${formatFigure(lag, 'steps')} behind`,
      module.game.positions && errorText(mispredictionOf(positionsOf(module.game, state), truth)),
    ]
      .filter(Boolean)
      .join('; ');
  });
}

export function Viewer(props: Props): VNode {
  const { module, playback, worst, closeUp, cursor } = props;
  const { conditions, standstills } = closeUp;
  const {
    lastStep,
    replay: { settings, players },
  } = playback;
  const stepOf = (time: number): number => Math.max(0, Math.min(lastStep, stepAt(settings, time)));
  // The middle of a step, so that rounding cannot leave the cursor in the one before.
  const timeOf = (step: number): number => (step + 0.5) * stepLength(settings);
  const [isPlaying, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(1);
  const [ghosts, setGhosts] = useState(true);
  const [captions, setCaptions] = useState<string[] | Error>([]);
  const painter = useMemo(() => new Painter(module), [module]);
  const box = useRef<HTMLDivElement>(null);
  const viewer = useRef<HTMLDivElement>(null);
  const step = stepOf(cursor.time);
  useLayoutEffect(() => cursor.moveTo((from) => worst?.at ?? from), []);
  const runs = isPlaying && step < lastStep && !(captions instanceof Error);
  useTicking(runs ? speed * settings.stepRate : 0, (steps) =>
    cursor.moveTo((from) => from + steps * stepLength(settings)),
  );
  useLayoutEffect(() => {
    try {
      setCaptions(show(props, painter, [...(box.current?.querySelectorAll('canvas') ?? [])], step, ghosts));
    } catch (error) {
      setCaptions(new Error(String(error)));
    }
  }, [step, ghosts]);
  const toggle = (): void => {
    if (step === lastStep) cursor.moveTo(0);
    setPlaying(!runs);
  };
  const pauseAt = (to: number): void => {
    setPlaying(false);
    cursor.moveTo(timeOf(to));
  };
  const moveBy = (steps: number): void => {
    setPlaying(false);
    cursor.moveTo((from) => timeOf(stepOf(timeOf(stepOf(from) + steps))));
  };
  useArrowKeys(viewer, moveBy);
  const time = `${((step * stepLength(settings) - conditions.warmup) / 1000).toFixed(2)} s · step ${step}`;
  const titles = ['What really happened', ...players.map((_, player) => `Player ${player} saw`)];
  const notes = ["the relay's log", ...(captions instanceof Error ? [] : captions)];
  return (
    <div ref={viewer} class="viewer">
      <div ref={box} class="screens">
        {titles.map((title, screen) => (
          <figure key={title}>
            <canvas {...SCREEN} role="img" aria-label={title} />
            <figcaption>
              {title} <span class="note">{notes[screen]}</span>
            </figcaption>
          </figure>
        ))}
      </div>
      {captions instanceof Error && <p class="empty">The replay cannot show this step. {captions.message}</p>}
      <div class="transport">
        <button type="button" class="primary" onClick={toggle}>
          {runs ? 'Pause' : 'Play'}
        </button>
        <button type="button" aria-label="One step back" onClick={() => moveBy(-1)}>
          ‹
        </button>
        <button type="button" aria-label="One step on" onClick={() => moveBy(1)}>
          ›
        </button>
        <input
          type="range"
          aria-label="Step of the replay"
          aria-valuetext={time}
          min="0"
          max={lastStep}
          value={step}
          onInput={({ currentTarget }) => pauseAt(currentTarget.valueAsNumber)}
        />
        <span class="clock">{time}</span>
      </div>
      <div class="controls">
        {worst && (
          <button type="button" onClick={() => pauseAt(stepOf(worst.at))}>
            Worst moment
          </button>
        )}
        <Choice label="Speed" value={speed} options={SPEEDS} onChange={setSpeed} />
        <label class="choice">
          <input type="checkbox" checked={ghosts} onChange={() => setGhosts(!ghosts)} />
          <span>Show the truth faintly on each screen</span>
        </label>
      </div>
      <p class="note foot">
        The arrow keys move by a step, and with Shift by ten. A player's screen is rebuilt from the commands and
        verdicts as they reached it, without smoothing.{' '}
        {standstills
          ? "It stands still wherever the client's did."
          : 'This run did not record when a client stood still, so the screens here never do.'}
      </p>
    </div>
  );
}
