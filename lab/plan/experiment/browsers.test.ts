import { expect, test } from 'vitest';
import { UNTHROTTLED } from '../../../clients/internal.ts';
import { loadExperiment } from './experiment.ts';

const cellOf = async (settings) => (await loadExperiment({ runner: 'browser', ...settings })).cell(0);

test("a player's browser replaces the file's, and Chromium is the same as none", async () => {
  const cell = await cellOf({ browser: 'firefox', players: [{}, { browser: 'chromium' }] });
  expect(cell.plan(0).players.map(({ browser }) => browser)).toEqual(['firefox', undefined]);
  expect(cell.asked().conditions.players[0].device).toBe('unthrottled, 60 fps, in Firefox');
  const [none, chromium, firefox] = await Promise.all(
    [undefined, 'chromium', 'firefox'].map(
      async (browser) => (await cellOf({ browser })).asked().conditions.fingerprint,
    ),
  );
  expect(chromium).toBe(none);
  expect(firefox).not.toBe(none);
});

test('guests are unthrottled, and each keeps its number from seat to seat', async () => {
  const players = [{ browser: 'guest' }, {}, { browser: 'guest', device: 'low-phone' }];
  const cell = await cellOf({ device: 'old-phone', rotateSeats: true, repeats: 3, players });
  expect([0, 1].map((repeat) => cell.plan(repeat).players.map(({ guest }) => guest))).toEqual([
    [0, undefined, 1],
    [1, 0, undefined],
  ]);
  expect(cell.plan(0).players.map(({ client }) => client.device)).toEqual([
    UNTHROTTLED,
    expect.objectContaining({ score: 125 }),
    UNTHROTTLED,
  ]);
  expect(cell.asked().warnings).toEqual([expect.stringContaining('device does nothing to a guest')]);
});

test.each(['firefox', 'guest'])('%s is warned of in sim, and refused where it cannot play', async (browser) => {
  const players = [{}, { browser }];
  expect((await loadExperiment({ players })).warnings).toEqual([expect.stringMatching(/^sim has no browsers/)]);
  await expect(cellOf({ runner: 'docker', players })).rejects.toThrow(/players.1.browser: .*only Chromium/);
  const game = { server: 'node server.js', url: 'http://localhost:$PORT/' };
  await expect(cellOf({ game, browser })).rejects.toThrow(/browser: Only a game on ZeroLag/);
});
