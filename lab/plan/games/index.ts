export { bundleGame, bundleGameTo, engineAliases, gameBuildOptions, gamePath } from './bundle.ts';
export { describeGameError, hangMessage, isInBot, STACK_EXPRESSION } from './game-error.ts';
export { loadBareGame, loadGame } from './load.ts';
