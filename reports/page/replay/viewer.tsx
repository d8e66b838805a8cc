import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { type GameModule, stepAt, stepLength } from '../../../engine/internal.ts';
import { counted } from '../../overview/wording.ts';
import type { Moment } from '../../results/index.ts';
import { formatFigure } from '../../results/metrics.ts';
import { Choice } from '../controls.tsx';
import { Painter, SCREEN } from './painter.ts';
import { type Misprediction, mispredictionOf, type Playback, positionsOf } from './playback.ts';

interface Props {
  module: GameModule;
  playback: Playback;
  worst: Moment | null;
  /** In ms. Times are shown from its end, as in the timeline. */
  warmup: number;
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
    return module.game.positions ? errorText(mispredictionOf(positionsOf(module.game, state), truth)) : '';
  });
}

export function Viewer(props: Props): VNode {
  const { module, playback, worst, warmup } = props;
  const {
    lastStep,
    replay: { settings, players },
  } = playback;
  const opening = Math.min(lastStep, stepAt(settings, worst?.at ?? warmup));
  const [position, setPosition] = useState(opening);
  const [isPlaying, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(1);
  const [ghosts, setGhosts] = useState(true);
  const [captions, setCaptions] = useState<string[] | Error>([]);
  const painter = useMemo(() => new Painter(module), [module]);
  const box = useRef<HTMLDivElement>(null);
  const step = Math.floor(position);
  const runs = isPlaying && step < lastStep && !(captions instanceof Error);
  useTicking(runs ? speed * settings.stepRate : 0, (steps) => setPosition((from) => Math.min(lastStep, from + steps)));
  useLayoutEffect(() => {
    try {
      setCaptions(show(props, painter, [...(box.current?.querySelectorAll('canvas') ?? [])], step, ghosts));
    } catch (error) {
      setCaptions(new Error(String(error)));
    }
  }, [step, ghosts]);
  const toggle = (): void => {
    if (step === lastStep) setPosition(0);
    setPlaying(!runs);
  };
  const pauseAt = (to: number): void => {
    setPlaying(false);
    setPosition(to);
  };
  const time = `${((step * stepLength(settings) - warmup) / 1000).toFixed(2)} s · step ${step}`;
  const titles = ['What really happened', ...players.map((_, player) => `Player ${player} saw`)];
  const notes = ["the relay's log", ...(captions instanceof Error ? [] : captions)];
  return (
    <div class="viewer">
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
          <button type="button" onClick={() => pauseAt(opening)}>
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
        A player's screen is rebuilt from the commands and timeouts as they reached it, without smoothing and on a CPU
        that keeps up.
      </p>
    </div>
  );
}
