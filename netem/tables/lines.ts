import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { SettingError } from '../setting-error.ts';

const MOST_MEBIBYTES = 256;
export const MOST_ROWS = 2_000_000;

export function tooManyRows(): SettingError {
  const most = MOST_ROWS.toLocaleString('en');
  return new SettingError(`A file may have at most ${most} lines or probes. Cut out the part that you need.`);
}

/** Runs `read`, and names the file in whatever it refuses or cannot open. */
export function inFile<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof SettingError) throw new SettingError(`${path}: ${error.message}`);
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') throw new SettingError(`There is no file ${path}. Check the path.`);
    throw syscall ? new SettingError(`${path} cannot be read (${code}). Check its path and permissions.`) : error;
  }
}

/** The last one is empty if the file ends with a line's end. */
export function readLines(path: string): string[] {
  const stats = statSync(path);
  if (!stats.isFile()) throw new SettingError('This is not a file. Name the file itself.');
  if (stats.size > MOST_MEBIBYTES * 2 ** 20) {
    throw new SettingError(`A file may have at most ${MOST_MEBIBYTES} MiB. Cut out the part that you need.`);
  }
  // It follows a byte order mark: Windows PowerShell saves `ping > file` as UTF-16.
  const text = legacyHookDecode(readFileSync(path), 'utf-8');
  if (text.slice(0, 1000).includes('\0')) {
    throw new SettingError('This is not UTF-8 text. Unpack it if it is compressed, or save it as text or CSV.');
  }
  const lines = text.split(/\r*\n|\r/, MOST_ROWS + 2);
  if (lines.length > MOST_ROWS + 1) throw tooManyRows();
  return lines;
}
