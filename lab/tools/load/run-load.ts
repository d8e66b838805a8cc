import { mkdirSync } from 'node:fs';
import { type Host, RESULTS_FORMAT } from '../../../reports/index.ts';
import { findBrowser } from '../../host/browser.ts';
import { Cleanup } from '../../host/cleanup.ts';
import { findK6 } from '../../host/k6.ts';
import { digestOf } from '../../plan/experiment/digest.ts';
import { cellId } from '../../plan/experiment/matrix.ts';
import { type Conclusion, conclude } from '../../run/conclude.ts';
import { CellFolder } from '../../store/cell-folder.ts';
import { checkFolder, claimFolder, freshFolder } from '../../store/claim-folder.ts';
import { type Manifest, writeManifest } from '../../store/manifest.ts';
import { describeHost, labVersion } from '../../store/results-file.ts';
import type { BrowserMatch } from './browser-players.ts';
import { withCapacity } from './capacity.ts';
import type { Stage } from './generator/plan.ts';
import { playPass } from './play-pass.ts';
import type { Load, Pass } from './read-load.ts';
import { failedCell, type StoredCell, stageCell, withBrowsers } from './stage-cell.ts';
import { givenTarget, ownTarget, type Target } from './target.ts';

export interface LoadOptions {
  /** The run's folder; by default a new one under `runs/`. */
  readonly out?: string;
  readonly overwrite?: boolean;
  /** The arguments of `zerolag` that run the same load. */
  readonly command: string[];
  /** Ends the run early, with results and a report of the stages that had finished. */
  readonly signal: AbortSignal;
  onStage(pass: Pass, index: number): void;
}

/** Throws `InputError` before anything has run. */
export async function runLoad(load: Load, options: LoadOptions): Promise<Conclusion> {
  const { out, overwrite = false, signal } = options;
  const began = performance.now();
  if (load.generator === 'k6') findK6();
  if (load.written.browser) findBrowser();
  if (out !== undefined) checkFolder(out, overwrite);
  const plans = load.passes.map(({ plan }) => plan);
  return Cleanup.after(async (cleanup) => {
    const given = load.relay && (await cleanup.keep('the line to the relay', givenTarget(load.relay, plans)));
    const dir = out ?? freshFolder(load.name);
    const manifest = manifestOf(load, options.command);
    claimFolder(dir, overwrite, cleanup);
    writeManifest(dir, manifest);
    for (const pass of load.passes) {
      if (signal.aborted) break;
      const target = given ?? (await ownTarget(load.match.game.path, pass.plan));
      const cells = await measurePass(load, pass, target, manifest.header.host, options).finally(
        () => given || target.close(),
      );
      for (const { cell, detail } of cells) {
        const folder = new CellFolder(dir, cell.id);
        mkdirSync(folder.path, { recursive: true });
        folder.finish(cell, detail);
      }
    }
    manifest.header.timing.elapsed = Math.round(performance.now() - began);
    return conclude(dir, manifest);
  });
}

async function measurePass(
  load: Load,
  pass: Pass,
  target: Target,
  host: Host,
  options: LoadOptions,
): Promise<StoredCell[]> {
  const { signal } = options;
  const browsers = load.written.browser
    ? await (await import('./browser-players.ts')).openBrowserPlayers(load.match, target)
    : undefined;
  host.browser = browsers?.browser ?? null;
  const browserMatches: Promise<BrowserMatch | Error>[] = [];
  const onStage = (_: Stage, index: number): void => {
    options.onStage(pass, index);
    if (browsers) browserMatches.push(browsers.play(pass.plan.simulate === 'always', signal).catch((error) => error));
  };
  try {
    const { stages, failure } = await playPass(load, pass.plan, target, { signal, onStage });
    const played = await Promise.all(browserMatches);
    const measured = stages.map((slices, index) => {
      const [stored, match] = [stageCell(load, pass, index, slices), played.at(index)];
      if (match instanceof Error) return failedCell(stored, `The browsers' match: ${match.message}`);
      return match ? withBrowsers(stored, match) : stored;
    });
    const failed =
      failure === null ? [] : pass.params.map((_, index) => failedCell(stageCell(load, pass, index, []), failure));
    // Matches span stages, so the last cannot be whole if the generator failed after it.
    const whole = failure === null ? measured : measured.slice(0, failed.length - 1);
    const isRamp = load.written.profile === 'ramp';
    return [...withCapacity(whole, stages, { isRamp, command: options.command }), ...failed.slice(whole.length)];
  } finally {
    await browsers?.close();
  }
}

function manifestOf({ name, written, passes, thresholds }: Load, command: string[]): Manifest {
  const params = passes.flatMap((pass) => pass.params);
  return {
    format: 1,
    fingerprint: digestOf(passes),
    header: {
      format: RESULTS_FORMAT,
      kind: 'load',
      runner: 'load',
      name,
      game: written.game,
      label: null,
      commit: null,
      code: null,
      version: labVersion(),
      command,
      shard: null,
      plannedCells: params.length,
      axes: Object.keys(params[0]),
      warnings: [],
      host: describeHost(),
      timing: { started: new Date().toISOString(), elapsed: 0 },
    },
    thresholds: thresholds.map((threshold) => ({ ...threshold, applies: true })),
    cells: params.map(cellId),
  };
}
