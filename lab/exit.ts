export const ExitCode = { ok: 0, failed: 1, badInput: 2, noVerdict: 3 } as const;
export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode];

/** What each of a run's verdicts exits with. */
export const EXIT_CODES = {
  passed: ExitCode.ok,
  measured: ExitCode.ok,
  failed: ExitCode.failed,
  noVerdict: ExitCode.noVerdict,
} as const;

/** Of several verdicts: a failure outranks the lack of one. */
export function worstExitCode(codes: readonly ExitCode[]): ExitCode {
  return [ExitCode.failed, ExitCode.noVerdict].find((code) => codes.includes(code)) ?? ExitCode.ok;
}

/** Bad input or a missing prerequisite. The message names the cause and the remedy, and is shown with no stack trace. */
export class InputError extends Error {
  override name = 'InputError';
}

/** The machine failed under the lab: a full disk, or a program that died. It is shown as one line, and is no verdict. */
export class MachineError extends Error {
  override name = 'MachineError';

  /** For `catch`. It says `what` happened, with the line of the error that gives the cause. Bad input stays as it is. */
  static saying(what: string): (cause: Error) => never {
    return (cause) => {
      if (cause instanceof InputError || cause instanceof MachineError) throw cause;
      // A program that died has printed its source line and its stack around the message.
      const lines = cause.message.split('\n');
      throw new MachineError(`${what}: ${lines.find((line) => /^\w*Error\b/.test(line)) ?? lines[0]}`, { cause });
    };
  }
}
