export { bundleGame, bundleGameTo, engineAliases, gameBuildOptions, gamePath } from './bundle.ts';
export { describeGameError } from './game-error.ts';
export { loadBareGame, loadGame } from './load.ts';
