import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../../package-root.ts';
import { COUNTER_GAME, folderWith, PING_LOG } from './experiment.fixture.ts';
import { loadExperiment } from './experiment.ts';
import { cellId } from './matrix.ts';
import { experimentJsonSchema } from './schema.ts';

async function plansOf(settings, options = {}, cell = 0) {
  return (await (await loadExperiment(settings, options)).cell(cell)).plans();
}
const idsOf = async (settings, options = {}) => (await loadExperiment(settings, options)).cells.map(({ id }) => id);
const linkOf = ({ up, down }) => ({ rtt: up.delay + down.delay, loss: up.loss.share });

describe('an experiment', () => {
  it('has a default for every setting', async () => {
    const [plan, ...others] = await plansOf(join(folderWith({ 'e.yaml': '# nothing\nevents:\n' }), 'e.yaml'));
    expect(others).toEqual([]);
    expect(plan).toMatchObject({
      transport: 'webrtc',
      relaySimulates: false,
      settings: { players: 2, seed: 1, endStep: 1320 },
    });
    expect(plan.players[1].client).toMatchObject({ measured: { from: 2000, to: 22_000 }, device: { slowdown: 1 } });
    expect(plan.players[1].client.script.map(({ command }) => command)).toContain('shoot');
  });

  it('reads JSON with tabs, and YAML as Windows saves it, alike', async () => {
    const dir = folderWith({
      'e.json': JSON.stringify({ format: 1, network: { rtt: '80ms' }, seed: 4 }, null, '\t'),
      'e.yaml': Buffer.from('\ufeffnetwork:\r\n  rtt: 0.08 s\r\n\r\nseed: 4\r\n', 'utf16le'),
    });
    const [json, yaml] = await Promise.all(['e.json', 'e.yaml'].map((name) => loadExperiment(join(dir, name))));
    expect(json.fingerprint).toBe(yaml.fingerprint);
    expect(json.fingerprint).not.toBe((await loadExperiment({ network: { rtt: '81ms' }, seed: 4 })).fingerprint);
  });

  it('opens the stored sample of format 1', async () => {
    const { cells, thresholds } = await loadExperiment(packagePath('test/samples/experiment-1.yaml'));
    expect([cells.length, thresholds.length]).toEqual([6, 2]);
  });

  it('is described by the published schema', async () => {
    // `npx vitest run lab/plan/experiment -u` writes it anew.
    const input = JSON.stringify(experimentJsonSchema(), null, 2);
    const { stdout: text } = await execa({
      input,
      preferLocal: true,
      stripFinalNewline: false,
    })`biome format --stdin-file-path=schema.json`;
    expect(text).toContain('"jitter"');
    await expect(text).toMatchFileSnapshot(packagePath('experiment.schema.json'));
  });

  it('lets sim give steps a fixed cost without a cost model', async () => {
    const baseDir = folderWith({ 'counter.ts': COUNTER_GAME });
    const [plan] = await plansOf({ game: 'counter.ts', device: { stepCost: '5ms' } }, { baseDir });
    expect(plan.players[0].client.device.stepCost).toBe(5);
  });
});

describe('the matrix', () => {
  const matrix = { 'network.loss': ['0.5%', '2%'], 'players.1.device': ['desktop', 'old-phone'] };

  it('varies the last axis fastest, and names cells readably', async () => {
    expect(await idsOf({ matrix })).toEqual([
      'network.loss-0.5pct_players.1.device-desktop',
      'network.loss-0.5pct_players.1.device-old-phone',
      'network.loss-2pct_players.1.device-desktop',
      'network.loss-2pct_players.1.device-old-phone',
    ]);
  });

  it('keeps ids safe and apart, whatever the values', () => {
    const values = [
      '../a',
      '..\\a',
      'a b',
      'a-b',
      'A-b',
      '$(a)',
      '',
      '.',
      { a: 'b' },
      'x'.repeat(999),
      `${'x'.repeat(999)}y`,
    ];
    const ids = values.map((value) => cellId({ script: value }));
    expect(new Set(ids.map((id) => id.toLowerCase())).size).toBe(values.length);
    for (const id of ids) expect(id).toMatch(/^\w[\w.-]{0,140}\w$/);
  });

  it('reaches into a count of players and into a preset', async () => {
    const [{ players }] = await plansOf({ players: 3, network: '4g', matrix }, {}, 3);
    const [{ players: preset }] = await plansOf({ network: '4g' });
    expect(players.map(({ client }) => client.device.slowdown > 1)).toEqual([false, true, false]);
    expect(linkOf(players[2].link.base)).toEqual({ rtt: linkOf(preset[0].link.base).rtt, loss: 0.02 });
  });

  it('applies a part after its whole, in whichever order they were written', async () => {
    const [plan] = await plansOf(
      { matrix: { 'network.loss': ['5%'], network: ['3g'] } },
      { set: ['network.rtt=10ms'] },
    );
    expect(linkOf(plan.players[0].link.base)).toEqual({ rtt: 10, loss: 0.05 });
  });

  it("takes an axis of slowdowns in place of the device's preset", async () => {
    const [plan] = await plansOf({
      device: { preset: 'old-phone', frameRate: 20 },
      matrix: { 'device.slowdown': [3] },
    });
    expect(plan.players[0].client.device).toMatchObject({ slowdown: 3, frameRate: 20 });
  });

  it('is narrowed, replaced and extended from the command line', async () => {
    const file = { matrix: { seed: [1, 2] } };
    expect(await idsOf(file, { set: ['seed=7'] })).toEqual(['seed-7']);
    expect(await idsOf(file, { set: ['matrix.seed=null', 'matrix.network.rtt=[1s, 2s]'] })).toEqual([
      'network.rtt-1s',
      'network.rtt-2s',
    ]);
    expect((await idsOf(file, { runner: 'sim,browser' })).slice(0, 2)).toEqual([
      'seed-1_runner-sim',
      'seed-1_runner-browser',
    ]);
  });
});

describe('seeds', () => {
  const seedsOf = (plans) =>
    plans.map(({ settings, players }) => [settings.seed, ...players.map(({ link }) => link.seed)]);

  it("depend on the file's seed and the repeat alone", async () => {
    const file = { repeats: 3, matrix: { 'network.rtt': ['20ms', '80ms'] } };
    expect(seedsOf(await plansOf(file, {}, 1))).toEqual(seedsOf(await plansOf({ repeats: 3 })));
  });

  it('are shared by no two repeats, links or neighbouring seeds', async () => {
    const all = [await plansOf({ repeats: 50, seed: 1 }), await plansOf({ repeats: 50, seed: 2 })]
      .flatMap(seedsOf)
      .flat();
    expect(new Set(all).size).toBe(300);
  });

  it('choose the share of matches that the relay simulates', async () => {
    const simulated = async (simulate) =>
      (await plansOf({ repeats: 1000, relay: { simulate } })).filter((plan) => plan.relaySimulates).length;
    expect([await simulated('never'), await simulated('always')]).toEqual([0, 1000]);
    expect(Math.abs((await simulated('10%')) - 100)).toBeLessThan(30);
  });
});

describe('players and events', () => {
  it("adjusts the defaults by a player's values, and replaces them by a preset", async () => {
    const [{ players }] = await plansOf({
      network: { rtt: '80ms', loss: '7%' },
      device: { slowdown: 2 },
      players: [
        { network: { rtt: '300ms' }, device: { frameRate: 30 } },
        { network: '3g', device: 'desktop', script: 'idle' },
      ],
    });
    expect(linkOf(players[0].link.base)).toEqual({ rtt: 300, loss: 0.07 });
    expect(players[0].client.device).toMatchObject({ slowdown: 2, frameRate: 30 });
    expect(linkOf(players[1].link.base).loss).not.toBe(0.07);
    expect(players[1].client).toMatchObject({ device: { slowdown: 1 }, script: [] });
  });

  it('lays overlapping events over each other, for the players they name', async () => {
    const [{ players }] = await plansOf({
      duration: '10s',
      network: { rtt: '80ms' },
      events: [
        { at: '1s', for: '4s', network: { rtt: '300ms' } },
        { at: '3s', for: '20s', player: 1, network: { loss: '50%' } },
        { at: '2s', for: '2s', player: 0, freeze: true },
        { at: '1s', for: '2s', player: 0, freeze: true },
      ],
    });
    const changes = players.map(({ link }) =>
      link.changes.map(({ from, to, spec }) => ({ from, to, ...linkOf(spec) })),
    );
    expect(changes).toEqual([
      [{ from: 3000, to: 7000, rtt: 300, loss: 0 }],
      [
        { from: 3000, to: 5000, rtt: 300, loss: 0 },
        { from: 5000, to: 7000, rtt: 300, loss: 0.5 },
        { from: 7000, to: 12_000, rtt: 80, loss: 0.5 },
      ],
    ]);
    expect(players.map(({ client }) => client.freezes)).toEqual([[{ from: 3000, to: 6000 }], []]);
  });

  it('goes on in a recording where the last repeat ended', async () => {
    const dir = folderWith({
      'sub/e.yaml': 'network: { trace: ../ping.txt }\nduration: 1s\nrepeats: 3',
      'ping.txt': PING_LOG,
    });
    const plans = await plansOf(join(dir, 'sub/e.yaml'));
    expect(plans.map(({ players }) => players[0].link.traceShift)).toEqual([0, 3000, 6000]);
  });

  it('gives conditions a fingerprint that leaves out what is under test', async () => {
    const of = async (settings) => (await (await loadExperiment(settings)).cell(0)).asked().conditions.fingerprint;
    expect(await of({ seed: 9, repeats: 2, engine: { timeout: '1s' }, gameOptions: { entities: 3 } })).toBe(
      await of({}),
    );
    const others = [
      {},
      { network: '3g' },
      { device: 'old-phone' },
      { script: 'idle' },
      { players: 3 },
      { events: [{ freeze: true }] },
    ];
    expect(new Set(await Promise.all(others.map(of))).size).toBe(others.length);
  });
});

it('narrowing an axis leaves out the thresholds for its other values, with a warning', async () => {
  const thresholds = ['40ms', '80ms'].map((rtt) => ({ where: { 'network.rtt': rtt }, expect: 'cancelRate < 1%' }));
  const settings = { matrix: { 'network.rtt': ['40ms', '80ms'] }, thresholds };
  const narrowed = await loadExperiment(settings, { set: ['network.rtt=80ms'] });
  expect(narrowed.thresholds).toEqual([thresholds[1]]);
  expect(narrowed.warnings).toEqual([expect.stringContaining('is not judged')]);
  await expect(loadExperiment({ ...settings, matrix: { 'network.rtt': ['80ms'] } })).rejects.toThrow('matches no cell');
});
