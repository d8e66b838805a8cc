import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COUNTER_GAME, folderWith } from './experiment.fixture.ts';
import { loadExperiment } from './experiment.ts';

const cellOf = async (settings) => (await loadExperiment(settings)).cell(0);

test("a player's own reaction wins over the file's, and is part of the conditions", async () => {
  const cell = await cellOf({ script: 'hunter', reaction: '180ms', players: [{}, { reaction: 0 }] });
  expect(cell.plan(0).players.map(({ client }) => client.script)).toEqual([
    { name: 'hunter', reaction: 180 },
    { name: 'hunter', reaction: 0 },
  ]);
  const quick = await cellOf({ script: 'hunter' });
  expect(cell.asked().conditions.fingerprint).not.toBe(quick.asked().conditions.fingerprint);
});

test('a reaction needs a unit, and on a schedule it gets a warning', async () => {
  await expect(cellOf({ players: [{}, { reaction: 180 }] })).rejects.toThrow(/players\.1\.reaction: 180 has no unit/);
  expect((await cellOf({ reaction: '180ms' })).asked().warnings).toEqual([expect.stringContaining('does nothing')]);
});

test('a game needs randomArgs only for a scheduled command without args', async () => {
  const source = COUNTER_GAME.replace(/ {2}randomArgs.*\n/, '').replace(
    'every: 100',
    'every: 100, args: { amount: 1 }',
  );
  const game = join(folderWith({ 'game.ts': source }), 'game.ts');
  expect((await cellOf({ game })).plan(0).players[0].client.script).toHaveLength(1);
  await expect(cellOf({ game, script: [{ command: 'add', at: '1s' }] })).rejects.toThrow('add randomArgs.add');
});
