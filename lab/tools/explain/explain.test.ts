import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { COUNTER, ran } from '../../run/run.fixture.ts';
import { explain } from './explain.ts';

const ONE = { ...COUNTER, repeats: 1 };

describe('a story', () => {
  it("is of the stored copy of the game, whatever became of the game's source", async () => {
    const { dir } = await ran(ONE);
    const story = await explain(dir);
    expect(story).toMatchObject({ command: 'add', outcome: 'onTime', warning: null });
    writeFileSync(join(dir, '../counter.ts'), 'no longer a game');
    expect(await explain(dir)).toEqual(story);
  });

  it('warns that the match ends otherwise than the stored one', async () => {
    const { dir, cells } = await ran(ONE);
    const file = join(dir, 'results.json');
    writeFileSync(file, readFileSync(file, 'utf8').replace(`"${cells[0].finalHashes[0]}"`, '"00000000"'));
    expect((await explain(dir)).warning).toContain('ends in another state');
  });

  it('warns that the match broke off', async () => {
    const { dir } = await ran({ ...ONE, gameOptions: { fault: 'throw' } });
    expect((await explain(dir)).warning).toMatch(/broke off.*out of cheese/);
  });
});
