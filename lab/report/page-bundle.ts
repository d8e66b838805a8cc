import { build } from 'esbuild';
import type { PageBundle } from '../../reports/index.ts';
import { packagePath } from '../package-root.ts';

let bundled: Promise<PageBundle> | undefined;

/** Made once. A run asks for it at its start, since a Ctrl-C also ends the bundler's process. */
export function bundlePage(): Promise<PageBundle> {
  bundled ??= buildPage();
  return bundled;
}

async function buildPage(): Promise<PageBundle> {
  const { outputFiles } = await build({
    entryPoints: {
      script: packagePath('dist/reports/page/main.js'),
      style: packagePath('reports/page/styles/report.css'),
    },
    outdir: 'page',
    write: false,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
  });
  const [script, style] = outputFiles.map(({ text }) => text);
  return { script, style };
}
