import type { ArgsOf, CommandDeclarations } from './command.ts';
import type { Game } from './game.ts';
import type { EncodedCommand } from './protocol/log-entry.ts';
import type { Evidence } from './replay/replay.ts';
import { CommandCodecs, matchRules } from './rules.ts';
import type { SessionEvent } from './session/events.ts';
import { Session } from './session/session.ts';
import { type MatchSettings, stepLength } from './settings.ts';
import { type ConnectionStatus, judgeConnection } from './view/status.ts';
import { View } from './view/view.ts';
import type { Effect, FromSimulator, ToSimulator } from './waves/messages.ts';

export type MatchEvent =
  | SessionEvent
  | { kind: 'effect'; effect: Effect }
  /** Follows a `desync`: this client's states around it, to send home with the log. */
  | { kind: 'evidence'; evidence: Evidence };

export interface ClientOptions {
  readonly token: string;
  send(bytes: Uint8Array<ArrayBuffer>): void;
  toSimulator(message: ToSimulator): void;
  onEvent?(event: MatchEvent): void;
}

/** A late command weighs on the status until about this many others have followed it. */
const LATE_MEMORY = 16;

/** All of a client that lives on the page's thread: the session and the view. Times are the host's, in ms. */
export class Client<State = unknown, Commands extends CommandDeclarations = CommandDeclarations> {
  readonly session: Session;
  /** These three are known once the relay has welcomed the client. A spectator has no `player`. */
  player: number | undefined;
  settings: MatchSettings | undefined;
  view: View<State> | undefined;
  private readonly game: Game<State>;
  private readonly codecs: CommandCodecs;
  private lateShare = 0;
  /** Of the waves since the last step's news went out, oldest first. The view may still need the last. */
  private readonly waveWords: Int32Array<ArrayBuffer>[] = [];

  constructor(
    game: Game<State, Commands>,
    private readonly options: ClientOptions,
  ) {
    this.game = game as unknown as Game<State>;
    this.codecs = new CommandCodecs(this.game);
    this.session = new Session({
      token: options.token,
      rulesFor: (settings) => matchRules(this.game, settings),
      send: options.send,
      toSimulator: (message) => {
        if (message.kind === 'remove') this.view?.removeOwn(message.command.sequence);
        if (message.kind === 'present') this.returnSpares();
        options.toSimulator(message);
      },
      onEvent: (event) => this.handleEvent(event),
    });
  }

  /** Sends a command, and shows it on the next frame. Undefined if the match is not on; null for an unchanged input. */
  issue<Name extends keyof Commands & string>(
    name: Name,
    args: ArgsOf<Commands[Name]>,
    now: number,
  ): EncodedCommand | null | undefined {
    const { type, payload } = this.codecs.encode(name, args);
    const issued = this.session.issue(type, payload, now);
    // Others get the decoded command, so the author predicts with that too.
    const decoded = issued && this.codecs.decode(issued);
    if (decoded) this.view?.addOwn(decoded);
    return issued;
  }

  handleSimulator(message: FromSimulator): void {
    if (message.kind === 'wave') {
      this.waveWords.push(message.words);
      this.view?.handleWave(message);
      this.session.handleWave(message.step);
    } else if (message.kind === 'effect' || message.kind === 'evidence') this.options.onEvent?.(message);
    else this.session.handleSimulator(message);
  }

  /** Brings the view to this moment. It stands still with the present: at the end, or behind a silent relay. */
  frame(now: number): void {
    const matchTime = this.session.matchTime(now);
    if (matchTime === undefined || !this.view || !this.settings) return;
    const isOver = this.session.phase !== 'playing';
    const lastStep = isOver ? this.view.waveStep : this.session.present + 3;
    this.view.frame(Math.min(matchTime, lastStep * stepLength(this.settings)));
  }

  status(now: number): ConnectionStatus {
    const { session, settings, view, lateShare } = this;
    if (!settings || !view || session.phase === 'synchronising') return { quality: 'unplayable', cause: 'connecting' };
    const waveLag = (session.present - view.waveStep) * stepLength(settings);
    return judgeConnection(
      {
        silence: session.silence(now),
        // No command of a spectator's has to make the trip.
        rtt: this.player === undefined ? 0 : session.rtt,
        inputDelay: session.inputDelay,
        waveLag,
        lateShare,
        isCatchingUp: !session.isCaughtUp,
      },
      settings,
    );
  }

  /** They ride with a step's news, since a message of their own would wake the simulator's thread. */
  private returnSpares(): void {
    const { waveWords, options } = this;
    while (waveWords.length > 1)
      options.toSimulator({ kind: 'spare', words: waveWords.shift() as Int32Array<ArrayBuffer> });
  }

  private handleEvent(event: SessionEvent): void {
    if (event.kind === 'welcomed') {
      this.player = event.player;
      this.settings = event.settings;
      this.view = new View(this.game, event.settings);
    } else if (event.kind === 'restored') {
      this.view?.leap();
    } else if (event.kind === 'verdict') {
      this.lateShare += (Number(event.verdict !== 'onTime') - this.lateShare) / LATE_MEMORY;
    }
    this.options.onEvent?.(event);
  }
}
