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
