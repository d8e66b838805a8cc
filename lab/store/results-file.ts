import { execFile } from 'node:child_process';
import { closeSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import type { Cell, Host, Results } from '../../reports/index.ts';
import { packagePath } from '../package-root.ts';

export const RESULTS = 'results.json';

export type Header = Omit<Results, 'cells'>;

export function labVersion(): string {
  return JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).version;
}

/** Null outside a repository, and without git. */
export function commitOf(dir: string): Promise<string | null> {
  return new Promise((resolve) => {
    execFile('git', ['rev-parse', '--verify', 'HEAD'], { cwd: dir }, (error, hash) =>
      resolve(error ? null : hash.trim()),
    );
  });
}

export function describeHost(): Host {
  return {
    platform: `${process.platform} ${process.arch}`,
    cpu: cpus()[0]?.model ?? 'unknown',
    cores: availableParallelism(),
    node: process.version,
    browser: null,
  };
}

/** Writes `results.json` whole or not at all, with one cell in memory at a time and one on each line. */
export function writeResults(dir: string, header: Header, cells: Iterable<Cell>): void {
  const draft = join(dir, `${RESULTS}.partial`);
  const file = openSync(draft, 'w');
  try {
    writeFileSync(file, JSON.stringify({ ...header, cells: [] }, null, 2).replace(/]\n}$/, ''));
    let separator = '';
    for (const cell of cells) {
      writeFileSync(file, `${separator}\n    ${JSON.stringify(cell)}`);
      separator = ',';
    }
    writeFileSync(file, '\n  ]\n}\n');
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  } finally {
    closeSync(file);
  }
  renameSync(draft, join(dir, RESULTS));
}
