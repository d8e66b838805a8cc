import { Session, type SessionEvent, type ToSimulator } from '../../../../engine/internal.ts';
import type { Ledger } from './ledger.ts';
import type { LoadPlan } from './plan.ts';

export interface Line {
  send(bytes: Uint8Array<ArrayBuffer>): void;
  close(): void;
}

/** What a player needs of its match. */
export interface Table {
  readonly plan: LoadPlan;
  readonly ledger: Ledger;
  /** With no game a player can only invent hashes, and a simulating relay would take those for a desync. */
  readonly sendsHashes: boolean;
  now(): number;
  fail(error: string): void;
}

/** Stands in for a packed state, and is about as long as that of `arena`. */
const STATE = new Uint8Array(1000);

interface Rhythm {
  readonly type: number;
  readonly gaps: readonly number[];
  readonly payloads: readonly Uint8Array[];
  dueAt: number;
  count: number;
}

/** The engine's own session, with a schedule in place of a game. The schedule never waits for the relay. */
export class LoadPlayer {
  readonly session: Session;
  line: Line | undefined;
  private player: number | undefined;
  /** Of one who came late and has not caught up yet: when it sent its first packet. */
  private joiningSince: number | undefined;
  private rhythms: Rhythm[] = [];
  private hasStopped = false;
  private hashedStep = 0;
  private donatedStep: number | undefined;

  constructor(
    token: string,
    private readonly table: Table,
    private isLate = false,
  ) {
    this.session = new Session({
      token,
      rulesFor: () => table.plan.rules,
      send: (bytes) => {
        if (this.isLate && this.line) this.joiningSince ??= table.now();
        this.line?.send(bytes);
      },
      toSimulator: (message) => this.standInForSimulator(message),
      onEvent: (event) => this.handleEvent(event),
    });
  }

  get wakeAt(): number {
    if (!this.line) return Number.POSITIVE_INFINITY;
    let earliest = this.session.nextWakeAt;
    for (const rhythm of this.rhythms) if (rhythm.dueAt < earliest) earliest = rhythm.dueAt;
    return earliest;
  }

  wake(now: number): void {
    if (!this.line) return;
    for (const rhythm of this.rhythms) while (rhythm.dueAt <= now) this.issue(rhythm);
    if (this.session.nextWakeAt <= now) this.session.handleTimer(this.table.now());
  }

  stopIssuing(): void {
    this.hasStopped = true;
    this.rhythms = [];
  }

  leave(): void {
    this.stopIssuing();
    if (this.player !== undefined) this.table.ledger.excuse(this.player);
    this.session.leave();
  }

  private issue(rhythm: Rhythm): void {
    const now = this.table.now();
    const command = this.session.issue(rhythm.type, rhythm.payloads[rhythm.count % rhythm.payloads.length], now);
    if (command) this.table.ledger.sent(command, rhythm.dueAt, now);
    else if (command === undefined) this.table.fail('the relay left too many commands unanswered');
    rhythm.dueAt += rhythm.gaps[rhythm.count++ % rhythm.gaps.length];
  }

  private startIssuing(): void {
    const now = this.table.now();
    const origin = now - Math.min(0, this.session.matchTime(now) ?? 0);
    this.rhythms = this.table.plan.commands.map(({ type, gaps, payloads }) => {
      const last = Math.floor(Math.random() * payloads.length);
      return {
        type,
        gaps,
        payloads: payloads.map((payload) => Uint8Array.from(payload)),
        dueAt: origin + Math.random() * gaps[last % gaps.length],
        count: last + 1,
      };
    });
  }

  private handleEvent(event: SessionEvent): void {
    const { ledger } = this.table;
    if (event.kind === 'welcomed') this.player = event.player;
    else if (event.kind === 'received' && this.player !== undefined)
      ledger.received(event.command, this.player, this.table.now());
    else if (event.kind === 'verdict') ledger.judged(event.command, event.verdict);
    else if (event.kind === 'dropped') ledger.judged(event.command, 'dropped');
    else if (event.kind === 'started' && this.player !== undefined && !this.hasStopped) this.startIssuing();
    else if (event.kind === 'closed' && event.rejection !== null) this.table.fail(event.rejection);
  }

  /** With no game, a wave takes no time. */
  private catchUp(step: number): void {
    this.session.handleWave(step);
    if (!this.session.isCaughtUp) return;
    const now = this.table.now();
    this.isLate = false;
    this.table.ledger.joined(this.player, now - (this.joiningSince ?? now), now);
  }

  private standInForSimulator(message: ToSimulator): void {
    if (message.kind === 'start') this.session.handleSimulator({ kind: 'loaded' });
    if (message.kind === 'present' && this.isLate) this.catchUp(message.step);
    if (message.kind === 'donate') this.donatedStep = message.step;
    if (message.kind === 'restore') this.session.handleSimulator({ kind: 'restored', isSound: true });
    if (message.kind !== 'seal' || !this.table.sendsHashes) return;
    const step = message.step - (message.step % this.table.plan.settings.hashEvery);
    if (step > this.hashedStep) this.session.handleSimulator({ kind: 'hash', step, hash: step, last: false });
    this.hashedStep = step;
    if (this.donatedStep === undefined || this.donatedStep > step) return;
    this.session.handleSimulator({ kind: 'hash', step: this.donatedStep, hash: this.donatedStep, last: false });
    this.session.handleSimulator({ kind: 'donated', step: this.donatedStep, state: STATE });
    this.donatedStep = undefined;
  }
}
