import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { scratchFolder } from './browser.fixture.ts';
import { zerolag } from './zerolag.fixture.ts';

test('bad input names the option and the remedy', async () => {
  const taken = createServer().listen(0, '127.0.0.1');
  await once(taken, 'listening');
  onTestFinished(() => void taken.close());
  const blind = join(scratchFolder(), 'blind.ts');
  const arena = JSON.stringify(packagePath('dist/clients/arena/index.js'));
  writeFileSync(blind, `import arena from ${arena}; export default { ...arena, draw: undefined };`);
  const cases = [
    [['--rtt', '100'], /^--rtt 100: .*has no unit/],
    [['--device', 'old-fone'], /^--device old-fone: .*old-phone/],
    [['--against', 'nobody', '--loss', '1%'], /^--loss 1%: Alone there is no link/],
    [['--set', 'repeats=2'], /play takes only/],
    [['--game', blind], /add draw to its module/],
    [[packagePath('examples/fighter.ts'), '--against', 'nobody'], /^--against nobody: fighter is for 2/],
    [['--set', 'players.1.browser=guest'], /play takes no `browser`/],
    [['a.ts', '--game', 'b.ts'], /Keep one/],
    [['--port', String(taken.address().port)], /EADDRINUSE.*another --port/],
  ];
  for (const [args, message] of cases) {
    expect(await zerolag('.', 'play', ...args)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  }
});

test('each command that init prints works', async () => {
  const dir = scratchFolder();
  const printed = [...(await zerolag(dir, 'init')).stdout.matchAll(/^ +zerolag (.*?) +#/gm)];
  expect(printed).toHaveLength(3);
  for (const args of printed.map(([, line]) => line.split(' '))) {
    const child = zerolag(dir, ...args, '--set', 'duration=2s', ...(args[0] === 'run' ? ['--list'] : []));
    if (args[0] === 'play') child.stdout.once('data', () => child.kill('SIGINT'));
    expect(await child, args[0]).toMatchObject({ exitCode: 0 });
  }
});
