// Runs in k6 and in Node alike: it uses nothing of either but `setTimeout`.
import { Ledger } from './ledger.ts';
import { type LoadPlan, PATIENCE, REPORT_PERIOD, type SliceCounts, slicesOf, turnsOf } from './plan.ts';
import { type Line, LoadPlayer, type Table } from './player.ts';

export interface Ticket {
  readonly id: string;
  readonly tokens: readonly string[];
  readonly simulated: boolean;
}

/** What differs between k6 and Node. */
export interface Platform {
  /** In ms from the start of the load. */
  now(): number;
  createMatch(): Promise<Ticket>;
  endMatch(id: string): Promise<unknown>;
  /** Gives up by itself after `PATIENCE`. */
  connect(token: string, onPacket: (bytes: Uint8Array) => void, onClose: () => void): Promise<Line>;
  report(tally: SliceCounts): void;
}

/** Plays one slot's matches, one after another. What goes wrong in a match is reported, never thrown. */
export async function playSlot(plan: LoadPlan, slot: number, platform: Platform): Promise<void> {
  for (const { from, to } of turnsOf(plan, slot)) {
    await new Promise((resolve) => setTimeout(resolve, Math.max(0, from - platform.now())));
    const ledger = new Ledger(slicesOf(plan.stages), plan.settings.players);
    let ticket: Ticket | undefined;
    try {
      ticket = await platform.createMatch();
      await new LoadMatch(plan, ledger, !ticket.simulated, platform).play(ticket.tokens, to);
    } catch (error) {
      ledger.failed(error instanceof Error ? error.message : String(error), platform.now());
      // Whatever stopped the match may stop this too, and the relay then reaps the match by itself.
      if (ticket) await platform.endMatch(ticket.id).catch(() => undefined);
    }
    ledger.close();
    ledger.takeTallies().forEach(platform.report);
  }
}

class LoadMatch implements Table {
  readonly now: () => number;
  private players: LoadPlayer[] = [];
  private failure: string | undefined;
  private reportAt = 0;

  constructor(
    readonly plan: LoadPlan,
    readonly ledger: Ledger,
    readonly sendsHashes: boolean,
    private readonly platform: Platform,
  ) {
    this.now = platform.now;
  }

  fail(error: string): void {
    this.failure ??= error;
  }

  async play(tokens: readonly string[], until: number): Promise<void> {
    this.players = tokens.map((token) => new LoadPlayer(token, this));
    const allAre = (phase: string): boolean => this.players.every(({ session }) => session.phase === phase);
    try {
      await Promise.all(tokens.map((token, index) => this.connect(token, this.players[index])));
      if (!(await this.run(this.now() + PATIENCE, () => allAre('playing')))) throw new Error('a match did not start');
      await this.run(until, () => false);
      for (const player of this.players) player.stopIssuing();
      await this.run(this.now() + PATIENCE, () => this.ledger.isSettled);
      for (const { session } of this.players) session.leave();
      if (!(await this.run(this.now() + PATIENCE, () => allAre('closed')))) throw new Error('a player could not leave');
    } finally {
      for (const { line } of this.players) line?.close();
    }
  }

  private async connect(token: string, player: LoadPlayer): Promise<void> {
    const onClose = (): void => {
      if (player.session.phase !== 'closed') this.fail('a connection was lost');
    };
    await this.platform
      .connect(token, (bytes) => player.session.handlePacket(bytes, this.now()), onClose)
      .then(
        (line) => Object.assign(player, { line }),
        (error) => this.fail(`a connection failed: ${error instanceof Error ? error.message : error}`),
      );
  }

  /** Drives the players on one timer. Resolves with true once `isDone`, and with false at the deadline. */
  private run(deadline: number, isDone: () => boolean): Promise<boolean> {
    return new Promise((resolve, reject) => {
      const turn = (): void => {
        const now = this.now();
        const wakeAt = this.failure === undefined ? this.wake(now) : now;
        if (this.failure !== undefined) reject(new Error(this.failure));
        else if (isDone()) resolve(true);
        else if (now >= deadline) resolve(false);
        else setTimeout(turn, Math.max(1, Math.ceil(Math.min(wakeAt, deadline) - this.now())));
      };
      turn();
    });
  }

  private wake(now: number): number {
    let earliest = Number.POSITIVE_INFINITY;
    for (const player of this.players) {
      player.wake(now);
      earliest = Math.min(earliest, player.wakeAt);
    }
    if (now >= this.reportAt) {
      this.reportAt = now + REPORT_PERIOD;
      this.ledger.takeTallies().forEach(this.platform.report);
    }
    return earliest;
  }
}
