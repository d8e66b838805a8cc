import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { folderWith } from '../../../lab/plan/experiment/experiment.fixture.ts';
import { zerolag } from '../zerolag.fixture.ts';

export const ANY_PORTS = ['', 'webrtc-', 'udp-', 'control-', 'metrics-'].flatMap((name) => [`--${name}port`, '0']);

/** `zerolag relay` on free ports, with its log so far. */
export async function serveRelay(...flags) {
  const child = zerolag(folderWith(), 'relay', ...ANY_PORTS, ...flags);
  const log = [];
  const lines = createInterface(child.stdout).on('line', (line) => log.push(JSON.parse(line)));
  const { stderr } = await Promise.race([once(lines, 'line'), child]);
  if (log.length === 0) throw new Error(stderr);
  return { child, log, addresses: log[0].addresses };
}
