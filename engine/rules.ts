import { ByteReader, ByteWriter, DecodeError } from './bytes.ts';
import { type Command, type CommandDeclaration, command, type Delivery } from './command.ts';
import type { AnyGame, Game, GameOptions } from './game.ts';
import { inputOf, restingInput, withInputs } from './inputs.ts';
import { type EncodedCommand, MAX_COMMAND_BYTES } from './protocol/log-entry.ts';
import type { MatchSettings } from './settings.ts';
import { codecOf } from './state/compile.ts';
import { t } from './state/declare.ts';
import { hashText, mixHash } from './state/hash.ts';
import type { Codec, Declared } from './state/model.ts';
import { Snapshots } from './state/snapshots.ts';

export interface CommandRule extends Delivery {
  readonly name: string;
}

/** All that a relay which only forwards needs to know of a game. It is plain JSON. */
export interface MatchRules {
  /** Indexed by a command's `type`, `join` and `leave` first. */
  readonly commands: readonly CommandRule[];
  /** A hash of the declarations and the settings: a client with another one cannot play. */
  readonly fingerprint: number;
  /** In a game with held input: the type of the command that changes it, and how many zero bytes let go of it. */
  readonly input?: { readonly type: number; readonly restingBytes: number };
}

const MAX_COMMAND_TYPES = 256;
const PRESENCE = {
  join: command({}, { late: 'executeLater' }),
  leave: command({ reason: t.enum('quit', 'silent') }, { late: 'executeLater' }),
};

function allCommands(game: Game): [string, CommandDeclaration][] {
  const reserved = Object.keys(game.commands).find((name) => Object.hasOwn(PRESENCE, name));
  if (reserved) throw new RangeError(`the command name "${reserved}" is the relay's own: choose another`);
  const commands = [...Object.entries(PRESENCE), ...Object.entries(game.commands)];
  if (commands.length > MAX_COMMAND_TYPES) throw new RangeError(`a game has at most ${MAX_COMMAND_TYPES - 2} commands`);
  return commands;
}

export function optionsOf(game: Game, chosen: GameOptions): GameOptions {
  return { ...game.options, ...chosen };
}

function stateOf<State>(game: Game<State>, options: GameOptions): Declared<State> {
  const state = game.state(optionsOf(game, options));
  const input = inputOf(game.commands);
  return input ? withInputs(state, input) : state;
}

export function snapshotsOf<State>(game: Game<State>, settings: MatchSettings): Snapshots<State> {
  return new Snapshots(stateOf(game, settings.options));
}

/** Every declaration that a match of this game compiles. */
export function declarationsOf(game: Game, options: GameOptions): { state: Declared; commands: Declared[] } {
  return { state: stateOf(game, options), commands: allCommands(game).map(([, { args }]) => args) };
}

export function matchRules(anyGame: AnyGame, settings: MatchSettings): MatchRules {
  const game = anyGame as Game;
  const declared = allCommands(game);
  const commands = declared.map(([name, { channel, downChannel, late }]) => ({ name, channel, downChannel, late }));
  // Only what decides the simulation: replays store this hash, and must outlive settings added later.
  const { players, seed, stepRate, options } = settings;
  const described = JSON.stringify([game.name, commands, players, seed, stepRate, optionsOf(game, options)]);
  const schemas = [snapshotsOf(game, settings).layout, ...declared.map(([, { args }]) => codecOf(args))];
  const fingerprint = schemas.reduce((hash, { schemaHash }) => mixHash(hash, schemaHash), hashText(described));
  const rules = { commands, fingerprint: fingerprint >>> 0 };
  const input = inputOf(game.commands);
  if (!input) return rules;
  const type = commands.findIndex(({ name }) => name === 'input');
  return { ...rules, input: { type, restingBytes: restingInput(input).length } };
}

/** Turns a game's commands into bytes and back. */
export class CommandCodecs {
  private readonly names: string[];
  private readonly codecs: Codec<unknown>[];
  private readonly writer = new ByteWriter();

  constructor(game: Game) {
    const commands = allCommands(game);
    this.names = commands.map(([name]) => name);
    this.codecs = commands.map(([, { args }]) => codecOf(args));
  }

  encode(name: string, args: unknown): { type: number; payload: Uint8Array } {
    const type = this.names.indexOf(name);
    if (type < 0 || Object.hasOwn(PRESENCE, name)) throw new RangeError(`the game declares no command "${name}"`);
    this.writer.length = 0;
    this.codecs[type].write(this.writer, args);
    if (this.writer.length > MAX_COMMAND_BYTES) {
      throw new RangeError(`"${name}" takes ${this.writer.length} bytes; a command may take ${MAX_COMMAND_BYTES}`);
    }
    return { type, payload: this.writer.take() };
  }

  /** A relay that only forwards cannot check arguments, so every client skips the same damaged commands. */
  decode({ type, payload, player, sequence, step }: EncodedCommand): Command | undefined {
    if (type >= this.codecs.length) return undefined;
    try {
      const reader = new ByteReader(payload);
      const args = this.codecs[type].read(reader);
      reader.expectEnd();
      return { type: this.names[type], args, player, sequence, step };
    } catch (error) {
      if (error instanceof DecodeError) return undefined;
      throw error;
    }
  }
}
