// What every command does about a machine that fails under it.
import { fstatSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { ExitCode, MachineError } from '../exit.ts';
import { makeOwnedFolder, removeAbandoned, removeFolder } from '../host/owned-folders.ts';

/** A stack is for a fault in the lab. A refusal by the system is one line. */
export function describeFailure(error: unknown): unknown {
  if (error instanceof MachineError) return error.message;
  return error instanceof Error && 'syscall' in error ? `The system refused: ${error.message}` : error;
}

/** Output that was lost leaves no verdict. A reader that has had enough, such as `head`, has lost nothing. */
export function guardOutput(): void {
  // With no listener, a limit on file size would kill the process instead of failing the write.
  process.on('SIGXFSZ', () => {});
  const { stdout } = process;
  if (fstatSync(stdout.fd).isFile()) {
    // Node's own takes a write that the disk cut short for a whole one.
    stdout._write = (chunk, _, done) => {
      try {
        writeFileSync(stdout.fd, chunk);
        done();
      } catch (error) {
        done(error as Error);
      }
    };
  }
  let lost: Error | undefined;
  stdout.on('error', (error) => {
    if (error.code !== 'EPIPE') lost ??= error;
  });
  process.on('exit', () => {
    if (!lost) return;
    console.error(`The output could not be written: ${lost.message}`);
    process.exitCode = ExitCode.noVerdict;
  });
}

/**
 * Gathers the temporary files of this process and of all that it starts, such as a browser's profile, in one folder.
 * That goes when the process ends or, if it is killed, when the next command starts.
 */
export function gatherTemporaryFiles(): void {
  const shared = tmpdir();
  try {
    const own = makeOwnedFolder(shared, 'zerolag');
    process.env[process.platform === 'win32' ? 'TEMP' : 'TMPDIR'] = own;
    process.on('exit', () => removeFolder(own));
    removeAbandoned(shared, 'zerolag');
  } catch {
    // Many commands need no temporary folder, and the others say what is wrong with it.
  }
}
