import { type Fields, t } from './state/declare.ts';
import type { Declared, ValueOf } from './state/model.ts';
import { contains, shapeOf } from './state/shape.ts';

/**
 * `allCost` is repeated while a repeat can be on time. `reliable` is resent after a timeout, in no order.
 * `stateUpdate` is sent once, and dropped if a newer one got there first.
 */
export type Channel = 'allCost' | 'stateUpdate' | 'reliable';

/** What the relay does with a command whose step is already sealed. */
export type WhenLate = 'cancel' | 'executeLater';

export interface Delivery {
  /** From the author to the relay. */
  readonly channel: Channel;
  /** From the relay to the players. What the relay accepted always arrives, so `stateUpdate` acts as `reliable`. */
  readonly downChannel: Channel;
  readonly late: WhenLate;
}

export interface CommandDeclaration<Args = unknown> extends Delivery {
  readonly args: Declared<unknown, Args>;
  /** Marks the command that changes a player's held input. */
  readonly isHeld?: true;
}
export type CommandDeclarations = Readonly<Record<string, CommandDeclaration>>;
export type ArgsOf<Declaration> = Declaration extends CommandDeclaration<infer Args> ? Args : never;

export type ValuesOf<F extends Fields> = { [Name in keyof F]: ValueOf<F[Name]> };

/** Declares a command. By default it travels at all cost and is cancelled when late. */
export function command<F extends Fields>(
  fields: F,
  { channel = 'allCost', downChannel = channel, late = 'cancel' }: Partial<Delivery> = {},
): CommandDeclaration<ValuesOf<F>> {
  const args = t.struct(fields) as Declared as Declared<unknown, ValuesOf<F>>;
  const attached = (['plain', 'custom'] as const).find((kind) => contains(shapeOf(args, 'a command'), kind));
  if (attached) throw new TypeError(`t.${attached}() is for the state: declare each field of a command or an input`);
  return { args, channel, downChannel, late };
}

interface Issued<Type, Args> {
  readonly type: Type;
  readonly args: Args;
  readonly player: number;
  readonly sequence: number;
  readonly step: number;
}

/** A command as a step gets it. The relay itself issues `join` and `leave`. */
export type Command<Commands extends CommandDeclarations = CommandDeclarations> =
  | { [Type in keyof Commands & string]: Issued<Type, ArgsOf<Commands[Type]>> }[keyof Commands & string]
  | Issued<'join', Record<string, never>>
  | Issued<'leave', { reason: 'quit' | 'silent' }>;
