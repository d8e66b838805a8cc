import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { InputError } from '../exit.ts';
import { findBrowser } from './browser.ts';
import { findK6 } from './k6.ts';

let folder;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'zerolag path '));
  vi.stubEnv('PATH', folder);
  vi.stubEnv('CHROME_PATH', '');
  vi.stubEnv('K6_PATH', '');
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

function program(name) {
  const path = join(folder, process.platform === 'win32' ? `${name}.EXE` : name);
  writeFileSync(path, '', { mode: 0o755 });
  return path;
}

test('CHROME_PATH outranks an installed browser', () => {
  program('chromium');
  vi.stubEnv('CHROME_PATH', program('my browser'));
  expect(findBrowser()).toBe(process.env.CHROME_PATH);
});

test('a CHROME_PATH that is not a program is refused, though another browser is installed', () => {
  program('chromium');
  vi.stubEnv('CHROME_PATH', folder);
  expect(findBrowser).toThrow(InputError);
  expect(findBrowser).toThrow(/CHROME_PATH is .* not a program/);
});

test('k6 is taken from K6_PATH, else from the PATH', () => {
  const installed = program('k6');
  expect(findK6()).toBe(installed);
  vi.stubEnv('K6_PATH', program('k6-custom'));
  expect(findK6()).toBe(process.env.K6_PATH);
});

test('a missing k6 is bad input, with the way to get it', () => {
  expect(findK6).toThrow(InputError);
  expect(findK6).toThrow(/Install it .* K6_PATH/);
});
