import { execaNode } from 'execa';
import { RelayControl } from '../control/client.ts';
import type { RelayAddresses, RelayOptions } from '../options.ts';
import { ownFile } from '../own-file.ts';

const KILL_DELAY = 3000;

export interface SpawnOptions extends Omit<RelayOptions, 'games' | 'logger' | 'tls'> {
  /** Paths of bundled game modules. */
  readonly games?: readonly string[];
  /** More flags for Node, such as `--cpu-prof`. */
  readonly nodeOptions?: readonly string[];
}

export interface RelayProcess {
  readonly addresses: RelayAddresses;
  readonly control: RelayControl;
  readonly pid: number;
  /** Resolves when the process is gone, with a sentence on how it ended. */
  readonly exited: Promise<string>;
  close(): Promise<void>;
}

/** Starts a relay as a process of its own, which ends with this one at the latest. */
export async function spawnRelay(options: SpawnOptions = {}): Promise<RelayProcess> {
  const child = execaNode(ownFile('dist/relay/process/main.js'), {
    nodeOptions: ['--expose-gc', ...(options.nodeOptions ?? [])],
    stdin: 'ignore',
    stdout: 'ignore',
    ipcInput: options,
    reject: false,
    // It ends by itself with the channel. Killing it on Ctrl-C would take the last events from a parent that lives on.
    cleanup: false,
    forceKillAfterDelay: KILL_DELAY,
  });
  const exited = child.then(({ signal, exitCode, stderr }) =>
    [`the relay ended with ${signal ?? `status ${exitCode}`}`, stderr].filter(Boolean).join(': '),
  );
  const addresses = (await child.getOneMessage().catch(async () => {
    throw new Error(await exited);
  })) as RelayAddresses;
  const control = new RelayControl(addresses.control, { token: options.controlToken });
  const close = async (): Promise<void> => {
    child.kill();
    await exited;
    control.close();
  };
  return { addresses, control, pid: child.pid as number, exited, close };
}
