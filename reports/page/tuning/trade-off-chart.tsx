import { extent, max } from 'd3-array';
import { scaleLinear, scaleSqrt } from 'd3-scale';
import { line } from 'd3-shape';
import type { VNode } from 'preact';
import { estimateText, settingsText, tradeOffOf, valueText } from '../../overview/tuning.ts';
import type { Tuning } from '../../results/index.ts';
import { colourOf, strokeOf } from '../charts/legend.tsx';
import { useWidth } from '../charts/use-width.ts';

const FRAME = { height: 260, top: 24, bottom: 220, left: 58, right: 28 };

type Trial = Tuning['trials'][number];

export function TradeOffChart({ tuning }: { tuning: Tuning }): VNode {
  const [box, width] = useWidth();
  const { metric, against, best } = tuning;
  const trials = tuning.trials.filter((trial) => trial.value !== null && trial.against !== null);
  const spanOf = (read: (trial: Trial) => number | null): number[] => extent(trials, read).map((end) => end ?? 0);
  const x = scaleLinear(
    spanOf((trial) => trial.against),
    [FRAME.left + 10, width - FRAME.right],
  ).nice(4);
  const y = scaleLinear(
    spanOf((trial) => trial.value),
    [FRAME.bottom, FRAME.top],
  ).nice(4);
  const radius = scaleSqrt([0, max(trials, ({ matches }) => matches) ?? 1], [2, 6]);
  const placeOf = (trial: Trial): [number, number] => [x(trial.against ?? 0), y(trial.value ?? 0)];
  return (
    <div ref={box} class="chart">
      <svg width={width} height={FRAME.height} role="img" aria-label={`${metric} against ${against}`}>
        <text y="10">{metric}</text>
        {y.ticks(4).map((value) => (
          <g key={value} transform={`translate(0 ${y(value)})`}>
            <path class="rule" d={`M${FRAME.left} 0H${width}`} />
            <text x={FRAME.left - 8} dy="0.32em" text-anchor="end">
              {valueText(metric, value)}
            </text>
          </g>
        ))}
        {x.ticks(4).map((value) => (
          <text key={value} x={x(value)} y={FRAME.bottom + 20} text-anchor="middle">
            {valueText(against, value)}
          </text>
        ))}
        <text x={(FRAME.left + width) / 2} y={FRAME.height - 3} text-anchor="middle">
          {against}
        </text>
        <path class="line" d={line()(tradeOffOf(tuning).map(placeOf)) ?? ''} {...strokeOf(0)} />
        {trials.map((trial) => {
          const name = settingsText(trial);
          return (
            <g key={name} transform={`translate(${placeOf(trial)})`} stroke={colourOf(trial.tradeOff ? 0 : 5)}>
              <title>{`${name}: ${estimateText(tuning, trial)}`}</title>
              <circle
                r={radius(trial.matches)}
                fill={trial.outcome === 'passes' ? colourOf(trial.tradeOff ? 0 : 5) : 'none'}
              />
              {best && name === settingsText(best) && (
                <circle r="10" fill="none" stroke={colourOf(2)} stroke-width="2" />
              )}
            </g>
          );
        })}
      </svg>
    </div>
  );
}
