export {
  bundleGame,
  bundleMappedGame,
  engineAliases,
  gameBuildOptions,
  gamePath,
  withoutMap,
  writeMappedGame,
} from './bundle.ts';
export { describeGameError, hangMessage, isInBot, STACK_EXPRESSION } from './game-error.ts';
export { loadBareGame, loadBundledGame, loadGame } from './load.ts';
