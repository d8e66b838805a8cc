/** Reports what this thread throws and does not catch, with the stack that leads to the game's own line. */
export function onCrash(report: (reason: string) => void): void {
  const describe = (error: unknown): string =>
    error instanceof Error ? (error.stack ?? error.message) : String(error);
  self.addEventListener('error', (event) => {
    // Or a Worker's error would reach the page a second time, with no stack.
    event.preventDefault();
    report(describe(event.error ?? event.message));
  });
  self.addEventListener('unhandledrejection', ({ reason }) => report(describe(reason)));
}
