import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../experiment/experiment.fixture.ts';
import { loadExperiment } from '../experiment/experiment.ts';

async function planned(text, files = {}, index = 0) {
  const dir = folderWith({ 'e.yaml': text, ...files });
  return (await loadExperiment(join(dir, 'e.yaml'))).cell(index);
}

const refusal = (text, files = {}) =>
  planned(text, files).then(
    () => 'accepted',
    ({ message }) => message.replace(/\/\S*\//g, ''),
  );
const roundTrip = ({ link: { base } }) => base.up.delay + base.down.delay;
const everyone = (cell) => cell.plans().flatMap(({ players }) => players);
const shareOf = (items, counts) => items.filter(counts).length / items.length;

const SHARES = `population:
  network: { wifi: 50%, 4g: 35%, 3g: 15% }
  device: { desktop: 67%, low-phone: 33% }
`;

test('draws networks and devices by their shares, apart from each other and for each player', async () => {
  const cell = await planned(`${SHARES}repeats: 2000`);
  const players = everyone(cell);
  const [isFar, isSlow] = [(player) => roundTrip(player) === 400, ({ client }) => client.device.slowdown > 1];
  expect(Math.abs(shareOf(players, isFar) - 0.15)).toBeLessThan(0.02);
  expect(Math.abs(shareOf(players, isSlow) - 0.33)).toBeLessThan(0.025);
  expect(Math.abs(shareOf(players.filter(isFar), isSlow) - 0.33)).toBeLessThan(0.06);
  expect(Math.abs(shareOf(cell.plans(), (plan) => plan.players.every(isFar)) - 0.0225)).toBeLessThan(0.01);
});

test('every cell meets the same people, 200 matches of them by default, and another seed meets others', async () => {
  const text = `${SHARES}matrix: { seed: [1, 2], engine.timeout: [100ms, 300ms] }`;
  const [one, other, reseeded] = await Promise.all([0, 1, 2].map((index) => planned(text, {}, index)));
  expect(everyone(one)).toHaveLength(400);
  expect(everyone(other).map(roundTrip)).toEqual(everyone(one).map(roundTrip));
  expect(everyone(reseeded).map(roundTrip)).not.toEqual(everyone(one).map(roundTrip));
});

test("a segment replaces the file's network and keeps its device, and a player's own settings adjust it", async () => {
  const cell = await planned(`
network: { rtt: 900ms, loss: 50% }
device: { slowdown: 3 }
players: [{}, { network: { rtt: 70ms } }]
population: [{ name: home, share: 100%, network: { rtt: 20ms, jitter: 2ms } }]`);
  const { players } = cell.plan(0);
  expect(players.map(roundTrip)).toEqual([20, 70]);
  expect(players.map(({ link }) => [link.base.up.jitter, link.base.up.loss.share])).toEqual([
    [2, 0],
    [2, 0],
  ]);
  expect(players[0].client.device.slowdown).toBe(3);
  expect(cell.asked().warnings).toEqual([expect.stringMatching(/^network is not used/)]);
});

test('a run pairs with a baseline only if its population is the same', async () => {
  const fingerprint = async (far, share = 15) => {
    const segments = [
      { share: `${100 - share}%`, network: 'wifi' },
      { share: `${share}%`, network: { rtt: far } },
    ];
    return (await planned(JSON.stringify({ population: segments }))).asked().conditions.fingerprint;
  };
  expect(await fingerprint('1s')).toBe(await fingerprint('1000ms'));
  expect(new Set([await fingerprint('1s'), await fingerprint('2s'), await fingerprint('1s', 20)]).size).toBe(3);
});

test.each([
  [SHARES, 'network: 3g', false],
  [SHARES, 'device: low-phone', false],
  ['population: { network: { wifi: 100% } }\n', 'device: low-phone', true],
  ['population: scored.csv\n', 'device: low-phone', false],
  ['population: some-scored.csv\n', 'device: low-phone', true],
])("with %j, the file's %s is among the conditions: %s", async (population, setting, counts) => {
  const files = { 'scored.csv': 'rtt,score\n20,500\n40,900\n', 'some-scored.csv': 'rtt,score\n20,500\n40,\n' };
  const [without, withIt] = [await planned(population, files), await planned(population + setting, files)];
  expect(withIt.fingerprint() !== without.fingerprint()).toBe(counts);
});

test.each([
  [
    'seed: 2\npopulation:\n  network: { wifi: 50%, 4g: 35% }',
    'e.yaml:3: population.network: The shares add up to 85%.',
  ],
  ['population:\n  - { share: 60% }\n  - { share: 41% }', 'e.yaml:1: population: The shares add up to 101%.'],
  ['population:\n  network:\n    wifi: 50%\n    6g: 50%', 'e.yaml:4: population.network.6g: There is no preset "6g".'],
  ['population:\n  device: { desktop: 50, low-phone: 50 }', 'e.yaml:2: population.device.desktop: 50 has no unit'],
  ['population:\n  - { share: 100% }\n  - { share: 0%, network: { rtt: 20 } }', 'e.yaml:3: population.1.network.rtt:'],
  ['population:\n  - { name: a, share: 50% }\n  - { name: a, share: 50% }', 'e.yaml:3: population.1: Two segments'],
  ['population: {}', 'e.yaml:1: population: It is empty.'],
  ['population: players.csv', 'e.yaml:1: population: There is no file players.csv.'],
])('refuses %j with its line', async (text, message) => {
  expect(await refusal(text)).toContain(message);
});

test('takes thirds that were rounded', async () => {
  expect(await refusal('population: { network: { wifi: 33.3%, 4g: 33.3%, 3g: 33.3% } }')).toBe('accepted');
});

describe('a table of sessions', () => {
  const TEXT = 'population: s.csv\nrepeats: 1000';
  const CLEAN =
    'rtt,jitter,loss,score,weight,segment\n20,2,0%,2000,3,home\n350.5,40,1.5%,250,1,train\n900,0,0%,,0,moon\n';

  test('draws whole rows by their weight', async () => {
    const cell = await planned(TEXT, { 's.csv': CLEAN });
    const players = everyone(cell);
    const far = players.filter((player) => roundTrip(player) > 20);
    expect(Math.abs(far.length / players.length - 0.25)).toBeLessThan(0.03);
    expect(new Set(far.map(roundTrip))).toEqual(new Set([350.5]));
    expect(far[0]).toMatchObject({ link: { base: { up: { jitter: 40, loss: { share: 0.015 } } } } });
    expect(far[0].client.device.slowdown).toBe(8);
    expect(cell.asked().drawn.population.segments).toEqual(
      expect.arrayContaining([
        { by: 'segment', name: 'train', share: 0.25 },
        { by: 'rtt', name: 'rtt 300 ms to 400 ms', share: 0.25 },
        { by: 'score', name: 'score 1000 or more', share: 0.75 },
      ]),
    );
  });

  test.each([
    'Sessions in May\r\n\r\nRTT (ms);Jitter;Loss (%);Score;Weight;Segment\r\n20;2;0;2000;3;home\r\n;;;;;\r\n350,5;40;1,5;250;1;train\r\n900;0;0;;0;moon\r\n',
    'id\tsegment\tping_s\tjitter_ms\tloss_fraction\tscore\tweight\n7\thome\t0.02\t2\t0\t2000\t3\n8\ttrain\t0.3505\t40\t0.015\t250\t1\n9\tmoon\t0.9\t0\t0\t\t0',
    'rtt,jitter,loss,score,weight,segment\n20ms,2ms,0,2000,3,home\n350.5 ms,40 ms,1.5,250,1,"train"\n0.9s,0,0,,0,moon\n',
  ])('is the same population when saved as %j', async (table) => {
    const [clean, other] = [await planned(TEXT, { 's.csv': CLEAN }), await planned(TEXT, { 's.csv': table })];
    expect(other.fingerprint()).toBe(clean.fingerprint());
  });

  test('has one segment for a name, in whatever letter case', async () => {
    const of = async (last) => (await planned(TEXT, { 's.csv': `rtt,segment\n20,EU\n80,${last}` })).fingerprint();
    expect(await of('eu')).toBe(await of('EU'));
    expect(await of('US')).not.toBe(await of('EU'));
  });

  test.each([
    ['rtt\n20\n30\nfast\n40', 'Line 4: "fast" in the column rtt cannot be read.'],
    ['rtt,segment\n20,a\n,b\n30,c', 'Line 3: "" in the column rtt cannot be read.'],
    ['rtt\n20\n-5', 'Line 3: "-5" in the column rtt is out of range.'],
    ['rtt,loss\n20,0\n30,0.5', 'Line 3: "0.5" in the column loss may be a percentage or a fraction.'],
    ['rtt,loss\n20,1%\n30,120%', 'Line 3: "120%" in the column loss is out of range.'],
    ['rtt,weight\n20,1\n30,\n40,1', 'Line 3: "" in the column weight cannot be read.'],
    ['rtt,weight\n20,0', 'Every weight is 0'],
    ['delay,loss\n20,1%', 'It has no column rtt'],
  ])('refuses %j', async (table, message) => {
    expect(await refusal(TEXT, { 's.csv': table })).toContain(message);
  });
});
