import type { Command } from 'commander';
import { printable } from '../../printable.ts';
import { scaffold } from '../../tools/init/init.ts';

const NEXT_STEPS = [
  ['run experiment.yaml', 'measures the game, and writes a report'],
  ['play game.ts --network lossy-4g', 'lets you play it against its bot'],
  ['synctest game.ts', 'checks that it is deterministic'],
];

function init(): void {
  const { files, hasPackage, localSource } = scaffold(process.cwd());
  for (const { name, isNew } of files) console.log(isNew ? `Wrote ${name}` : `Kept ${name}, which was there already`);
  console.log('\nNext:');
  const program = hasPackage ? 'npx zerolag' : 'zerolag';
  for (const [args, purpose] of NEXT_STEPS) console.log(`  ${program} ${args.padEnd(32)} # ${purpose}`);
  if (!hasPackage) console.log("\nThe workflow and your editor's types need zerolag-lab installed in this folder.");
  if (localSource) {
    console.log(
      `\nThe workflow cannot work on GitHub yet: package.json takes zerolag-lab from ${printable(localSource)}, which ` +
        'exists only on this machine. Install it from a git URL that GitHub can reach, or commit the tarball that ' +
        '`npm pack` makes of it and install that.',
    );
  }
}

export function define(command: Command): void {
  command
    .description('Write a small game, an experiment and a CI workflow into this folder, overwriting nothing')
    .addHelpText('after', '\nExample:\n  zerolag init && zerolag run experiment.yaml')
    .action(init);
}
