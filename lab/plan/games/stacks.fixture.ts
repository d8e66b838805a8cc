import { onTestFinished } from 'vitest';

/** For one test, lets Node write stack traces, as in the command. Vitest's do not follow a game's source map. */
export function useNodeStacks() {
  const { prepareStackTrace } = Error;
  Error.prepareStackTrace = undefined;
  onTestFinished(() => {
    Error.prepareStackTrace = prepareStackTrace;
  });
}
