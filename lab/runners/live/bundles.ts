import { SourceMap } from 'node:module';
import { build } from 'esbuild';
import { packagePath } from '../../package-root.ts';
import { describeGameError, gameBuildOptions } from '../../plan/games/index.ts';
import type { Scripts } from './players/page-server.ts';

export interface ClientBundles {
  readonly scripts: Scripts;
  /** Turns a failure that ends in a stack through the scripts into one sentence, with the game's own file and line. */
  explain(failure: string): string;
}

const labFile = (name: string): string => JSON.stringify(packagePath('dist/clients/instrumented/page', name));

/** Bundles source for a browser: as a module, or as a classic script that gives its exports as `globalName`. */
export async function bundle(contents: string, globalName?: string): Promise<{ text: string; map: SourceMap }> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: packagePath() },
    outfile: 'bundle.js',
    write: false,
    bundle: true,
    ...(globalName ? { format: 'iife', globalName } : { format: 'esm' }),
    target: 'es2022',
    ...gameBuildOptions,
    sourcemap: 'external',
    sourcesContent: false,
    logLevel: 'silent',
  });
  const [map, script] = outputFiles;
  return { text: script.text, map: new SourceMap(JSON.parse(map.text)) };
}

/** The lab's page and Worker, each with the game's module in it. `pageSource` takes the place of the page. */
export async function bundleClient(game: string, pageSource?: string): Promise<ClientBundles> {
  const entry = (file: string, run: string): string =>
    `import module from ${JSON.stringify(game)}; import { ${run} } from ${file};
    await module.game.init?.(); ${run}(module);`;
  const [page, worker] = await Promise.all([
    bundle(pageSource ?? entry(labFile('page.js'), 'runPage')),
    bundle(entry(labFile('worker.js'), 'runWorker')),
  ]);
  const inSource = (place: string, script: string, line: string, column: string): string => {
    const entry = (script === 'page' ? page : worker).map.findEntry(Number(line) - 1, Number(column) - 1);
    return 'originalSource' in entry
      ? `${entry.originalSource}:${entry.originalLine + 1}:${entry.originalColumn + 1}`
      : place;
  };
  return {
    scripts: { page: page.text, worker: worker.text },
    explain(failure) {
      const stack = failure.replace(/http:\S+\/(page|worker)\.js:(\d+):(\d+)/g, inSource);
      return stack === failure
        ? failure
        : describeGameError({ message: stack.split('\n')[0].replace('GameError: ', ''), stack });
    },
  };
}

type LabModule = 'score' | 'device-page' | 'visitor-page' | 'foreign-page' | '../foreign-worker/prelude';
const labScripts = new Map<LabModule, string>();

/** One of the lab's browser modules as a classic script, which gives its exports as `script`. */
export async function labScript(name: LabModule): Promise<string> {
  const text = labScripts.get(name) ?? (await bundle(`export * from ${labFile(`${name}.js`)};`, 'script')).text;
  labScripts.set(name, text);
  return text;
}
