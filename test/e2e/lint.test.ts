import { readdirSync, readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';

/** Lints files, given as their lines, under the project's configuration. Returns the lines that it bans, by file. */
async function bannedLines(files) {
  const cwd = folderWith({
    ...Object.fromEntries(Object.entries(files).map(([path, lines]) => [path, lines.join('\n')])),
    ...Object.fromEntries(
      ['biome.json', 'scripts/determinism.grit'].map((path) => [path, readFileSync(packagePath(path))]),
    ),
  });
  const biome = packagePath('node_modules/.bin/biome');
  const { stdout } = await execa({
    cwd,
    reject: false,
  })`${biome} lint --vcs-enabled=false --reporter=github --max-diagnostics=none`;
  const bans = [
    ...stdout.matchAll(/^::error title=(?:plugin|\S+(?:noRestricted\w+|noConsole)),file=([^,]+),line=(\d+)/gm),
  ];
  const isBanned = (path, index) => bans.some(([, file, line]) => file.endsWith(path) && Number(line) === index + 1);
  return Object.fromEntries(
    Object.entries(files).map(([path, lines]) => [path, lines.filter((_, index) => isBanned(path, index))]),
  );
}

test('what differs between players is banned in game steps, and only there', async () => {
  const inexact =
    'sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp expm1 log log2 log10 log1p pow hypot cbrt';
  const banned = [
    ...inexact.split(' ').map((name) => `Math.${name}(x);`),
    ...['Math.random();', 'xs.map(Math.sin);', 'Date.now();', 'new Date();', 'performance.now();'],
    ...['x ** 2;', '2 ** x;', '2 ** 0.5;', 'x **= 2;'],
  ];
  const lines = [...banned, 'Math.sqrt(x);', 'Math.sign(x) * Math.PI;', 'Math.imul(x, 2 ** 30);', 'x *= 2;'];
  const steps = ['engine/fixed/a.ts', 'clients/arena/a.ts', 'lab/tools/init/scaffold/game.ts', 'examples/fighter.ts'];
  expect(await bannedLines(Object.fromEntries([...steps, 'netem/a.ts'].map((path) => [path, lines])))).toEqual({
    ...Object.fromEntries(steps.map((path) => [path, banned])),
    'netem/a.ts': [],
  });
});

test('a folder imports only the folders that it may, and only through their entry files', async () => {
  const ENGINE = ['engine/index.ts', 'engine/internal.ts'];
  const OTHERS = [
    'netem/index.ts',
    'relay/internal.ts',
    'clients/internal.ts',
    'clients/node/index.ts',
    'reports/index.ts',
  ];
  const INNER = [
    'engine/game.ts',
    'engine/fixed/index.ts',
    'netem/spec.ts',
    'relay/relay.ts',
    'clients/arena/index.ts',
    'reports/text/csv.ts',
  ];
  const allowed = {
    engine: [],
    netem: [],
    relay: ENGINE,
    clients: ENGINE,
    reports: ENGINE,
    lab: [...ENGINE, ...OTHERS],
  };
  const [files, expected] = [{}, {}];
  for (const [folder, mayImport] of Object.entries(allowed)) {
    const targets = [...ENGINE, ...OTHERS, ...INNER, 'lab/index.ts'].filter((path) => !path.startsWith(folder));
    for (const [file, up] of [
      [`${folder}/a.ts`, '../'],
      [`${folder}/b/c/d.ts`, '../../../'],
    ]) {
      const importOf = (path) => `export * from '${up}${path}';`;
      files[file] = targets.map(importOf);
      expected[file] = targets.filter((path) => !mayImport.includes(path)).map(importOf);
    }
  }
  expect(await bannedLines(files)).toEqual(expected);
});

test('the folders of lab/ import one way, and only cli/ prints', async () => {
  const layers = ['host', 'plan', 'runners', 'measure', 'store', 'compare', 'run', 'tools', 'cli'];
  expect(readdirSync(packagePath('lab')).filter((name) => !name.includes('.'))).toEqual(layers.toSorted());
  const importOf = (layer) => `export * from '../../${layer}/a.ts';`;
  const [inner, print] = ["export * from '../../../engine/game.ts';", 'console.log(1);'];
  const perLayer = (linesOf) => Object.fromEntries(layers.map((layer, at) => [`lab/${layer}/b/c.ts`, linesOf(at)]));
  expect(await bannedLines(perLayer(() => [...layers.map(importOf), inner, print]))).toEqual(
    perLayer((at) => [...layers.slice(at + 1).map(importOf), inner, ...(layers[at] === 'cli' ? [] : [print])]),
  );
});
