import type { VNode } from 'preact';
import {
  effortText,
  estimateText,
  type TuningFile,
  toPaste,
  tradeOffOf,
  troubleText,
  tuningAnswer,
  valueText,
} from '../../overview/tuning.ts';
import type { Tuning } from '../../results/index.ts';
import { cellLabel } from '../../results/places.ts';
import { Bar } from '../bar.tsx';
import { Panel, Table } from '../layout.tsx';
import { Icon } from '../marks.tsx';
import { TradeOffChart } from './trade-off-chart.tsx';

function Trials({ tuning, trials }: { tuning: Tuning; trials: Tuning['trials'] }): VNode {
  const paths = Object.keys(trials[0].written);
  const rows = trials.map((trial) => [
    Object.values(trial.written).join(', '),
    estimateText(tuning, trial),
    valueText(tuning.against, trial.against),
    trial.matches,
    trial.outcome === 'passes' ? 'hold' : troubleText(trial),
  ]);
  return <Table columns={[paths.join(', '), tuning.metric, tuning.against, 'Matches', 'Thresholds']} rows={rows} />;
}

function CellTuning({ tuning }: { tuning: Tuning }): VNode {
  const { best, params, trials, confirmation } = tuning;
  const [answer, ...rest] = tuningAnswer(tuning);
  const tone = best && confirmation?.holds !== false ? 'good' : 'bad';
  const front = tradeOffOf(tuning);
  return (
    <section class="stack" aria-label={cellLabel(tuning)}>
      {Object.keys(params).length > 0 && <h2>{cellLabel(tuning)}</h2>}
      <p class={`verdict ${tone}`}>
        <Icon tone={tone} />
        <span>{answer}</span>
      </p>
      <div class="pair">
        <Panel title={best ? 'Settings to paste' : 'What was found'}>
          <div class="stack">
            {best && <pre class="reproduce">{toPaste(best)}</pre>}
            {[...rest, effortText(tuning)].map((sentence) => (
              <p key={sentence}>{sentence}</p>
            ))}
            {best?.reproduce && (
              <p class="reproduce">
                The winner's matches: <code>{best.reproduce}</code>
              </p>
            )}
          </div>
        </Panel>
        {front.length > 0 && (
          <Panel
            title="The trade-off"
            note="Each dot is a candidate: larger with more matches, and hollow if it missed a threshold. The winner has a ring."
          >
            <TradeOffChart tuning={tuning} />
          </Panel>
        )}
      </div>
      {front.length > 0 && (
        <Panel
          title="Settings that no others beat in both figures"
          note="From the search. Only the winner is confirmed."
        >
          <div class="stack">
            <Trials tuning={tuning} trials={front} />
            <details>
              <summary>Every candidate</summary>
              <Trials tuning={tuning} trials={trials.toSorted((one, other) => other.matches - one.matches)} />
            </details>
          </div>
        </Panel>
      )}
    </section>
  );
}

export function TuningPage({ name, tunings }: TuningFile): VNode {
  return (
    <>
      <Bar />
      <main>
        <section aria-label="Tuning">
          <h1>Tuning {name}</h1>
          {tunings.map((tuning) => (
            <CellTuning key={tuning.id} tuning={tuning} />
          ))}
        </section>
      </main>
    </>
  );
}
