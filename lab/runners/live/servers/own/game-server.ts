import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import getPort from 'get-port';
import type { Address } from '../../../../../netem/index.ts';
import { FirstFailure } from '../../../../host/waiting.ts';
import { destinationOf, fillIn } from '../../../../plan/destination.ts';
import type { ForeignGame, ForeignPlan } from '../../../../plan/match-plan.ts';

export interface ServerCommand extends Omit<ForeignGame, 'scripts'> {
  readonly match: ForeignPlan['settings'];
}

/** In ms. */
const TIME_TO_END = 2000;
const KEPT_OUTPUT = { characters: 4000, lines: 15 };

async function isListening(address: Address): Promise<boolean> {
  const socket = connect({ ...address, autoSelectFamily: true });
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** The game's own server: a shell command, and every process that it starts. */
export class GameServer {
  readonly failure = new FirstFailure();
  private child: ChildProcess | undefined;
  private closed: Promise<unknown> = Promise.resolve();
  private output = '';

  /** Returns the page's URL once something listens there. `limit` is in ms. */
  async start({ server, url: written, folder, match }: ServerCommand, limit: number): Promise<string> {
    const port = await getPort();
    const url = fillIn(written, 'PORT', port);
    const address = destinationOf(new URL(url)) as Address;
    if (await isListening(address)) {
      throw new Error(
        `port ${address.port} is in use before the server has started. Stop what listens there, or use $PORT`,
      );
    }
    this.run(server, folder, { PORT: String(port), ZEROLAG_MATCH: JSON.stringify(match) });
    const deadline = performance.now() + limit;
    while (!(await this.failure.unless(isListening(address)))) {
      if (performance.now() > deadline) {
        const remedy = 'It must listen on the port in `game.url`; $PORT there is the variable PORT of its environment';
        throw this.error(`did not listen on port ${address.port} within ${limit / 1000} s. ${remedy}`);
      }
      await sleep(50);
    }
    return url;
  }

  async end(): Promise<void> {
    this.signal('SIGTERM');
    await Promise.race([this.closed, sleep(TIME_TO_END)]);
    this.signal('SIGKILL');
  }

  private run(command: string, cwd: string, variables: Record<string, string>): void {
    const env = { ...process.env, ...variables };
    const child = spawn(command, { shell: true, cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    this.child = child;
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
  }

  private error(what: string): Error {
    const printed = stripVTControlCharacters(this.output).split('\n');
    // A stack would push out the message above it.
    const lines = printed.filter((line) => !/^\s*(at .*)?$/.test(line)).slice(-KEPT_OUTPUT.lines);
    return new Error(
      `the server ${what}. ${lines.length > 0 ? `It printed:\n${lines.join('\n')}` : 'It printed nothing.'}`,
    );
  }

  private signal(name: NodeJS.Signals): void {
    try {
      if (this.child?.pid) process.kill(-this.child.pid, name);
    } catch {
      // None of its processes is left.
    }
  }
}
