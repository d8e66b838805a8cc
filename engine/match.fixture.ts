import TinyQueue from 'tinyqueue';
import {
  Authority,
  Client,
  canonicalRun,
  encodeRejection,
  matchRules,
  matchSettings,
  outputAsMessages,
  Simulator,
  verifyReplay,
} from './internal.ts';
import { tally } from './tally.fixture.ts';

export const STEP = 1000 / 60;

/** One client with its simulator, whose work takes no time. Tests set its fields to make it misbehave. */
class Seat {
  events = [];
  hashes = [];
  issued = [];
  rewinds = [];
  /** Commands that a reloaded page took with it. */
  abandoned = [];
  steps = 0;
  evidence = [];
  frozenUntil = 0;
  simulatorPaused = false;
  /** A hidden tab's timers fire this rarely. */
  tickEvery = 0;
  clock = { offset: 0, drift: 0 };
  connection = 0;
  /** What it makes of a state that it donates. */
  donates = (state) => state;
  private tickedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly match,
    readonly player,
    private readonly game,
    readonly address = player,
  ) {
    this.open();
  }

  get now() {
    return this.match.now * (1 + this.clock.drift) + this.clock.offset;
  }

  get nextWakeAt() {
    const wanted = (this.client.session.nextWakeAt - this.clock.offset) / (1 + this.clock.drift) + 1e-6;
    return Math.max(wanted, this.frozenUntil, this.tickedAt + this.tickEvery);
  }

  get isClosed() {
    return this.client.session.phase === 'closed';
  }

  issue(name, args = {}) {
    return this.client.issue(name, args, this.now);
  }

  eventsOf(kind) {
    return this.events.filter((event) => event.kind === kind);
  }

  /** A new connection. What was under way on the old one is lost. */
  reconnect() {
    this.connection++;
    this.client.session.reconnect(this.now);
  }

  /** A new connection, and a client that knows nothing but its token. */
  reload() {
    this.abandoned.push(...this.client.session.unresolved);
    this.connection++;
    this.open();
  }

  tick() {
    this.tickedAt = this.match.now;
    this.client.session.handleTimer(this.now);
    this.simulate();
  }

  simulate() {
    while (this.simulator && !this.simulatorPaused) {
      const work = this.simulator.advance();
      if (work === 'idle') return;
      if (work === 'step') this.steps++;
      if (work === 'rewind') this.rewinds.push(this.simulator.rewindDepth);
    }
  }

  private open() {
    this.simulator = undefined;
    this.client = new Client(this.game, {
      token: '',
      send: (bytes) => this.match.send(this.address, 'up', bytes),
      toSimulator: (message) =>
        message.kind === 'start' ? this.load(message.settings) : this.simulator.receive(message),
      onEvent: (event) => {
        this.events.push(event);
        if (event.kind === 'evidence') this.evidence = event.evidence;
      },
    });
    // Here, so as to count the changes of input that the session issues by itself.
    const { own } = this.client.session;
    const add = own.add.bind(own);
    own.add = (command, sealedStep) => {
      this.issued.push(command);
      add(command, sealedStep);
    };
  }

  private load(settings) {
    const post = (message) => {
      if (message.kind === 'hash') this.hashes.push(message);
      const isState = message.kind === 'donated' && message.state;
      this.client.handleSimulator(isState ? { ...message, state: this.donates(message.state) } : message);
    };
    this.simulator = new Simulator(this.game, settings, outputAsMessages(post));
    post({ kind: 'loaded' });
  }
}

/**
 * A relay and its clients in virtual time. `delays({ player, side, at, bytes })` gives each packet's arrivals, where
 * `player` is the client's address. `seats` has every client that it has had, spectators too.
 */
export class TestMatch {
  now = 0;
  origin;
  events = [];
  private sent = 0;
  private readonly inFlight = new TinyQueue([], (a, b) => a.at - b.at || a.order - b.order);

  constructor({
    game = tally,
    games = [],
    rtt = 0,
    delays = () => [rtt / 2],
    simulates = false,
    openness = {},
    upkeep = undefined,
    ...settings
  } = {}) {
    this.game = game;
    this.delays = delays;
    this.settings = matchSettings(settings);
    this.authority = new Authority(
      {
        settings: this.settings,
        rules: matchRules(game, this.settings),
        reference: simulates ? game : undefined,
        openness,
        upkeep,
        send: (address, bytes) => this.send(address, 'down', bytes),
        onGone: (address, reason) => this.send(address, 'down', encodeRejection(reason)),
        onEvent: (event) => {
          this.events.push(event);
          if (event.kind === 'started') this.origin = event.origin;
        },
      },
      0,
    );
    this.seats = Array.from({ length: this.settings.players }, (_, player) => player)
      .filter((player) => !openness.emptySeats?.includes(player))
      .map((player) => new Seat(this, player, games[player] ?? game));
  }

  admit({ seat = undefined, game = this.game } = {}) {
    const { player, address } = this.authority.admitPlayer(seat);
    return this.seats[this.seats.push(new Seat(this, player, game, address)) - 1];
  }

  admitSpectator({ game = this.game } = {}) {
    const address = this.authority.admitSpectator(this.now);
    return this.seats[this.seats.push(new Seat(this, undefined, game, address)) - 1];
  }

  /** Match time. */
  get at() {
    return this.now - (this.origin ?? Number.POSITIVE_INFINITY);
  }

  get log() {
    return this.eventsOf('logged').map(({ entry }) => entry);
  }

  /** The log without `join` and `leave`. */
  get verdicts() {
    return this.log.filter(({ type }) => type > 1);
  }

  get replay() {
    const players = this.seats.map(({ hashes }) => ({ hashes, sightings: [] }));
    return { game: this.game.name, fingerprint: 0, settings: this.settings, log: this.log, players };
  }

  eventsOf(kind) {
    return this.events.filter((event) => event.kind === kind);
  }

  send(player, side, bytes) {
    const seat = this.seats.find(({ address }) => address === player);
    const { connection } = seat;
    for (const delay of this.delays({ player, side, at: this.at, now: this.now, bytes })) {
      this.inFlight.push({ at: this.now + delay, order: this.sent++, seat, side, bytes, connection });
    }
  }

  /** Runs until every client plays, and match time 0 has come. */
  start() {
    this.runWhile(() => this.seats.some(({ client }) => client.session.phase !== 'playing'), 'start');
    return this.runTo(Math.max(0, this.at));
  }

  runTo(matchTime) {
    return this.run(this.origin + matchTime - this.now);
  }

  run(duration) {
    const until = this.now + duration;
    while (this.next(until));
    return this;
  }

  /** Runs until every client has left, and holds their hashes against a linear replay. */
  finish() {
    this.runWhile(() => this.seats.some(({ isClosed }) => !isClosed), 'end', this.settings.endStep * STEP);
    const evidence = this.seats.map((seat) => seat.evidence);
    return verifyReplay(this.game, this.replay, evidence);
  }

  /** The true state at a step. */
  canonical(step = this.settings.endStep) {
    const run = canonicalRun(this.game, this.replay);
    run.advanceTo(step);
    return run.state;
  }

  private runWhile(isWaiting, goal, extra = 0) {
    const deadline = this.now + 120_000 + extra;
    while (isWaiting()) if (!this.next(deadline)) throw new Error(`the match did not ${goal}: ${this.standings()}`);
  }

  private standings() {
    const describe = ({ address, client: { session } }) =>
      `${address} is ${session.phase} at step ${session.present}, and ${this.authority.roster.at(address)?.standing}`;
    return this.seats.map(describe).join('; ');
  }

  private next(until) {
    const seat = this.seats.reduce((first, other) => (other.nextWakeAt < first.nextWakeAt ? other : first));
    const arrivalAt = this.inFlight.peek()?.at ?? Number.POSITIVE_INFINITY;
    const next = Math.min(arrivalAt, seat.nextWakeAt, this.authority.nextWakeAt);
    this.now = Math.max(this.now, Math.min(next, until));
    if (next > until) return false;
    if (next === arrivalAt) this.deliver(this.inFlight.pop());
    else if (next === seat.nextWakeAt) seat.tick();
    else this.authority.handleTimer(this.now);
    return true;
  }

  private deliver(packet) {
    const { seat } = packet;
    if (packet.connection !== seat.connection) return;
    if (packet.side === 'up') this.authority.handlePacket(seat.address, packet.bytes, this.now);
    else if (this.now < seat.frozenUntil) this.inFlight.push({ ...packet, at: seat.frozenUntil });
    else {
      seat.client.session.handlePacket(packet.bytes, seat.now);
      seat.simulate();
    }
  }
}

/** Has a seat move, shoot and use its ability in turn, every `period` ms, up to a match time. */
export function playUntil(match, matchTime, { seats = match.seats, period = 50 } = {}) {
  while (match.at + period <= matchTime) {
    for (const seat of seats.filter(({ frozenUntil }) => match.now >= frozenUntil)) {
      const turn = seat.issued.length;
      seat.issue(['move', 'shoot', 'move', 'ability'][turn % 4], turn % 2 === 0 ? { to: turn } : {});
    }
    match.run(period);
  }
}
