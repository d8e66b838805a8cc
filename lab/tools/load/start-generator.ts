import { execa, execaNode, type ResultPromise } from 'execa';
import { formatAddress } from '../../../relay/internal.ts';
import { findK6 } from '../../host/k6.ts';
import { packagePath } from '../../package-root.ts';
import type { NodeJob } from './generator/node.ts';
import { endOf, type GeneratorLine, LINE_PREFIX, type LoadPlan, PATIENCE, slotCount } from './generator/plan.ts';
import type { Load } from './read-load.ts';
import { playUrl } from './relay-settings.ts';
import { bundleLoadScript } from './script.ts';
import type { Target } from './target.ts';

/** In ms. k6 prepares every virtual user before the first starts. */
const START_TIME = { least: 30_000, perSlot: 100 } as const;
const OTHER_LINES_KEPT = 5;

export interface Generator {
  readonly pid: number;
  /** Resolves when the process is gone: with null if it played every slot, and else with what went wrong. */
  readonly ended: Promise<string | null>;
}

/** Starts k6 or the Node generator. It ends with its plan, by a deadline, or when `signal` is aborted. */
export async function startGenerator(
  { generator, transport }: Pick<Load, 'generator' | 'transport'>,
  plan: LoadPlan,
  { location, controlAddress, access }: Target,
  signal: AbortSignal,
  onLine: (line: GeneratorLine) => void,
): Promise<Generator> {
  const timeout = Math.ceil(START_TIME.least + START_TIME.perSlot * slotCount(plan) + endOf(plan) + 5 * PATIENCE);
  const options = {
    all: true,
    buffer: false,
    reject: false,
    cancelSignal: signal,
    timeout,
    killSignal: 'SIGKILL',
  } as const;
  if (generator === 'node') {
    const job: NodeJob = { plan, transport, relay: location, control: controlAddress, access };
    const child = execaNode(packagePath('dist/lab/tools/load/generator/node.js'), { ...options, ipcInput: job });
    return follow('the Node generator', child, plan, onLine);
  }
  const env = {
    ZEROLAG_LINES: '1',
    ZEROLAG_CONTROL: formatAddress(controlAddress),
    ZEROLAG_CONTROL_TOKEN: access.token,
    ZEROLAG_RELAY: playUrl(location.websocket, Boolean(location.tls)),
  };
  const flags = ['--quiet', '--no-usage-report', '--log-format=raw'];
  const input = await bundleLoadScript(plan);
  // An empty address turns k6's own REST port off, so that two runs do not clash.
  return follow('k6', execa(findK6(), ['run', ...flags, '--address=', '-'], { ...options, env, input }), plan, onLine);
}

function follow(name: string, child: ResultPromise, plan: LoadPlan, onLine: (line: GeneratorLine) => void): Generator {
  const read = async (): Promise<string | null> => {
    const others: string[] = [];
    let finished = 0;
    for await (const text of child.iterable({ from: 'all' }) as AsyncIterable<string>) {
      if (text.startsWith(LINE_PREFIX)) {
        const line = JSON.parse(text.slice(LINE_PREFIX.length)) as GeneratorLine;
        if ('finishedSlot' in line) finished++;
        onLine(line);
      } else if (text.trim() && others.length < OTHER_LINES_KEPT) others.push(text);
    }
    const { signal, exitCode } = await child;
    if (finished === slotCount(plan)) return null;
    return [`${name} ended early, with ${signal ?? `status ${exitCode}`}.`, ...others].join('\n');
  };
  const ended = read().catch((error) => {
    child.kill();
    return `${name} could not be followed: ${error}`;
  });
  return { pid: child.pid as number, ended };
}
