import type { Command } from 'commander';
import { ExitCode, InputError, worstExitCode } from '../../exit.ts';
import { printable } from '../../printable.ts';
import { stateAt, verifyMatch } from '../../tools/replay/play-again.ts';
import { type MatchChoice, type StoredMatch, storedMatches } from '../../tools/replay/stored-matches.ts';
import { wholeNumber } from '../option-values.ts';

const HELP = `
Examples:
  zerolag replay runs/today
  zerolag replay runs/today --game game.ts     # does the game, as edited since, still play them alike?
  zerolag replay match-0.replay --step 300 --player 1

Exit: 0 all hashes agree; 1 one differs, or the game threw; 2 bad input; 3 a match has nothing to verify.`;

interface ReplayOptions extends MatchChoice {
  readonly step?: number;
  readonly player?: number;
}

const MARK = {
  [ExitCode.ok]: 'ok  ',
  [ExitCode.failed]: 'FAIL',
  [ExitCode.badInput]: '',
  [ExitCode.noVerdict]: '?   ',
};

async function verifyAll(matches: readonly StoredMatch[]): Promise<ExitCode> {
  const codes: ExitCode[] = [];
  for (const match of matches) {
    const { exitCode, text } = await verifyMatch(match);
    console.log(`${MARK[exitCode]} ${printable(match.label)}: ${text}`);
    codes.push(exitCode);
  }
  return worstExitCode(codes);
}

async function replay(path: string, { step, player, ...choice }: ReplayOptions): Promise<void> {
  if (player !== undefined && step === undefined) throw new InputError('--player needs --step.');
  const matches = [...storedMatches(path, choice)];
  if (matches.length === 0) throw new InputError(`${path} holds no such match. Its results.json lists the cells.`);
  if (step === undefined) process.exitCode = await verifyAll(matches);
  else if (matches.length === 1) console.log(JSON.stringify(await stateAt(matches[0], step, player)));
  else throw new InputError(`--step needs one match, not ${matches.length}. Choose with --cell and --match.`);
}

export function define(command: Command): void {
  command
    .description('Play stored matches again and verify their hashes, or print a state')
    .argument('<path>', "a run's folder, or a .replay file")
    .option('--cell <id>', "only this cell's matches")
    .option('--match <n>', 'only this repeat, counted from 0', wholeNumber())
    .option('--game <module>', 'the game to play them with (default: the code stored with the run)')
    .option('--step <n>', 'prints that state as JSON', wholeNumber())
    .option('--player <n>', 'with --step: the state as that player predicted it at the time', wholeNumber())
    .addHelpText('after', HELP)
    .action(replay);
}
