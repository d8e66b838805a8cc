import type { Command } from 'commander';
import { cellLabel } from '../../../reports/index.ts';
import { InputError } from '../../exit.ts';
import type { Tree } from '../../plan/experiment/source.ts';
import { gamePath } from '../../plan/games/index.ts';
import { type Pass, readLoad } from '../../tools/load/read-load.ts';
import { runLoad } from '../../tools/load/run-load.ts';
import { bundleLoadScript } from '../../tools/load/script.ts';
import { repeated, wholeNumber } from '../option-values.ts';
import { summaryOf } from '../summary.ts';
import { interruptibly, terminalWidth } from '../terminal.ts';

const HELP = `
Examples:
  zerolag load --matches 20 --duration 20s --out runs/load
  zerolag load --transport udp --matches 200 --simulate never --threshold "forwardLatency.p99 < 20ms"
  zerolag load --control relay.internal:7710 --relay relay.internal:7700 --profile spike

A given relay's token is read from ZEROLAG_CONTROL_TOKEN, and k6 from the PATH or K6_PATH.
Exit: 0 all held; 1 a threshold failed; 2 bad input, nothing ran; 3 a stage failed, or the generator was the limit.`;

interface Flags {
  out?: string;
  overwrite?: boolean;
  printScript?: boolean;
  threshold?: string[];
  simulate?: string;
  game?: string;
  control?: string;
  relay?: string;
  tls?: boolean;
}

/** The flags as the settings of a load file. */
function settingsOf({ out, overwrite, printScript, threshold, simulate, control, relay, tls, ...rest }: Flags): Tree {
  if ((control === undefined) !== (relay === undefined) || (tls && !relay)) {
    throw new InputError("A relay of your own needs both --control and --relay, the address of its players' port.");
  }
  return {
    ...rest,
    ...(threshold && { thresholds: threshold }),
    ...(simulate !== undefined && { simulate: simulate.split(',').map((mode) => mode.trim()) }),
    ...(relay !== undefined && { relay: { control, players: relay, tls } }),
  };
}

function argumentsOf(file: string | undefined, { out, overwrite, ...flags }: Flags): string[] {
  const words = Object.entries(flags).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return value === true ? flag : [value].flat().flatMap((each) => [flag, String(each)]);
  });
  return ['load', ...(file === undefined ? [] : [file]), ...words];
}

function announce({ plan, params }: Pass, index: number): void {
  const { from, to } = plan.stages[index];
  console.error(`Measuring ${cellLabel({ id: '', params: params[index] })} for ${Math.round(to - from) / 1000} s`);
}

async function load(file: string | undefined, flags: Flags): Promise<void> {
  // A file's paths start at the file, but the command line's start here.
  const game = file !== undefined && flags.game !== undefined ? { game: gamePath(flags.game, '.') } : {};
  const planned = await readLoad(file, { ...settingsOf(flags), ...game });
  if (flags.printScript) {
    console.log(await bundleLoadScript(planned.passes[0].plan));
    return;
  }
  const options = { out: flags.out, overwrite: flags.overwrite, command: argumentsOf(file, flags), onStage: announce };
  const conclusion = await interruptibly((signal) => runLoad(planned, { ...options, signal }));
  console.log(summaryOf(conclusion, terminalWidth()));
  process.exitCode = conclusion.exitCode;
}

export function define(command: Command): void {
  command
    .description('Load a relay with k6 or Node clients, and measure how many matches a core holds')
    .argument('[file]', 'the load, in YAML or JSON; flags override it')
    .option('--matches <count>', 'the most matches at once (default: 20)', wholeNumber(1))
    .option('--duration <time>', 'the measured time of each mode, shared by its stages (default: 20s)')
    .option('--profile <name>', 'ramp, spike or soak (default: ramp)')
    .option('--match-length <time>', 'replaces each match after this long (default: only in a soak)')
    .option('--simulate <modes>', 'never, always or shares, with commas between (default: never,always)')
    .option('--transport <name>', 'websocket, udp or webrtc (default: websocket)')
    .option('--generator <name>', 'k6 or node (default: k6 for websocket, else node)')
    .option('--game <game>', "a built-in game or a module's path (default: arena)")
    .option('--players <count>', 'players in each match (default: 2)', wholeNumber(1))
    .option('--browser', 'real browsers also play one match in each stage')
    .option('--threshold <sentence>', 'such as "forwardLatency.p99 < 20ms"; may be repeated', repeated)
    .option('--control <host:port>', "a running relay's gRPC port (default: the lab starts a relay)")
    .option('--relay <host:port>', "that relay's WebSocket port, or with --transport udp its UDP port")
    .option('--tls', 'that relay uses TLS')
    .option('--out <dir>', "the run's folder (default: a new one under runs/)")
    .option('--overwrite', 'replaces an earlier run in that folder')
    .option('--print-script', "prints the first mode's k6 script, without running")
    .addHelpText('after', HELP)
    .action(load);
}
