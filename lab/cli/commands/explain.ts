import type { Command } from 'commander';
import { parseDuration } from '../../../netem/index.ts';
import { asInput } from '../../plan/as-input.ts';
import { printable } from '../../printable.ts';
import { type ExplainOptions, explain } from '../../tools/explain/explain.ts';
import { formatStory } from '../../tools/explain/story.ts';
import { wholeNumber } from '../option-values.ts';

const HELP = `
With no options it tells of the command that fared worst, in the match with the run's worst moment.

Examples:
  zerolag explain runs/today
  zerolag explain runs/today --player 1 --command shoot --at 5.2s`;

export function define(command: Command): void {
  command
    .description("Tell one command's story: its packets, its verdict, its rollbacks, and the timeout it needed")
    .argument('<dir>', "a run's folder")
    .option('--cell <id>', 'the cell')
    .option('--match <n>', "which of the cell's repeats, counted from 0", wholeNumber())
    .option('--player <n>', "the command's author, counted from 0", wholeNumber())
    .option('--command <name>', 'only commands of this name, such as shoot')
    .option('--at <time>', 'the command scheduled nearest to this time after the warm-up', (text) =>
      asInput(() => parseDuration(text)),
    )
    .option('--sequence <n>', "the command's number among its author's", wholeNumber())
    .option('--json', 'prints the story as JSON')
    .addHelpText('after', HELP)
    .action(async (dir: string, options: ExplainOptions & { json?: boolean }) => {
      const story = await explain(dir, options);
      if (story.warning) console.error(`Warning: ${story.warning}`);
      console.log(
        options.json ? JSON.stringify(story) : `${printable(story.label)}, match ${story.match}\n${formatStory(story)}`,
      );
    });
}
