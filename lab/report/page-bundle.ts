import { build } from 'esbuild';
import type { PageBundle } from '../../reports/index.ts';
import { packagePath } from '../package-root.ts';

export async function bundlePage(): Promise<PageBundle> {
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
