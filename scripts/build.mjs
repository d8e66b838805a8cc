// build.mjs [--clean]: compiles the source to dist/. Browser bundles are made at run time, with the user's game in them.
import { chmod, rm } from 'node:fs/promises';
import { execa } from 'execa';

const root = new URL('..', import.meta.url);
// What was built from a file that is gone since must not be packed.
if (process.argv.includes('--clean')) await rm(new URL('dist', root), { recursive: true, force: true });
await execa({ cwd: root, preferLocal: true, stdio: 'inherit' })`tsc --noCheck`;
await chmod(new URL('dist/lab/cli/main.js', root), 0o755);
