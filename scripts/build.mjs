// Compiles the source to dist/. Browser bundles are made at run time, with the user's game in them.
import { chmod } from 'node:fs/promises';
import { execa } from 'execa';

const root = new URL('..', import.meta.url);
await execa({ cwd: root, preferLocal: true, stdio: 'inherit' })`tsc --noCheck`;
await chmod(new URL('dist/lab/cli/main.js', root), 0o755);
