export const ExitCode = { ok: 0, failed: 1, badInput: 2, noVerdict: 3 } as const;
export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode];

/** Bad input or a missing prerequisite. The message names the cause and the remedy, and is shown with no stack trace. */
export class InputError extends Error {
  override name = 'InputError';
}
