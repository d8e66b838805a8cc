import { build } from 'esbuild';
import { packagePath } from '../../package-root.ts';
import type { LoadPlan } from './generator/plan.ts';

/**
 * The k6 script of a plan, as one file that needs no other. It reads `ZEROLAG_CONTROL` (HOST:PORT), `ZEROLAG_RELAY`
 * (the URL of `/play`) and `ZEROLAG_CONTROL_TOKEN` from the environment.
 */
export async function bundleLoadScript(plan: LoadPlan): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [packagePath('dist/lab/tools/load/generator/k6.js')],
    bundle: true,
    write: false,
    format: 'cjs',
    platform: 'neutral',
    target: 'es2020',
    external: ['k6', 'k6/*'],
    define: { ZEROLAG_PLAN: JSON.stringify(plan) },
    // Also drops the comments that name each source file, and with them this machine's paths.
    minifyWhitespace: true,
    lineLimit: 200,
    logLevel: 'silent',
  });
  return outputFiles[0].text;
}
