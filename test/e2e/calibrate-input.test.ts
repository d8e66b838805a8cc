import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from './browser.fixture.ts';
import { zerolag } from './zerolag.fixture.ts';

test.each([
  [['--out', 'kept.json'], /kept\.json exists.*--overwrite/],
  [['--out', 'no/such.json'], /cannot be written/],
  [['--vary', 'entities=5'], /2 to 12 numbers/],
  [['--vary', 'entitys=5,50'], /entitys.*entities/],
  [['--set', 'device=old-phone'], /Set only/],
  [['missing.ts'], /no game at/],
  [['arena', '--serve'], /takes no game/],
])('calibrate %j is refused before anything is measured', async (args, message) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'kept.json'), 'mine');
  expect(await zerolag(cwd, 'calibrate', ...args)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(message),
  });
  expect(readFileSync(join(cwd, 'kept.json'), 'utf8')).toBe('mine');
  expect(existsSync(join(cwd, 'arena.costs.json'))).toBe(false);
});
