import { type ChildProcessByStdio, spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { FirstFailure } from './waiting.ts';

/** In ms. */
const TIME_TO_END = 2000;
const KEPT_OUTPUT = { characters: 4000, lines: 15 };
/** A stack would push out the message above it. */
const STACK_OR_BLANK = /^\s*(at .*)?$/;

/** A user's shell command that is to stay running, and every process that it starts. */
export class ShellCommand {
  readonly failure = new FirstFailure();
  private pid: number | undefined;
  private closed: Promise<unknown> = Promise.resolve();
  private output = '';

  /** `name` starts each message. Lines of its output that match `routine` are left out of messages. */
  constructor(
    private readonly name: string,
    private readonly routine?: RegExp,
  ) {}

  /** The process leads a session of its own. Its streams give text. */
  run(command: string, cwd: string, variables: Record<string, string>): ChildProcessByStdio<null, Readable, Readable> {
    const env = { ...process.env, ...variables };
    const child = spawn(command, { shell: true, cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    this.pid = child.pid;
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this.output = (this.output + text).slice(-KEPT_OUTPUT.characters);
      });
    }
    this.closed = new Promise((resolve) => child.on('close', resolve));
    child.on('error', (error) => this.failure.report(this.error(`could not be started in ${cwd}: ${error.message}`)));
    child.on('exit', async (code, signal) => {
      // Its last words may still be in the pipe.
      await Promise.race([this.closed, sleep(100)]);
      this.failure.report(this.error(`ended by itself (${signal ?? `exit code ${code}`})`));
    });
    return child;
  }

  async end(): Promise<void> {
    this.signal('SIGTERM');
    this.signal('SIGCONT');
    await Promise.race([this.closed, sleep(TIME_TO_END)]);
    this.signal('SIGKILL');
  }

  /** Says `what` of it, with the last lines that it printed. */
  error(what: string): Error {
    const printed = stripVTControlCharacters(this.output).split(/[\r\n]/);
    const whole = this.output.length === KEPT_OUTPUT.characters && printed.length > 2 ? printed.slice(1) : printed;
    const lines = whole.filter((line) => !STACK_OR_BLANK.test(line) && !this.routine?.test(line));
    const silence = this.output.trim() === '' ? ' It printed nothing.' : '';
    const words = lines.length > 0 ? ` It printed:\n${lines.slice(-KEPT_OUTPUT.lines).join('\n')}` : silence;
    return new Error(`${this.name} ${what}.${words}`);
  }

  signal(name: NodeJS.Signals): void {
    try {
      if (this.pid) process.kill(-this.pid, name);
    } catch {
      // None of its processes is left.
    }
  }
}
