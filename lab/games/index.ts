export { bundleGame, bundleGameTo, engineAliases, gamePath } from './bundle.ts';
export { describeGameError } from './game-error.ts';
export { loadGame } from './load.ts';
