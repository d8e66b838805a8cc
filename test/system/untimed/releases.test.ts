// What each release promised: programs written against it keep working, and what it stored still opens.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import getPort from 'get-port';
import Papa from 'papaparse';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../../lab/host/browser.ts';
import { packagePath } from '../../../lab/package-root.ts';
import { builtRelease, RELEASES } from '../../../scripts/releases.mjs';
import { serveRelay } from '../../e2e/relay/served.fixture.ts';
import { screensOf, useOfflineBrowser } from '../../e2e/report.fixture.ts';
import { resultsIn } from '../../e2e/zerolag.fixture.ts';
import { commandOf, entryPointsOf, projectOn, SHIPPED, usageOf } from './releases.fixture.ts';

const TODAY = packagePath();
const SHORTER = ['--set', 'duration=4s'];
const openReport = useOfflineBrowser();

describe.each(RELEASES)('since release %s', (commit) => {
  let release;
  beforeAll(async () => {
    release = await builtRelease(commit);
  }, 900_000);

  /** What the release's `init` wrote, in a project on this package. */
  async function scaffoldOn(installed, files) {
    const dir = projectOn(installed, files);
    await commandOf(release, dir, 'init');
    return dir;
  }

  test('every export is still there, with its members, and its games still type-check', async () => {
    const entries = entryPointsOf(release);
    const lines = [
      'type Members<T> = keyof T | (T extends abstract new (...args: never) => infer Made ? keyof Made : never);',
      'type Gone<Old, New> = { [Name in keyof Old]: Name extends keyof New',
      '  ? Exclude<Members<Old[Name]>, Members<New[Name]>> : Name }[keyof Old];',
      ...entries.flatMap(({ name, types, names }, index) => [
        `export type { ${names.map((each) => `${each} as ${each}${index}`)} } from '${name}';`,
        `declare const gone${index}: Gone<typeof import('${types.replace('.d.ts', '.js')}'), typeof import('${name}')>;`,
        `gone${index} satisfies never;`,
      ]),
    ];
    expect(entries.flatMap(({ names }) => names)).toEqual(expect.arrayContaining(['run', 'RunResult', 'Effect', 't']));
    const fighter = readFileSync(join(release, 'examples/fighter.ts'));
    const cwd = await scaffoldOn(TODAY, { 'exports.ts': lines.join('\n'), 'fighter.ts': fighter });
    const $ = execa({ cwd, preferLocal: true, localDir: TODAY, reject: false, all: true });
    const options = '--noEmit --strict --skipLibCheck --module nodenext --types node'.split(' ');
    expect(await $`tsc ${options} exports.ts game.ts fighter.ts`).toMatchObject({ all: '', exitCode: 0 });

    const loaded = entries.map(({ name }) => `Object.keys(await import('${name}')).map((key) => '${name} ' + key)`);
    const script = `console.log([${loaded}].flat().join('\\n'))`;
    const valuesOf = async (installed) =>
      (await execa({ cwd: projectOn(installed), lines: true })`node --input-type=module --eval ${script}`).stdout;
    expect(await valuesOf(TODAY)).toEqual(expect.arrayContaining(await valuesOf(release)));
  });

  test('every command and flag is still there', async () => {
    const [before, now] = await Promise.all([release, TODAY].map((installed) => usageOf(installed)));
    expect(before).toEqual(expect.arrayContaining(['--version', 'run --resume', 'kubernetes job --shards']));
    expect(before.filter((usage) => !now.includes(usage))).toEqual([]);
  });

  test('its scaffolded game is deterministic, and passes its experiment', async () => {
    const dir = await scaffoldOn(TODAY);
    await commandOf(TODAY, dir, 'synctest', 'game.ts');
    await commandOf(TODAY, dir, 'run', 'experiment.yaml', '--out', 'run');
    expect(resultsIn(dir, 'run').cells.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok']);
  });

  test("its examples' experiments open, with the cells that they had", async () => {
    const dir = projectOn(TODAY);
    cpSync(join(release, 'examples'), dir, { recursive: true });
    const files = readdirSync(dir).filter((name) => name.endsWith('.yaml') && name !== 'load.yaml');
    expect(files).toContain('latency-matrix.yaml');
    for (const file of files) {
      const cellsBy = (installed) => commandOf(installed, dir, 'run', file, '--list');
      const [before, now] = await Promise.all([release, TODAY].map(cellsBy));
      expect(now, file).toBe(before);
    }
    expect(await commandOf(TODAY, dir, 'load', 'load.yaml', '--print-script')).toContain('k6');
  });

  test('a run that it stored is reported, gated, replayed and explained, and serves as a baseline', async () => {
    const dir = await scaffoldOn(release);
    const [before, now] = [release, TODAY].map((installed) => commandOf.bind(null, installed, dir));
    await before('run', 'experiment.yaml', '--out', 'old', ...SHORTER);
    const stored = resultsIn(dir, 'old');

    expect(await now('gate', 'old', '--baseline', 'old/results.json')).toContain(
      'Identical to the baseline in 3 cells',
    );
    expect((await now('replay', 'old')).match(/(?<=final hash )\w+/g)).toEqual(
      stored.cells.flatMap(({ finalHashes }) => finalHashes),
    );
    const story = ['explain', 'old', '--cell', stored.cells[2].id, '--command', 'dash', '--json'];
    const { outcome, match, player } = JSON.parse(await before(...story));
    expect(JSON.parse(await now(...story))).toMatchObject({ outcome, match, player });

    rmSync(join(dir, 'old/report.html'));
    await now('report', 'old');
    const page = await openReport(join(dir, 'old/report.html'));
    expect(await page.locator('h1').innerText()).toBe('coin rush');
    expect(await screensOf(page)).toHaveLength(3);
    expect(resultsIn(dir, 'old')).toEqual(stored);

    await now('run', 'experiment.yaml', '--out', 'new', ...SHORTER);
    const csv = await now('report', 'new', '--baseline', 'old', '--format', 'csv');
    const verdicts = Papa.parse(csv, { header: true, skipEmptyLines: true }).data.map(({ verdict }) => verdict);
    expect(verdicts).toEqual(Array(3).fill(expect.stringMatching(/^(?!unpaired)\w/)));
  });

  /** Opens the page that was built in this folder. Returns what plays a match in a tab of its own. */
  async function pagesFrom(dir) {
    const server = createServer(({ url }, response) => {
      if (existsSync(join(dir, url)) && url.endsWith('.js')) {
        response.setHeader('Content-Type', 'text/javascript').end(readFileSync(join(dir, url)));
      } else response.setHeader('Content-Type', 'text/html').end('<script src="page.js"></script>');
    });
    const [port, browser] = await Promise.all([getPort({ host: '127.0.0.1' }), launchBrowser()]);
    server.listen(port, '127.0.0.1');
    onTestFinished(() => browser.close().then(() => void server.close()));
    return async (options) => {
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${port}/`);
      return page.evaluate((given) => globalThis.play(given), options);
    };
  }

  test.each([
    ['never', ['page webrtc', 'page websocket', 'node udp']],
    ['always', ['node webrtc', 'node websocket', 'page webrtc']],
  ])("its matchmaker and clients play on today's relay, with simulate %s: %j", async (simulate, players) => {
    const cwd = await scaffoldOn(release, SHIPPED);
    const bundling = { absWorkingDir: cwd, bundle: true, outdir: '.' };
    await build({ ...bundling, entryPoints: ['page.ts', 'worker.ts'] });
    await build({ ...bundling, entryPoints: ['bot.ts', 'matchmaker.ts'], format: 'esm', packages: 'external' });
    const [{ addresses }, inPage] = await Promise.all([serveRelay('--game', join(cwd, 'game.ts')), pagesFrom(cwd)]);
    const start = (program, options) => {
      const child = execa('node', [program, JSON.stringify(options)], { cwd, lines: true });
      onTestFinished(() => void child.kill());
      return child;
    };

    const matchmaker = start('matchmaker.js', { address: addresses.control, players: players.length, simulate });
    const tokens = JSON.parse((await matchmaker[Symbol.asyncIterator]().next()).value);
    const seen = players.map(async (player, index) => {
      const [[kind, transport], token] = [player.split(' '), tokens[index]];
      if (kind === 'page') return inPage({ relay: `http://127.0.0.1:${addresses.websocket.port}`, token, transport });
      return JSON.parse((await start('bot.js', { relay: addresses, token, transport })).stdout[0]);
    });
    expect(await Promise.all(seen)).toEqual(players.map(() => ({ issued: 5, verdicts: 5, error: null })));

    const { reason, traffic, checks, later } = JSON.parse((await matchmaker).stdout[1]);
    expect(reason).toBe('finished');
    expect(checks.filter(({ equal }) => !equal)).toEqual([]);
    expect(checks.at(-1)).toMatchObject({ step: 180, against: simulate === 'always' ? null : expect.any(Number) });
    expect(later).toMatchObject({ traffic, stats: { matches: 0 }, health: true });
    const metrics = await (await fetch(`http://127.0.0.1:${addresses.metrics.port}/metrics`)).text();
    expect(metrics).toContain('zerolag_matches_ended_total{reason="finished"} 1');
  });
});
