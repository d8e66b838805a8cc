// Folders that are named after the process that made them, so that a later one can tell those in use from those that a
// killed process left behind.
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';

/** A process id means something only on its own machine, and outside any other container. */
const MACHINE = createHash('sha256')
  .update(`${hostname()} ${statSync('/proc/self/ns/pid', { throwIfNoEntry: false })?.ino}`)
  .digest('hex')
  .slice(0, 6);

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export function makeOwnedFolder(parent: string, prefix: string): string {
  return mkdtempSync(join(parent, `${prefix}-${MACHINE}-${process.pid}-`));
}

/** Those in `parent` that processes of this machine have made. */
export function ownedFolders(parent: string, prefix: string): { path: string; pid: number; isInUse: boolean }[] {
  const start = `${prefix}-${MACHINE}-`;
  return readdirSync(parent).flatMap((name) => {
    const pid = name.startsWith(start) && Number(/^(\d+)-\w{6}$/.exec(name.slice(start.length))?.[1]);
    return pid ? { path: join(parent, name), pid, isInUse: isRunning(pid) } : [];
  });
}

export function removeFolder(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 5 });
}

/** Removes this user's folders whose processes have ended. */
export function removeAbandoned(parent: string, prefix: string): void {
  for (const { path, isInUse } of ownedFolders(parent, prefix)) {
    if (!isInUse && statSync(path, { throwIfNoEntry: false })?.uid === (process.getuid?.() ?? 0)) removeFolder(path);
  }
}
