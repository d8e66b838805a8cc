import { once } from 'node:events';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { cpus } from 'node:os';
import { dirname, extname, resolve } from 'node:path';
import Table from 'cli-table3';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { CostTable } from '../../../clients/internal.ts';
import { ExitCode, InputError } from '../../exit.ts';
import { invitationTo } from '../../host/site.ts';
import { calibrationText, costsPathOf, REFERENCE_SCORE } from '../../plan/devices/index.ts';
import { gamePath, loadGame } from '../../plan/games/index.ts';
import { writeWhole } from '../../store/stored-json.ts';
import { CalibrationError, type CostRequest, measureCosts } from '../../tools/calibrate/measure-costs.ts';
import { serveDevicePage } from '../../tools/calibrate/serve-device.ts';
import { repeated, wholeNumber } from '../option-values.ts';
import { interruptibly } from '../terminal.ts';

interface Options extends Pick<CostRequest, 'vary' | 'set'> {
  readonly out?: string;
  readonly overwrite?: boolean;
  readonly serve?: boolean;
  readonly name?: string;
  readonly host: string;
  readonly port: number;
}

const MAX_VALUES = 12;
const KINDS = ['step', 'copy', 'hash', 'wave', 'view', 'network'] as const;

const IN_NODE =
  'So these costs are CPU time in Node, which leaves out drawing, packets and cold caches, and reads too low. ' +
  'Calibrate again on an idle machine before you rely on CPU figures from sim.';

const HELP = `
Examples:
  zerolag calibrate game.ts --vary coins=10,50,100         writes game.costs.json, which sim then uses
  zerolag calibrate --serve --host 0.0.0.0 --name "Pixel 3a" --out pixel.json    for \`device: pixel.json\``;

function parseVary(text: string): CostRequest['vary'] {
  const [, option, list = ''] = /^\s*(?:gameOptions\.)?([^=\s]+)\s*=(.*)$/.exec(text) ?? [];
  const values = [...new Set(list.split(',').map((value) => (value.trim() === '' ? Number.NaN : Number(value))))];
  if (values.length < 2 || values.length > MAX_VALUES || !values.every(Number.isFinite)) {
    throw new InvalidArgumentError(`Write an option and 2 to ${MAX_VALUES} numbers, like entities=50,500.`);
  }
  return { option, values: values.sort((a, b) => a - b) };
}

/** Before the measuring, so that none is done in vain. */
function claim(out: string, overwrite = false): void {
  if (existsSync(out) && statSync(out).isDirectory()) throw new InputError(`${out} is a folder. Give --out a file.`);
  if (existsSync(out) && !overwrite) throw new InputError(`${out} exists. Add --overwrite, or give another --out.`);
  try {
    accessSync(dirname(resolve(out)), constants.W_OK);
  } catch {
    throw new InputError(`${out} cannot be written: its folder is missing or read-only. Give another --out.`);
  }
}

function tableOf({ option, samples }: CostTable): string {
  const table = new Table({ head: [option ?? '', ...KINDS], style: { head: [], border: [], compact: true } });
  table.push(...samples.map((sample) => [option === null ? '' : sample.at, ...KINDS.map((kind) => sample[kind])]));
  return table.toString();
}

async function calibrateGame(game: string, options: Options, signal: AbortSignal): Promise<ExitCode> {
  const path = gamePath(game, '.');
  const isBuiltIn = extname(game) === '';
  const out = options.out ?? (isBuiltIn ? `${game}.costs.json` : costsPathOf(game));
  claim(out, options.overwrite);
  const { name } = (await loadGame(path)).game;
  const onMatch = (played: number, matches: number): void => console.error(`Playing match ${played + 1} of ${matches}`);
  try {
    const { score, samples, disturbance } = await measureCosts({ ...options, game, signal, onMatch });
    const costs = { game: name, option: options.vary?.option ?? null, samples };
    const host = options.name || cpus()[0]?.model.trim() || 'host';
    writeWhole(
      out,
      calibrationText(disturbance ? `${host} (CPU time in Node)` : host, { score, frameRate: 60 }, costs),
    );
    console.log(`This host scores ${score}. Costs in ms, on a desktop of score ${REFERENCE_SCORE}:\n${tableOf(costs)}`);
    if (disturbance) console.error(`Warning: In the browser, ${disturbance}. ${IN_NODE}`);
    const isUsed = resolve(out) === costsPathOf(path);
    console.log(
      `Wrote ${out}. ${isUsed ? 'sim now uses it.' : 'sim uses such a file as GAME.costs.json, beside GAME.ts.'}`,
    );
    return ExitCode.ok;
  } catch (error) {
    if (!(error instanceof CalibrationError)) throw error;
    console.error(`Nothing was written: ${error.message}`);
    return ExitCode.noVerdict;
  }
}

async function calibrateDevice(options: Options, signal: AbortSignal): Promise<ExitCode> {
  const { out = 'device.json', name, host, port } = options;
  claim(out, options.overwrite);
  const server = await serveDevicePage(host, port, (device) => {
    try {
      // The folder may have gone, or another command may have written the file.
      claim(out, options.overwrite);
      writeWhole(out, calibrationText(name || 'calibrated device', device));
    } catch (error) {
      console.error(`The figures were not saved: ${(error as Error).message}`);
      throw error;
    }
  });
  try {
    console.log(`Open on the device, with battery saving off:\n${invitationTo(server.urls)}`);
    const device = await Promise.race([server.measured, once(signal, 'abort').then(() => null)]);
    if (!device) return ExitCode.noVerdict;
    console.log(`Score ${device.score}, ${device.frameRate} frames a second. Wrote ${out}: use it as \`device\`.`);
    return ExitCode.ok;
  } finally {
    server.close();
  }
}

export function define(command: Command): void {
  command
    .description("Measure a game's CPU costs for sim, or with --serve a real device's speed")
    .argument('[game]', "a game's module, or a built-in game (default: arena)")
    .option('--vary <option=values>', 'measures at several values of a game option, such as entities=50,500', parseVary)
    .option('--set <path=value>', 'a setting of the matches, such as players=4 or duration=10s', repeated)
    .addOption(new Option('--serve', 'offers a page that measures the device that opens it').conflicts(['vary', 'set']))
    .option('--host <address>', 'where --serve listens', '127.0.0.1')
    .option('--port <port>', 'its port; 0 takes a free one', wholeNumber(0, 65_535), 0)
    .option('--name <name>', 'what reports call the device')
    .option('--out <file>', 'the file to write (default: GAME.costs.json, or device.json)')
    .option('--overwrite', 'replaces that file')
    .addHelpText('after', HELP)
    .action(async (game: string | undefined, options: Options) => {
      if (options.serve && game) throw new InputError('--serve measures a device, and takes no game. Keep one.');
      process.exitCode = await interruptibly((signal) =>
        options.serve ? calibrateDevice(options, signal) : calibrateGame(game ?? 'arena', options, signal),
      );
    });
}
