// bench.mjs [NAME…]: runs the benchmarks named, or all, one at a time. Fails if one misses its bound.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { installAndBuild, root, runNode } from './set-up.mjs';

const known = readdirSync(join(root, 'bench'))
  .filter((file) => file.endsWith('.ts') && !/\.(test|fixture|d)\.ts$/.test(file))
  .map((file) => basename(file, '.ts'));
const asked = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = asked.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`No benchmark is named ${unknown.join(' or ')}. There are: ${known.join(', ')}.`);
  process.exit(2);
}

installAndBuild();
const failed = [];
for (const name of asked) {
  console.log(`\n== ${name}`);
  if (runNode('--expose-gc', `dist/bench/${name}.js`) !== 0) failed.push(name);
}
console.log(failed.length > 0 ? `\nFailed: ${failed.join(', ')}` : '\nAll bounds hold.');
process.exitCode = failed.length > 0 ? 1 : 0;
