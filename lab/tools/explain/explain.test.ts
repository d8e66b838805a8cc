import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { COUNTER, ran, SHORT } from '../../run/run.fixture.ts';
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

  it('is told from the replay, and agrees with the full one, if the match does not play again as stored', async () => {
    const network = { rtt: '380ms', jitter: '30ms', loss: '20%' };
    const { dir, cells } = await ran({ ...SHORT, repeats: 1, network });
    const choices = ['shoot', 'move'].flatMap((command) => [undefined, 300, 900, 1500].map((at) => ({ command, at })));
    const full = [];
    for (const choice of choices) full.push(await explain(dir, choice));
    expect(new Set(full.map(({ outcome }) => outcome)).size).toBe(4);

    const file = join(dir, 'results.json');
    writeFileSync(file, readFileSync(file, 'utf8').replace(`"${cells[0].finalHashes[0]}"`, '"00000000"'));
    const timesOf = ({ lines }) =>
      lines.filter(({ text }) => /^player . (issues|receives)|seals/.test(text)).map(({ at }) => at);
    for (const story of full) {
      const stored = await explain(dir, { player: story.player, sequence: story.sequence });
      expect(stored).toMatchObject({ command: story.command, outcome: story.outcome, neededTimeout: null });
      expect(stored.warning).toContain('does not play again');
      expect(timesOf(stored)).toEqual(timesOf(story).map((at) => expect.closeTo(at, 1)));
      if (story.neededTimeout === null) continue;
      expect(Number(/at most (\d+) ms/.exec(stored.conclusion)[1])).toBeGreaterThanOrEqual(story.neededTimeout);
    }
  });

  it('warns that the match broke off', async () => {
    const { dir } = await ran({ ...ONE, gameOptions: { fault: 'throw' } });
    expect((await explain(dir)).warning).toMatch(/broke off.*out of cheese/);
  });
});
