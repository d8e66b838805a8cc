// Node takes longer to find and link hundreds of small modules than most commands take to do their work. So the
// command's entry and that of its worker threads are replaced by bundles, in chunks that load when they are needed.
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { build } from 'esbuild';
import { readManifest, root } from './set-up.mjs';

/** These and the chunks all lie two folders below dist/, which `keepingPlaces` relies on. */
const COMMAND = 'lab/cli/main.js';
const WORKER = 'lab/run/sim-worker.js';
const CHUNKS = 'lab/chunks';
/** Slow to load, and with no need of their own files. Every other dependency is loaded from node_modules. */
const INLINED = new RegExp(
  '^(@exodus/bytes|cli-.*|commander|csv-.*|d3-.*|execa|fastest-levenshtein|jstat|markdown-table|p-limit|papaparse|' +
    'shell-quote|tinyqueue|yaml|zod)$',
);

const dist = join(root, 'dist');

/** A module that finds files from its own place still finds them from a chunk. */
const keepingPlaces = {
  name: 'keeping-places',
  setup({ onLoad }) {
    onLoad({ filter: /\.js$/ }, async ({ path }) => {
      if (!path.startsWith(dist + sep)) return undefined;
      const place = JSON.stringify(`../../${relative(dist, path).replaceAll(sep, '/')}`);
      const source = await readFile(path, 'utf8');
      const contents = source
        .replaceAll(/(?<!')import\.meta\.url/g, `new URL(${place}, import.meta.url).href`)
        // Only of a namespace can esbuild leave out the unused members, such as zod's translations.
        .replace("import { z } from 'zod'", "import * as z from 'zod'");
      return { contents };
    });
  },
};

/** To import a package in CommonJS, Node first scans its source for exports, which `require` does not. */
const REQUIRED = {
  esbuild: "module.exports = require('esbuild');",
  // And only when it is called: it is larger than all the rest of a run's code, and only JUnit needs it.
  xmlbuilder2: "export const create = (...given) => require('xmlbuilder2').create(...given);",
};

/** What loads less. */
const lean = {
  name: 'lean',
  setup({ onLoad, onResolve }) {
    // No module of ours is imported for its effects, so a folder's index brings only the files that are used.
    onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) =>
      resolveDir.startsWith(dist + sep) ? { path: join(resolveDir, path), sideEffects: false } : undefined,
    );
    onResolve({ filter: /^(esbuild|xmlbuilder2)$/ }, ({ path, namespace }) =>
      namespace === 'required' ? { path, external: true } : { path, namespace: 'required', sideEffects: false },
    );
    onLoad({ filter: /./, namespace: 'required' }, ({ path }) => ({ contents: REQUIRED[path] }));
  },
};

async function licenceOf(folder) {
  const file = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
  const { name, version, license } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  return `${name} ${version}\n\n${file ? await readFile(join(folder, file), 'utf8') : license}`;
}

/** Returns the paths of its sources. */
async function bundle(entry) {
  const { metafile } = await build({
    absWorkingDir: dist,
    entryPoints: [entry],
    outbase: '.',
    outdir: '.',
    allowOverwrite: true,
    chunkNames: `${CHUNKS}/[name]-[hash]`,
    // Paths go into the chunks and their names, so a linked node_modules must not bring its real place in.
    preserveSymlinks: true,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    external: Object.keys(readManifest().dependencies).filter((name) => !INLINED.test(name)),
    // For the packages in CommonJS, which require Node's own modules.
    banner: {
      js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
    },
    plugins: [keepingPlaces, lean],
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

export async function bundleCommand() {
  await rm(join(dist, CHUNKS), { recursive: true, force: true });
  // Apart, so that a worker loads none of what only the command needs of a file that they share.
  const sources = await Promise.all([bundle(COMMAND), bundle(WORKER)]);
  const packages = sources.flat().flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  const licences = await Promise.all([...new Set(packages)].map((folder) => licenceOf(join(dist, folder))));
  await writeFile(join(dist, CHUNKS, 'LICENSES.txt'), licences.join('\n\n'));
}
