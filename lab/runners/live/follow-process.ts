import type { ProcessTree } from '../../host/process-tree.ts';
import type { ShellCommand } from '../../host/shell-command.ts';
import { sleepUntil } from '../../host/waiting.ts';
import type { ProcessReport } from './native-record.ts';
import { type Schedule, windowsOf } from './windows.ts';

/** Reads a native command's CPU time, memory and sockets through the measured time, and stops it for each freeze. */
export async function followProcess(
  command: ShellCommand,
  tree: ProcessTree,
  schedule: Schedule,
  origin: number,
): Promise<ProcessReport> {
  await sleepUntil(origin + schedule.measured.from);
  let before = tree.usage();
  let memory = 0;
  const windows = [];
  const sockets = new Map<string, ProcessReport['sockets'][number]>();
  let looking: Promise<void> = Promise.resolve();
  const look = async (): Promise<void> => {
    for (const { inode, protocol, port, peerPort } of await tree.sockets()) {
      sockets.set(`${inode} ${peerPort}`, { protocol, port, peerPort });
    }
  };
  for (const { from, to, isFrozen } of windowsOf(schedule)) {
    if (isFrozen) command.signal('SIGSTOP');
    await sleepUntil(origin + to);
    const after = tree.usage();
    if (isFrozen) command.signal('SIGCONT');
    // A child that nobody waits for takes its time with it when it ends.
    windows.push({ from, to, busy: Math.max(0, after.cpu - before.cpu) });
    memory = Math.max(memory, after.memory);
    before = after;
    looking = looking.then(look);
  }
  await looking;
  return { windows, memory, sockets: [...sockets.values()] };
}
