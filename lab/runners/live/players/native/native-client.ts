import { setTimeout as sleep } from 'node:timers/promises';
import { inMatchTime, joinLogs, type PlayerPlan } from '../../../../../clients/internal.ts';
import type { Address } from '../../../../../netem/index.ts';
import { ProcessTree } from '../../../../host/process-tree.ts';
import { ShellCommand } from '../../../../host/shell-command.ts';
import { deferred, epochNow } from '../../../../host/waiting.ts';
import type { NativePlan } from '../../../../plan/match-plan.ts';
import { followProcess } from '../../follow-process.ts';
import type { NativeClientReport, ProcessReport } from '../../native-record.ts';
import type { Player } from '../../parts.ts';
import { Echo } from './echo.ts';
import { ProbeLines } from './probe-lines.ts';

export interface NativeClientRequest {
  readonly game: NativePlan['game'];
  readonly match: NativePlan['settings'];
  readonly plan: PlayerPlan;
  /** The player's own end of its link. */
  readonly link: Address;
  /** In ms: for the client to say that it is ready, and at the end to show what has reached it. */
  readonly timeTo: { readonly ready: number; readonly show: number };
}

const ROUTINE_LINE = /^zerolag (issued|shown|rollback|hash|measure) /;
const NOT_READY =
  'It must connect to HOST and PORT of its environment, print that line on its standard output, and flush it';

/** One player: a command that is told its link, and whose standard output is its probe. */
export function nativeClient({ game, match, plan, link, timeTo }: NativeClientRequest): Player<NativeClientReport> {
  const command = new ShellCommand(`player ${plan.player}'s client`, ROUTINE_LINE);
  const lines = new ProbeLines();
  const echo = new Echo(game.protocol, link);
  const ready = deferred();
  let tree: ProcessTree;
  let origin: number;
  let following: Promise<ProcessReport>;

  function launch(): void {
    const { pid, stdout, stderr } = command.run(game.client, game.folder, {
      HOST: link.host,
      PORT: String(link.port),
      PLAYER: String(plan.player),
      ZEROLAG_MATCH: JSON.stringify(match),
    });
    tree = new ProcessTree(pid);
    const reading = (read: (text: string, at: number) => void) => (text: string) => {
      try {
        read(text, epochNow());
        if (lines.isReady) ready.resolve();
      } catch (error) {
        command.failure.report(command.error((error as Error).message));
        for (const stream of [stdout, stderr]) stream.destroy();
      }
    };
    stdout.on(
      'data',
      reading((text, at) => lines.hear(text, at)),
    );
    stderr.on(
      'data',
      reading((text, at) => lines.count('characters', text.length, at)),
    );
  }

  return {
    connect: () => echo.answered,
    async join() {
      launch();
      const what = `did not say \`zerolag ready\` within ${Math.round(timeTo.ready / 100) / 10} s. ${NOT_READY}`;
      const timer = setTimeout(() => command.failure.report(command.error(what)), timeTo.ready);
      await command.failure.unless(ready.promise).finally(() => clearTimeout(timer));
      // The first reading looks at every process of the machine, and would hold up lines that are timed.
      tree.usage();
    },
    async start(at) {
      origin = at;
      following = followProcess(command, tree, plan, origin);
      following.catch(command.failure.report);
    },
    failure: () => command.failure.happened,
    async finished() {
      await Promise.all([following, sleep(timeTo.show)]);
    },
    report: async () => ({
      ...(await following),
      ...joinLogs([lines.log], origin),
      roundTrips: inMatchTime(echo.roundTrips, origin),
      linkPort: link.port,
      buffered: lines.buffered,
      unknownLine: lines.unknownLine,
    }),
    close() {
      echo.close();
      return command.end();
    },
  };
}
