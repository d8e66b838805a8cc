// build.mjs [--clean]: compiles the source to dist/. Pages that hold the user's game are bundled at run time.
import { chmod, rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { execa } from 'execa';
import { bundleCommand } from './bundle-command.mjs';

const root = new URL('..', import.meta.url);
// What was built from a file that is gone since must not be packed.
if (process.argv.includes('--clean')) await rm(new URL('dist', root), { recursive: true, force: true });
await execa({ cwd: root, preferLocal: true, stdio: 'inherit' })`tsc --noCheck`;
await bundleCommand();
await chmod(new URL('dist/lab/cli/main.js', root), 0o755);

// A run writes its report after a Ctrl-C too, which has ended the bundler's process by then.
await build({
  absWorkingDir: fileURLToPath(root),
  entryPoints: { script: 'dist/reports/page/main.js', style: 'reports/page/styles/report.css' },
  outdir: 'dist/report-page',
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
});
