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
  /** To a seat, or else as a spectator. */
  admit(id: string, seat?: number): Promise<{ readonly token: string }>;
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
      await new LoadMatch(plan, ledger, !ticket.simulated, platform).play(ticket, to);
    } catch (error) {
      ledger.failed(error instanceof Error ? error.message : String(error), platform.now());
      // Whatever stopped the match may stop this too, and the relay then reaps the match by itself.
      if (ticket) await platform.endMatch(ticket.id).catch(() => undefined);
    }
    ledger.close();
    ledger.takeTallies().forEach(platform.report);
  }
}

/** A match's spectators come over this many ms from its start. */
const SPECTATORS_COME_OVER = 2000;

class LoadMatch implements Table {
  readonly now: () => number;
  private players: LoadPlayer[] = [];
  /** Who comes and who goes, by time. */
  private agenda: { readonly at: number; act(): unknown }[] = [];
  private isClosing = false;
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

  async play({ id, tokens: bySeat }: Ticket, until: number): Promise<void> {
    const seated = bySeat.map((token) => (token ? new LoadPlayer(token, this) : undefined));
    const tokens = bySeat.filter(Boolean);
    this.players = seated.filter((player) => player !== undefined);
    const allAre = (phase: string): boolean => this.players.every(({ session }) => session.phase === phase);
    try {
      await Promise.all(tokens.map((token, index) => this.connect(token, this.players[index])));
      if (!(await this.run(this.now() + PATIENCE, () => allAre('playing')))) throw new Error('a match did not start');
      this.agenda = this.agendaOf(id, seated);
      await this.run(until, () => false);
      this.agenda = [];
      this.isClosing = true;
      for (const player of this.players) player.stopIssuing();
      await this.run(this.now() + PATIENCE, () => this.ledger.isSettled);
      for (const player of this.players) player.leave();
      if (!(await this.run(this.now() + PATIENCE, () => allAre('closed')))) throw new Error('a player could not leave');
    } finally {
      this.isClosing = true;
      for (const { line } of this.players) line?.close();
    }
  }

  private agendaOf(id: string, seated: (LoadPlayer | undefined)[]): LoadMatch['agenda'] {
    const { stays, spectators } = this.plan;
    const now = this.now();
    const origin = now - (this.players[0].session.matchTime(now) ?? 0);
    const agenda = Array.from({ length: spectators }, (_, index) => ({
      at: origin + (SPECTATORS_COME_OVER * index) / spectators,
      act: (): unknown => this.admit(id),
    }));
    for (const [seat, { joinAt, leaveAt }] of stays.entries()) {
      if (joinAt !== undefined) {
        this.ledger.excuse(seat);
        agenda.push({ at: origin + joinAt, act: async () => (seated[seat] = await this.admit(id, seat)) });
      }
      if (leaveAt !== undefined) agenda.push({ at: origin + leaveAt, act: () => seated[seat]?.leave() });
    }
    return agenda.sort((a, b) => a.at - b.at);
  }

  /** One who is not connected by the end of the match is left out. */
  private async admit(id: string, seat?: number): Promise<LoadPlayer | undefined> {
    try {
      const { token } = await this.platform.admit(id, seat);
      const player = new LoadPlayer(token, this, true);
      await this.connect(token, player);
      if (!this.isClosing) return this.players[this.players.push(player) - 1];
      player.leave();
      player.line?.close();
    } catch (error) {
      if (!this.isClosing) this.fail(`admitting failed: ${error instanceof Error ? error.message : error}`);
    }
    return undefined;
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
    while (this.agenda.length > 0 && this.agenda[0].at <= now) this.agenda.shift()?.act();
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
