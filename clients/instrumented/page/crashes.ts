/** `name@place`, as Firefox and Safari write a line of a stack. */
const OTHER_FRAME = /^[^\s@]*(?: code)?@(\S+:\d+:\d+)$/gm;

/** The message and then the stack, in Chromium's form whatever the browser. The error may be another frame's. */
export function describeThrown(error: unknown): string {
  const { stack, message } = Object(error) as Partial<Error>;
  if (typeof stack !== 'string') return String(error);
  const frames = stack.replace(OTHER_FRAME, '    at $1');
  return message && !frames.includes(`: ${message}`) ? `${String(error)}\n${frames}` : frames;
}

/** Reports what this thread throws and does not catch, with the stack that leads to the game's own line. */
export function onCrash(report: (reason: string) => void): void {
  self.addEventListener('error', (event) => {
    // Or a Worker's error would reach the page a second time, with no stack.
    event.preventDefault();
    report(describeThrown(event.error ?? event.message));
  });
  self.addEventListener('unhandledrejection', ({ reason }) => report(describeThrown(reason)));
}
