import type { VNode } from 'preact';
import { counted } from '../../overview/wording.ts';
import type { Outcome } from '../../verdicts/run-verdict.ts';
import { useReport } from '../context.ts';
import { Icon, type Tone } from '../marks.tsx';
import { Capacity } from './capacity.tsx';
import { Caveats } from './caveats.tsx';
import { PlayabilityMap } from './playability-map.tsx';
import { Thresholds } from './thresholds.tsx';
import { WorstCells, WorstChanges } from './worst.tsx';

const TONES: Record<Outcome, Tone> = { passed: 'good', failed: 'bad', noVerdict: 'doubt', measured: 'plain' };

/** What a lead reads in two minutes. */
export function Summary(): VNode {
  const { run, verdict, rows, matches, baseline } = useReport();
  const tone = TONES[verdict.outcome];
  const facts = [
    run.game,
    run.runner === 'sim' ? 'sim runner (virtual time)' : `${run.runner.replaceAll(',', ' and ')} runner`,
    counted(rows.length, 'cell'),
    ...(matches > 0 ? [counted(matches, 'match', 'matches')] : []),
    `${run.timing.started.slice(0, 16).replace('T', ' ')} UTC`,
  ];
  return (
    <>
      <h1>{run.name}</h1>
      <p class="note">{facts.join(' · ')}</p>
      {verdict.answer && <p class="answer">{verdict.answer}</p>}
      <p class={`verdict ${tone}`}>
        <Icon tone={tone} />
        <span>
          <strong>{verdict.word}:</strong> {verdict.sentence}
        </span>
      </p>
      <div class="summary">
        <div class="stack">
          {rows.length > 0 && (run.kind === 'load' ? <Capacity /> : <PlayabilityMap />)}
          {run.thresholds.length > 0 && <Thresholds />}
        </div>
        <div class="stack">
          {baseline && <WorstChanges baseline={baseline} />}
          {(rows.some(({ causes }) => causes.length > 0) || (!baseline && rows.length > 1)) && <WorstCells />}
          <Caveats />
        </div>
      </div>
    </>
  );
}
