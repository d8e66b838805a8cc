import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../exit.ts';
import { folderWith } from '../experiment/experiment.fixture.ts';
import { ADDER } from './adder.fixture.ts';
import { bundleGame, gamePath, loadGame } from './index.ts';
import { planted, SCAFFOLD } from './scaffold.fixture.ts';
import { useNodeStacks } from './stacks.fixture.ts';

const saved = (source, others = {}) => join(folderWith({ 'game.ts': source, ...others }), 'game.ts');

async function refusalOf(source) {
  const error = await loadGame(saved(source)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

test('a game loads from a folder with no node_modules, with the files that it imports', async () => {
  const source = `import { NAME } from './name.ts';\n${SCAFFOLD.replace("'coin rush'", 'NAME')}`;
  const { game } = await loadGame(saved(source, { 'name.ts': "export const NAME = 'imported';" }));
  expect(game.name).toBe('imported');
});

test('a game saved with a BOM and CRLF is the same bundle', async () => {
  expect(await bundleGame(saved(`\ufeff${SCAFFOLD.replaceAll('\n', '\r\n')}`))).toBe(await bundleGame(saved(SCAFFOLD)));
});

test('a fresh load shares nothing with another', async () => {
  const path = saved(SCAFFOLD);
  expect(await loadGame(path)).toBe(await loadGame(path));
  expect(await loadGame(path, { fresh: true })).not.toBe(await loadGame(path));
});

test('a path with no game behind it names the built-in ones', () => {
  expect(() => gamePath('gmae.ts', folderWith())).toThrow(/no game at .*gmae\.ts.*\(arena\)/);
  expect(() => gamePath('.', folderWith())).toThrow(InputError);
});

test.each([
  ['a syntax error', 'const = 1;', 'Expected identifier'],
  ['a missing file', "import './gone.ts';", 'Could not resolve "./gone.ts"'],
  ["an import of Node's", "import 'node:fs';", 'Could not resolve "node:fs"'],
  ['a name that the engine lacks', "import { sine } from 'zerolag-lab/engine'; sine();", 'No matching export'],
])('%s is refused with its file and line', async (_, code, cause) => {
  const { source, line } = planted('const WIDTH', code);
  const message = await refusalOf(source);
  expect(message).toContain(cause);
  expect(message).toContain(`game.ts:${line}:`);
});

test.each([
  [
    'no default export',
    SCAFFOLD.replace('export default', 'export const module ='),
    /no default export.*defineGameModule/,
  ],
  ['an empty file', '', /no default export/],
  ['the bare game as default', `${SCAFFOLD.replace('export default', 'void')}export default game;`, /holds no `game`/],
  ['a misspelt step', SCAFFOLD.replace('  step(state', '  stepp(state'), /expected a function\n.*game\.step/],
  ['a misspelt channel', SCAFFOLD.replace("'allCost'", "'allcost'"), /game\.commands\.dash\.channel/],
  ['a count for a range of players', SCAFFOLD.replace(/players: \{.*\}/, 'players: 2'), /at players/],
  ['a command with no arguments to draw', SCAFFOLD.replace('dash: () => ({}),', ''), /add randomArgs\.dash/],
  ['a bot with an unknown command', SCAFFOLD.replace("command: 'dash'", "command: 'jump'"), /"wanderer" issues "jump"/],
])('a module with %s is refused by its cause', async (_, source, cause) => {
  expect(await refusalOf(source)).toMatch(cause);
});

test.each([
  ['imported', "import bytes from './adder.wasm'; const compile = () => WebAssembly.instantiate(bytes);"],
  ['fetched', "const compile = () => WebAssembly.instantiateStreaming(fetch(new URL('adder.wasm', import.meta.url)));"],
])('a .wasm file that is %s is in the bundle, and `init` has been awaited', async (_, loader) => {
  const init = 'async init() { const { instance } = await compile(); game.options.sum = instance.exports.add(2, 3); },';
  const source = `${loader}\n${SCAFFOLD.replace("name: 'coin rush',", `$& ${init}`)}`;
  expect((await loadGame(saved(source, { 'adder.wasm': ADDER }))).game.options.sum).toBe(5);
});

test('an `init` that fails is refused with its line', async () => {
  useNodeStacks();
  const source = SCAFFOLD.replace("name: 'coin rush',", "$& async init() { throw new Error('no physics'); },");
  expect(await refusalOf(source)).toMatch(/threw while loading: Error: no physics \(game.ts, line \d+\)/);
});
