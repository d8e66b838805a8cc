import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { packagePath } from '../../../lab/package-root.ts';
import { folderWith } from '../../../lab/plan/experiment/experiment.fixture.ts';

const manifestOf = (installed) => JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));

/** A project with these files, in which `zerolag-lab` is the package in this folder. */
export function projectOn(installed, files = {}) {
  const dir = folderWith({ 'package.json': '{ "type": "module" }', ...files });
  mkdirSync(join(dir, 'node_modules'));
  symlinkSync(installed, join(dir, 'node_modules/zerolag-lab'));
  symlinkSync(packagePath('node_modules/@types'), join(dir, 'node_modules/@types'));
  return dir;
}

/** Runs that package's command, which must succeed. */
export async function commandOf(installed, cwd, ...args) {
  return (await execa('node', [join(installed, manifestOf(installed).bin.zerolag), ...args], { cwd })).stdout;
}

/** Each entry point, as it is imported, with the file of its types and the names that it exports. */
export function entryPointsOf(installed) {
  const entries = Object.entries(manifestOf(installed).exports).filter(([, { types }]) => types);
  return entries.map(([path, { types }]) => {
    const text = readFileSync(join(installed, types), 'utf8');
    const listed = text.match(/(?<=^export (type )?\{[^}]*)\w+(?=,| \})/gm) ?? [];
    const declared = text.match(/(?<=^export (declare \w+|interface|type) )\w+/gm) ?? [];
    return { name: path.replace('.', 'zerolag-lab'), types: join(installed, types), names: [...listed, ...declared] };
  });
}

/** Every command, and every command with each of its flags, as the help gives them. */
export async function usageOf(installed, words = []) {
  const help = await commandOf(installed, '.', ...words, '--help');
  const section = (title) => help.split('\n\n').find((text) => text.startsWith(title)) ?? '';
  const flags = section('Options:').match(/(?<=^ {2}(-\w, )?)--?[\w-]+/gm) ?? [];
  const usage = flags.map((flag) => [...words, flag].join(' '));
  for (const command of section('Commands:').match(/(?<=^ {2})(?!help )[\w-]+/gm) ?? []) {
    usage.push(...(await usageOf(installed, [...words, command])));
  }
  return usage;
}

/** What a studio shipped, around the scaffolded game: a page with its Worker, a client in Node, and a matchmaker. */
export const SHIPPED = {
  'player.ts': `
    export async function playToTheEnd(connect, game, options) {
      const seen = { issued: 0, verdicts: 0 };
      const match = await connect(game, { ...options, onEvent: ({ kind }) => kind === 'verdict' && seen.verdicts++ });
      const timer = setInterval(() => seen.issued < 5 && match.issue('dash', {}) && seen.issued++, 20);
      const error = await match.ended;
      clearInterval(timer);
      return { ...seen, error: error?.message ?? null };
    }`,
  'worker.ts': `
    import { hostSimulator } from 'zerolag-lab/client';
    import { game } from './game.ts';
    hostSimulator(game);`,
  'page.ts': `
    import { connect } from 'zerolag-lab/client';
    import { game } from './game.ts';
    import { playToTheEnd } from './player.ts';
    globalThis.play = (options) => playToTheEnd(connect, game, { ...options, worker: new Worker('worker.js') });`,
  'bot.ts': `
    import { connect } from 'zerolag-lab/node';
    import { game } from './game.ts';
    import { playToTheEnd } from './player.ts';
    console.log(JSON.stringify(await playToTheEnd(connect, game, JSON.parse(process.argv[2]))));
    process.exit();`,
  'matchmaker.ts': `
    import { matchRules, matchSettings, RelayControl } from 'zerolag-lab/relay';
    import { game } from './game.ts';
    const { address, players, simulate } = JSON.parse(process.argv[2]);
    const control = new RelayControl(address);
    const settings = matchSettings({ players, endStep: 180 });
    const known = simulate === 'always' ? { game: game.name } : { rules: matchRules(game, settings) };
    const { id, tokens } = await control.createMatch({ settings, simulate, ...known });
    const checks = [];
    const { outcome } = await control.watchMatch(id, (event) => event.kind === 'hashChecked' && checks.push(event));
    console.log(JSON.stringify(tokens));
    const { reason, traffic } = await outcome;
    const later = { traffic: await control.traffic(id), stats: await control.stats(), health: await control.health() };
    await control.endMatch(id);
    console.log(JSON.stringify({ reason, traffic, checks, later }));
    control.close();`,
};
