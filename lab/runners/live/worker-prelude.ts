import { transform } from 'esbuild';
import { packagePath } from '../../package-root.ts';
import { bundle } from './bundles.ts';

/** One line of script, which slows the Worker that it runs in and those that it starts. Null for no slowdown. */
export async function workerPrelude(slowdown: number): Promise<string | null> {
  if (slowdown === 1) return null;
  const file = JSON.stringify(packagePath('dist/clients/instrumented/foreign-worker/prelude.js'));
  const { text } = await bundle(`export * from ${file};`, 'script');
  const { code } = await transform(text, { minify: true, supported: { 'template-literal': false } });
  return `(function zerolag(){${code.trim()}script.slowWorkers(${slowdown},"("+zerolag+")();")})();`;
}
