import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { overviewOf, renderMarkdown, resultsSchema } from '../../reports/index.ts';
import { summaryOf } from '../cli/summary.ts';
import { slowHost } from '../measure/device-checks.ts';
import { packagePath } from '../package-root.ts';
import { folderWith } from '../plan/experiment/experiment.fixture.ts';
import { loadExperiment } from '../plan/experiment/experiment.ts';
import { formatGate } from '../tools/gate/gate-text.ts';
import { gate } from '../tools/gate/index.ts';
import { ran } from './run.fixture.ts';

const TUG = { game: packagePath('lab/measure/tug.fixture.ts'), duration: '4s', warmup: '1s', network: { rtt: '80ms' } };

/** As release 0.1 would have stored them. */
function older({ stored }) {
  const added = ['playedShare', 'lostRate', 'unshownRate', 'commands.cancellable', 'playable', 'intervals', 'warning'];
  return JSON.parse(JSON.stringify(stored.results(), (key, value) => (added.includes(key) ? undefined : value)));
}

describe('a run without thresholds', () => {
  it('is measured, in the same words everywhere, with its unplayable cells and their causes', async () => {
    const run = await ran({ ...TUG, matrix: { 'network.rtt': ['40ms', '480ms'] } });
    const sentence = 'no threshold was set, and 1 of 2 cells is unplayable; both cells ran as asked.';
    expect([run.exitCode, run.verdict]).toMatchObject([0, { outcome: 'measured', sentence }]);
    expect(run.verdict.answer).toBe('The game is playable in 1 of 2 cells: where network.rtt is 40ms.');
    const texts = [summaryOf(run, 100), formatGate(gate(run.dir)), readFileSync(run.report, 'utf8')];
    for (const text of texts) expect(text).toContain(`Measured: ${sentence}`);
    for (const text of [texts[0], renderMarkdown({ results: run.stored.results() })]) {
      expect(text).toContain('One way takes 240 ms, and the timeout is 200 ms. Set engine.timeout to');
    }
  });

  it('is refused if its file is empty', async () => {
    const file = join(folderWith({ 'e.yaml': '# nothing yet\n\n' }), 'e.yaml');
    await expect(loadExperiment(file)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringContaining('The file is empty'),
    });
  });
});

describe('a game that is over early', () => {
  it('has no verdict if that was before its event, also when release 0.1 stored it as valid', async () => {
    const events = [{ at: '3s', network: { rtt: '900ms' } }];
    const run = await ran({ ...TUG, gameOptions: { over: 200 }, events, thresholds: ['cancelRate < 1%'] });
    expect(run.cells[0].reasons).toEqual([
      'the game was over 2.33 s after the warm-up, before the event at 3 s could have its effect',
    ]);
    expect([run.exitCode, run.cells[0].status, run.thresholds[0].outcome]).toEqual([3, 'invalid', 'noData']);
    const results = older(run);
    Object.assign(results.cells[0], { status: 'ok', reasons: [] });
    expect(gate(results)).toMatchObject({ exitCode: 3, results: { cells: [{ status: 'invalid' }] } });
  });

  it('has the rates of a whole match, and says how much was played', async () => {
    const run = await ran({ ...TUG, matrix: { 'gameOptions.over': [0, 130, 150, 200, 90] } });
    const [whole, ...short] = run.cells.slice(0, 4).map(({ metrics }) => metrics);
    expect([whole, ...short].map(({ playedShare }) => playedShare)).toEqual([1, 0.291667, 0.375, 0.583333]);
    for (const { wavesPerSecond } of short) expect(Math.abs(wavesPerSecond - whole.wavesPerSecond)).toBeLessThan(2);
    expect(run.cells[4].reasons).toEqual(['the game was over 0.5 s after the warm-up, too soon to measure anything']);
    expect(summaryOf(run, 100)).toMatch(/played.*\n0 +playable +100%.*\n130 +playable +29.2%/);
  });

  it('is not called better than a whole one', async () => {
    const [whole, short] = [
      await ran({ ...TUG, repeats: 2 }),
      await ran({ ...TUG, repeats: 2, gameOptions: { over: 150 } }),
    ];
    const result = gate(short.dir, { baseline: whole.dir });
    expect([result.exitCode, result.comparison.verdict]).toEqual([3, 'inconclusive']);
    expect(formatGate(result)).toContain('time played: 100% → 37.5%');
    expect(formatGate(result)).toContain(`The baseline is ${whole.dir} ("experiment" of 20`);
  });
});

it('a threshold that holds on few samples says how many it would take', async () => {
  const thresholds = ['deliveryLatency.p99 < 100ms', 'cancelRate < 0.1%', 'cancelRate < 80%', 'cancelRate == 0'];
  const run = await ran({ ...TUG, script: [{ command: 'shot', at: '0s' }], thresholds });
  expect(run.thresholds.map(({ warning }) => warning)).toEqual([
    expect.stringContaining('holds on only 2 samples, and it takes 299'),
    expect.stringContaining('holds on only 2 samples, and it takes 2,995'),
    null,
    null,
  ]);
  expect([run.exitCode, run.verdict.sentence]).toEqual([
    0,
    'all 4 thresholds hold; 2 thresholds rest on too few samples.',
  ]);
  for (const text of [summaryOf(run, 100), formatGate(gate(run.dir))])
    expect(text).toContain(run.thresholds[1].warning);
});

it('results in which a copy stands in for a failing cell are refused', async () => {
  const run = await ran({ ...TUG, matrix: { 'network.rtt': ['40ms', '480ms'] }, thresholds: ['cancelRate < 1%'] });
  const results = run.stored.results();
  for (const copy of [results.cells[0], { ...results.cells[0], id: results.cells[1].id }]) {
    const forged = { ...results, cells: [results.cells[0], copy] };
    writeFileSync(join(run.dir, 'results.json'), JSON.stringify(forged));
    for (const source of [run.dir, forged]) expect(() => gate(source)).toThrow(/damaged .*is there twice/);
  }
});

it('the headline says so if the host was slower than a device, whichever check found it', async () => {
  const planned = await (await loadExperiment({ device: 'desktop' })).cell(0);
  const results = resultsSchema.parse(JSON.parse(readFileSync(packagePath('test/samples/baseline-1.json'), 'utf8')));
  for (const warnings of [planned.asked(1).warnings, [slowHost({ score: 100 }, { hostScore: 45 })]]) {
    const slow = { ...results, cells: results.cells.with(0, { ...results.cells[0], warnings }) };
    const { sentence } = overviewOf({ results: slow }).verdict;
    expect(sentence).toContain('1 of 2 cells ran on a host slower than the device asked for');
    expect(sentence).not.toContain('as asked');
    expect(formatGate(gate(slow))).toContain('1 of 2 cells ran as asked');
  }
});

it('a cause names its player, and the terminal shows how far the players lie apart', async () => {
  const thresholds = ['players.0.cancelRate < 1%'];
  const run = await ran({
    ...TUG,
    transport: 'udp',
    thresholds,
    players: [{ network: { rtt: '20ms' } }, { network: { rtt: '500ms' } }],
  });
  expect(run.rows[0].causes[0].what).toBe(
    "100% of player 1's cancellable commands never ran, against cancelRate < 1%.",
  );
  expect(summaryOf(run, 100)).toMatch(/default +unplayable .* 0–100% +20–500 ms/);
});
