import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder with these files, removed when the test ends. */
export function folderWith(files: Record<string, string | Uint8Array> = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'zerolag-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

/** A game with no cost model, whose `fault` option makes it misbehave at step 30. */
export const COUNTER_GAME = `
import { command, defineGame, defineGameModule, t } from 'zerolag-lab/engine';

const game = defineGame({
  name: 'counter',
  options: { fault: 'none' },
  commands: { add: command({ amount: t.u8 }) },
  state: () => t.struct({ total: t.i32 }),
  setup() {},
  step(state, commands, { step, options }) {
    for (const { type, args } of commands) if (type === 'add') state.total += args.amount;
    if (step !== 30) return;
    if (options.fault === 'throw') throw new Error('out of cheese');
    if (options.fault === 'exit') globalThis.process.exit(1);
    if (options.fault === 'random') state.total += Math.floor(Math.random() * 1e9);
    while (options.fault === 'hang');
  },
});

export default defineGameModule({
  game,
  bots: { adder: [{ command: 'add', every: 100 }] },
  randomArgs: { add: (random) => ({ amount: random.int(10) }) },
});
`;

/** Output of ping: a probe every 100 ms for 3 s, with round trips that rise from 40 ms. */
export const PING_LOG = Array.from(
  { length: 30 },
  (_, probe) =>
    `[${(1000 + probe / 10).toFixed(6)}] 64 bytes from 127.0.0.1: icmp_seq=${probe + 1} ttl=64 time=${40 + probe} ms\n`,
).join('');
