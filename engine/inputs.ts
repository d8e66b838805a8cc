// Held input. A change travels as the command `input`, and what each player holds lies in the state's buffer,
// so that it is rolled back, hashed and saved with the rest.
import { ByteReader, ByteWriter } from './bytes.ts';
import type { Command, CommandDeclarations } from './command.ts';
import { MAX_COMMAND_BYTES } from './protocol/log-entry.ts';
import { MAX_PLAYERS } from './settings.ts';
import { codecOf } from './state/compile.ts';
import { t } from './state/declare.ts';
import type { List } from './state/list.ts';
import type { Codec, Declared } from './state/model.ts';
import { shapeOf } from './state/shape.ts';

interface Holder {
  held: unknown;
  /** Changes with a lower sequence number were overtaken. */
  nextSequence: number;
  hasLeft: boolean;
}

/** The declaration of a game's held input. A game without one may have an ordinary command of that name. */
export function inputOf(commands: CommandDeclarations): Declared | undefined {
  return commands.input?.isHeld ? commands.input.args : undefined;
}

/** A game's state, with the players' inputs in a field whose name no game can take. */
export function withInputs<State>(state: Declared<State>, input: Declared): Declared<State> {
  const shape = shapeOf(state, 'the state');
  if (shape.kind !== 'struct') throw new TypeError('a game with `input` must declare its state as t.struct({ … })');
  const $inputs = t.list(t.struct({ held: input, nextSequence: t.u32, hasLeft: t.bool }), MAX_PLAYERS);
  return { ...shape, fields: { ...shape.fields, $inputs } } as Declared<State>;
}

/** The input of a player who holds nothing. Every kind of field reads zero bytes as its own zero. */
export function restingInput(input: Declared): Uint8Array {
  const zeros = new Uint8Array(MAX_COMMAND_BYTES);
  const reader = new ByteReader(zeros);
  try {
    codecOf(input).read(reader);
  } catch (cause) {
    throw new RangeError(`\`input\` may take ${MAX_COMMAND_BYTES} bytes: declare fewer or smaller fields`, { cause });
  }
  return zeros.slice(reader.remaining);
}

/** The players' inputs in one model. */
export class Inputs {
  private readonly holders: List<Holder>;
  private readonly codec: Codec<unknown>;
  private readonly resting: unknown;
  private readonly writer = new ByteWriter();

  constructor(input: Declared, state: unknown, players: number) {
    this.holders = (state as { $inputs: List<Holder> }).$inputs;
    this.codec = codecOf(input);
    this.resting = this.codec.read(new ByteReader(restingInput(input)));
    for (let player = 0; player < players; player++) this.holders.add();
  }

  /** Applies the changes among some commands, and returns the other commands. */
  take(commands: readonly Command[]): readonly Command[] {
    if (commands.length === 0) return commands;
    for (const command of commands) this.apply(command);
    return commands.filter(({ type }) => type !== 'input');
  }

  /** New plain values each time, so that a game may keep or change them. */
  read(): unknown[] {
    const { writer, codec, holders } = this;
    writer.length = 0;
    for (const { held } of holders) codec.write(writer, held);
    const reader = new ByteReader(writer.view(0, writer.length));
    const inputs: unknown[] = [];
    while (inputs.length < holders.length) inputs.push(codec.read(reader));
    return inputs;
  }

  private apply({ type, player, sequence, args }: Command): void {
    const holder = this.holders.at(player);
    if (type === 'input' && sequence >= holder.nextSequence) {
      holder.nextSequence = sequence + 1;
      // An input delay can put a change beyond its author's leaving.
      if (!holder.hasLeft) holder.held = args;
    }
    if (type === 'join' || type === 'leave') holder.hasLeft = type === 'leave';
    if (type === 'leave') holder.held = this.resting;
  }
}
