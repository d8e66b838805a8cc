import { transform } from 'esbuild';
import { labScript } from './bundles.ts';

/** One line of script, which slows the Worker that it runs in and those that it starts. Null for no slowdown. */
export async function workerPrelude(slowdown: number): Promise<string | null> {
  if (slowdown === 1) return null;
  const text = await labScript('../foreign-worker/prelude');
  const { code } = await transform(text, { minify: true, supported: { 'template-literal': false } });
  return `(function zerolag(){${code.trim()}script.slowWorkers(${slowdown},"("+zerolag+")();")})();`;
}
