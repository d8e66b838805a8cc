export { bundleGame, bundleGameTo, engineAliases, gamePath } from './bundle.ts';
export { describeGameError } from './game-error.ts';
export { loadBareGame, loadGame } from './load.ts';
