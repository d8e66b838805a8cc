// The engine has no I/O, timers or clock: time and bytes are arguments, and what it sends goes to callbacks.
// That is what lets the same code run in a page, in a Worker, on the relay and in virtual time.

export {
  type ArgsOf,
  type Channel,
  type Command,
  type CommandDeclarations,
  command,
  type WhenLate,
} from './command.ts';
export { createRandom, fixed, type Random, vec } from './fixed/index.ts';
export { defineGame, type Game, GameError, type GameOptions, type MatchContext, type StepContext } from './game.ts';
export {
  type Bot,
  type BotContext,
  type Controls,
  type Costs,
  defineGameModule,
  type FinishedMatch,
  type GameModule,
  type Issue,
  type Scene,
  type ScriptLine,
} from './game-module.ts';
export type { MatchSettings } from './settings.ts';
export { SinglePlayer, type SinglePlayerOptions } from './single-player.ts';
export { asState, type Fields, t, type Vec2, type Vec3 } from './state/declare.ts';
export { type List, wordLayout } from './state/list.ts';
export type { Declared, StateOf, ValueOf } from './state/model.ts';
export type { ConnectionStatus } from './view/status.ts';
export type { Effect } from './waves/messages.ts';
