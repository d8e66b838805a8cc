import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { PRESETS } from '../../../netem/index.ts';
import { InputError } from '../../exit.ts';
import { invitationTo } from '../../host/site.ts';
import { DEVICE_PRESETS } from '../../plan/devices/index.ts';
import { OPPONENTS, type PlayOptions, planPlay } from '../../tools/play/plan-play.ts';
import { servePlay } from '../../tools/play/serve-play.ts';
import { repeated, wholeNumber } from '../option-values.ts';

async function runPlay(
  game: string | undefined,
  options: PlayOptions & { host?: string; port: number },
): Promise<void> {
  if (game && options.game) throw new InputError(`Both ${game} and --game ${options.game} name a game. Keep one.`);
  const play = await planPlay({ game, ...options });
  const server = await servePlay(play, options, console.error);
  try {
    const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
    const address = (query: string): string =>
      options.host === undefined ? server.urls[0] + query : invitationTo(server.urls.map((url) => url + query));
    const lines = [
      ...play.people.map((player) => `Player ${player}: ${address(player ? `?player=${player}` : '')}`),
      ...(play.against === 'nobody' ? [] : [`To watch: ${server.urls[0]}?watch`]),
      `Open ${play.people.length > 1 ? 'each in a window of its own' : "the player's in a browser"}. Ctrl-C ends this.`,
    ];
    console.log(lines.join('\n'));
    await stopped;
  } finally {
    await server.close();
  }
}

export function define(command: Command): void {
  const names = (presets: object): string => Object.keys(presets).join(', ');
  command
    .description('Play a game in your browser, under a chosen link and device, with live metrics')
    .argument('[game]', "the path of a game's module (default: arena)")
    .option('--game <module>', 'the same as that argument')
    .addOption(new Option('--against <opponent>', 'nobody is linear mode').choices(OPPONENTS).default('bot'))
    .option('--network <preset>', `each player's link, one of: ${names(PRESETS)}`)
    .addOption(new Option('--netem <arguments>', "tc netem's arguments, for each direction").conflicts('network'))
    .option('--rtt <time>', 'the round trip to the relay, such as 120ms')
    .option('--jitter <time>', 'plus or minus this much each way, such as 10ms')
    .option('--loss <share>', 'packets lost each way, such as 2%')
    .option('--device <device>', `a calibration file, or one of: ${names(DEVICE_PRESETS)}`)
    .addOption(new Option('--transport <name>', 'webrtc by default').choices(['webrtc', 'websocket', 'auto']))
    .option('--set <path=value>', 'another setting of an experiment; may be repeated', repeated)
    .option('--host <address>', 'where it listens: 0.0.0.0 for a phone on your network (default: 127.0.0.1)')
    .option('--port <port>', 'of the page; 0 takes a free one', wholeNumber(0, 65_535), 0)
    .addHelpText(
      'after',
      '\nExamples:\n  zerolag play --network 3g --device old-phone\n' +
        '  zerolag play --against tab --rtt 150ms --loss 2% --set engine.inputDelay=3\n' +
        '  zerolag play --host 0.0.0.0 --network 4g\n' +
        '  zerolag play game.ts --against nobody',
    )
    .action(runPlay);
}
