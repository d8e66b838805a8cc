import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from './browser.fixture.ts';
import { zerolag } from './zerolag.fixture.ts';

it('tells a device that its figures are saved only if they are, and else why not', async () => {
  const cwd = scratchFolder();
  const file = join(cwd, 'device.json');
  const serving = zerolag('.', 'calibrate', '--serve', '--out', file);
  const [url] = /http:\/\/127\.0\.0\.1:\S+/.exec(String(await once(serving.stdout, 'data')));
  const load = async (from) => new URL(/runDevicePage\('(.*)'\)/.exec(await (await fetch(from)).text())[1], from);
  const post = async (to) => (await fetch(to, { method: 'POST', body: '{"score":500,"frameRate":360}' })).text();

  expect(await (await fetch(new URL('/', url))).text()).toMatch(/whole address/);
  const [first, reloaded] = [await load(url), await load(`${url}/`)];
  expect(await post(first)).toMatch(/opened again/);
  writeFileSync(file, "another command's");
  expect(await post(reloaded)).toMatch(/device.json exists/);
  expect(readFileSync(file, 'utf8')).toBe("another command's");

  rmSync(cwd, { recursive: true });
  expect(await post(await load(url))).toMatch(/its folder is missing/);

  mkdirSync(cwd);
  const saved = { score: 500, frameRate: 240 };
  expect(JSON.parse(await post(await load(url)))).toEqual(saved);
  expect((await serving).exitCode).toBe(0);
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject(saved);
});
