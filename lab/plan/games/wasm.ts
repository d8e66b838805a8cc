import { readFile } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import type { Loader, Plugin } from 'esbuild';

/** As wasm-bindgen and Emscripten write it. */
const BESIDE_MODULE = /new URL\(\s*(['"])([^'"\n]+\.wasm)\1\s*,\s*import\.meta\.url\s*\)/g;

/** Puts `.wasm` files inside a bundle: an import gives the bytes, and an address beside a module becomes a data URL. */
export const inlineWasm: Plugin = {
  name: 'inline-wasm',
  setup(build) {
    build.onLoad({ filter: /\.wasm$/ }, async ({ path }) => ({ contents: await readFile(path), loader: 'binary' }));
    build.onLoad({ filter: /\.m?[jt]s$/, namespace: 'file' }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      let contents = source;
      for (const [address, quote, file] of source.matchAll(BESIDE_MODULE)) {
        // A package that holds its bytes elsewhere may still name a file that it does not ship.
        const bytes = await readFile(resolve(dirname(path), file), 'base64').catch(() => undefined);
        if (bytes)
          contents = contents.replace(address, () => `new URL(${quote}data:application/wasm;base64,${bytes}${quote})`);
      }
      return contents === source ? undefined : { contents, loader: extname(path).slice(-2) as Loader };
    });
  },
};
