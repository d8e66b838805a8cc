import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { scratchFolder } from './browser.fixture.ts';

const manual = ['guide', 'client'].map((name) => readFileSync(packagePath('docs', `${name}.md`), 'utf8')).join('');

/** The folder of a reader who has typed in every file, with this package installed. */
export function typeIn() {
  const folder = scratchFolder();
  const placed = (path) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    return join(folder, path);
  };
  for (const [, language, first, rest] of manual.matchAll(/^```(\w+)\n(.*?)\n(.*?)^```/gms)) {
    if (language !== 'sh') writeFileSync(placed(/^(?:\/\/|#|<!--) (\S+\.\w+)/.exec(first)[1]), rest);
  }
  symlinkSync(packagePath(), placed('node_modules/zerolag-lab'));
  symlinkSync(packagePath('dist/lab/cli/main.js'), placed('node_modules/.bin/zerolag'));
  for (const tool of ['.bin/esbuild', '.bin/tsc', '@types/node']) {
    symlinkSync(packagePath('node_modules', tool), placed(`node_modules/${tool}`));
  }
  const run = (command, options = {}) =>
    execa(command, { shell: true, cwd: folder, env: { PORT: '0', npm_config_offline: 'true' }, ...options });
  const follow = (command, options) => {
    expect(manual).toContain(command);
    return run(command, options);
  };
  return { folder, run, follow };
}
