import { resolve } from 'node:path';
import { PATIENCE } from '../../../clients/internal.ts';
import type { MatchSettings } from '../../../engine/internal.ts';
import { asChosen } from '../../../engine/internal.ts';
import { describeLink, SettingError } from '../../../netem/index.ts';
import { type Cell, type Condition, type Conditions, type Params, seatOf } from '../../../reports/index.ts';
import { InputError } from '../../exit.ts';
import { describeDevice, deviceFor } from '../devices/index.ts';
import type { MatchPlan, Plan } from '../match-plan.ts';
import { DrawnPlayers } from '../population/drawn-players.ts';
import { describeStay, type Stay, spectatorsOf, spectatorsStay, staysOf } from './attendance.ts';
import { describeSeat } from './browsers.ts';
import { digestOf } from './digest.ts';
import { describeEvent, type TimedEvent, timeEvents } from './events.ts';
import { type ForeignSetting, foreignSettings, gameName } from './foreign-game.ts';
import type { Inputs, LoadedGame } from './inputs.ts';
import { settingsOf, simulatedShare, type Timing, timingOf } from './match-settings.ts';
import { cellId } from './matrix.ts';
import { isNative } from './native-game.ts';
import { readPlayable } from './playable.ts';
import { conditionsOf, fingerprintOf, type PlayerConditions } from './players.ts';
import { at } from './problem.ts';
import type { CellSettings } from './schema.ts';
import { derivedSeed, matchSeed } from './seeds.ts';

/** What a cell's result says was asked for. */
export type Asked = Pick<Cell, 'id' | 'params' | 'runner' | 'conditions' | 'settings' | 'playable' | 'warnings'> & {
  readonly drawn: DrawnPlayers | null;
};

type Attendant = PlayerConditions & { readonly stay: Stay; readonly guest?: number };

const DRAWN = 'drawn from the population';

/** A cell whose settings have all been checked and read. */
export class PlannedCell {
  readonly id: string;
  /** Null for a game on ZeroLag. */
  readonly foreign: (ForeignSetting & { readonly folder: string }) | null;
  private readonly playable: Condition[] | null;
  private readonly timing: Timing;
  private readonly settings: MatchSettings & { endStep: number };
  private readonly simulated: number;
  private readonly events: TimedEvent[];
  private readonly players: PlayerConditions[];
  /** By entry of `players`. */
  private readonly stays: Stay[];
  private readonly spectators: PlayerConditions[];
  private readonly drawn: DrawnPlayers | null;

  /** `loaded` is null for a game on another netcode. Throws `SettingError`. */
  constructor(
    readonly params: Params,
    readonly written: CellSettings,
    private readonly loaded: LoadedGame | null,
    inputs: Inputs,
  ) {
    if (written.transport === 'udp' && written.runner !== 'sim') {
      throw new SettingError('A browser cannot send plain UDP. Use webrtc, or --runner sim.', ['transport']);
    }
    this.id = cellId(params);
    this.playable = readPlayable(written.playable);
    this.timing = timingOf(written);
    this.settings = loaded ? settingsOf(written, loaded.module, this.timing) : foreignSettings(written, this.timing);
    this.simulated = simulatedShare(written);
    this.events = timeEvents(written.events, this.timing, this.settings.players);
    const context = { cell: written, game: loaded, timing: this.timing, events: this.events, inputs };
    this.players = Array.from({ length: this.settings.players }, (_, player) => conditionsOf(player, context));
    this.stays = staysOf(
      Array.isArray(written.players) ? written.players : this.settings.players,
      this.timing,
      loaded !== null,
    );
    this.spectators = spectatorsOf(context);
    const { game, population: setting } = written;
    const population = setting === undefined ? null : at(['population'], () => inputs.population(setting));
    this.drawn = population && new DrawnPlayers(population, this.settings.players, context);
    this.foreign = typeof game === 'string' ? null : { ...game, folder: resolve(inputs.baseDir) };
  }

  /** For what needs the game's module. Throws `InputError` if it is on another netcode. */
  get game(): LoadedGame {
    if (this.loaded) return this.loaded;
    throw new InputError(
      'This needs a game on ZeroLag. For one on another netcode, use `zerolag run`, and `zerolag gate DIR --baseline DIR` to compare two runs.',
    );
  }

  /** Of one match, in ms. */
  get length(): number {
    return this.timing.warmup + this.timing.duration;
  }

  /** Equal for cells that play the same matches, wherever their files are. */
  fingerprint(): string {
    const { runner, transport, repeats } = this.written;
    const played = [
      runner,
      transport,
      repeats,
      this.settings,
      this.simulated,
      this.timing,
      this.loaded?.digest ?? this.written.game,
      ...(this.playable ?? []),
    ];
    return digestOf([this.id, this.conditionsFingerprint(), played]);
  }

  /** `hostScore` is that of the runner's CPU; `sim` has none. */
  asked(hostScore?: number): Asked {
    const { players, seed, options, endStep, ...engine } = asChosen(this.settings);
    const { runner, transport, relay, game } = this.written;
    const warnings = [...(this.drawn?.examples ?? this.players), ...this.spectators].flatMap((player) => [
      ...player.warnings,
      deviceFor(player.device, hostScore).warning ?? [],
    ]);
    return {
      id: this.id,
      params: this.params,
      runner,
      conditions: this.conditions(),
      settings: this.loaded
        ? {
            game: this.loaded.module.game.name,
            gameOptions: options,
            transport,
            engine: { ...engine, relaySimulates: relay.simulate },
          }
        : {
            game: gameName(this.written),
            gameOptions: options,
            transport: isNative(game) ? game.protocol : 'websocket',
            engine: {},
          },
      playable: this.playable,
      warnings: [...new Set(warnings.flat()), ...(this.drawn?.warnings() ?? []), ...this.seatingWarnings()],
      drawn: this.drawn,
    };
  }

  /** One for each repeat, whatever the game's netcode. */
  plansOfAnyKind(hostScore?: number): Plan[] {
    return Array.from({ length: this.written.repeats }, (_, repeat) => this.planOfAnyKind(repeat, hostScore));
  }

  planOfAnyKind(repeat: number, hostScore?: number): Plan {
    if (!this.foreign) return this.plan(repeat, hostScore);
    const { players, options } = this.settings;
    const settings = { players, seed: matchSeed(this.written.seed, repeat), options };
    const played = { settings, players: this.playerPlans(repeat, hostScore) };
    if (isNative(this.foreign)) return { kind: 'native', game: this.foreign, ...played };
    const scripts = this.seated(repeat).flatMap(({ script }) => script.code ?? []);
    return { kind: 'foreign', game: { ...this.foreign, scripts }, ...played };
  }

  /** One for each repeat of a game on ZeroLag. Throws as `game` does. */
  plans(hostScore?: number): MatchPlan[] {
    return Array.from({ length: this.written.repeats }, (_, repeat) => this.plan(repeat, hostScore));
  }

  plan(repeat: number, hostScore?: number): MatchPlan {
    const seed = matchSeed(this.written.seed, repeat);
    const spectators = this.spectators.map((own) => ({ ...own, stay: spectatorsStay(this.timing) }));
    return {
      kind: 'zerolag',
      game: this.game.path,
      settings: { ...this.settings, seed },
      transport: this.written.transport,
      relaySimulates: derivedSeed(seed, 'relay') / 2 ** 32 < this.simulated,
      players: this.playerPlans(repeat, hostScore),
      ...(spectators.length > 0 && {
        spectators: this.clientPlans(spectators, this.players.length, repeat, hostScore),
      }),
    };
  }

  private playerPlans(repeat: number, hostScore?: number): Plan['players'] {
    return this.clientPlans(this.seated(repeat), 0, repeat, hostScore);
  }

  /** They are numbered from `first`. */
  private clientPlans(
    attendants: readonly Attendant[],
    first: number,
    repeat: number,
    hostScore?: number,
  ): Plan['players'] {
    const seed = matchSeed(this.written.seed, repeat);
    const measured = { from: this.timing.warmup, to: this.length };
    // A game whose relay waits longer for its players would have them wait as long for it.
    const { silenceLimit } = this.settings;
    const patience = silenceLimit > PATIENCE.default && { patience: silenceLimit };
    return attendants.map(({ link, device, script, freezes, stay, browser, guest }, index) => ({
      ...(browser && { browser }),
      ...(browser === 'guest' && { guest }),
      client: {
        player: first + index,
        seed,
        device: deviceFor(device, hostScore).device,
        script: script.plan,
        measured,
        freezes,
        ...stay,
        ...patience,
      },
      link: {
        ...link,
        seed: derivedSeed(seed, `link ${first + index}`),
        traceShift: repeat * this.length,
        measureFrom: measured.from,
        measureTo: measured.to,
      },
    }));
  }

  /** The entries of `players`, in the order of their seats. `guest` counts the guests among the entries before. */
  private seated(repeat: number): Attendant[] {
    const players = (this.drawn?.conditions(repeat) ?? this.players).map((player, entry, all) => ({
      ...player,
      guest: all.slice(0, entry).filter(({ browser }) => browser === 'guest').length,
      stay: this.stays[entry],
    }));
    const seats = players.map((_, entry) => seatOf(entry, repeat, { players, rotateSeats: this.written.rotateSeats }));
    return players.map((_, seat) => players[seats.indexOf(seat)]);
  }

  private seatingWarnings(): string[] {
    const { rotateSeats, repeats } = this.written;
    const seats = this.players.length;
    if (!rotateSeats || repeats % seats === 0) return [];
    return [`Not every player has each seat equally often. With rotateSeats, make repeats a multiple of ${seats}.`];
  }

  private conditions(): Conditions {
    return {
      fingerprint: this.conditionsFingerprint(),
      duration: this.timing.duration,
      warmup: this.timing.warmup,
      players: this.players.map(({ link, device, browser, script }, entry) => ({
        network: this.drawn?.gives('network') ? DRAWN : describeLink(link.base),
        device: describeSeat(this.drawn?.gives('device') ? DRAWN : describeDevice(device), browser, this.written),
        script: script.description,
        ...describeStay(this.stays[entry], this.timing),
      })),
      ...(this.spectators.length > 0 && {
        spectators: this.spectators.map(({ link, device }) => ({
          network: describeLink(link.base),
          device: describeDevice(device),
        })),
      }),
      events: this.events.map((event) => describeEvent(event, this.timing)),
      ...(this.written.rotateSeats && { rotateSeats: true }),
      ...(this.drawn && { population: this.drawn.population.description }),
    };
  }

  private conditionsFingerprint(): string {
    const equipped = this.drawn?.fingerprint() ?? this.players.map(fingerprintOf);
    const isOpen = this.spectators.length > 0 || this.stays.some((stay) => Object.keys(stay).length > 0);
    const players = isOpen ? [equipped, this.stays, this.spectators.map(fingerprintOf)] : equipped;
    return digestOf(this.written.rotateSeats ? [players, 'rotateSeats'] : players);
  }
}
