// Matches in browsers through the kernel's netem, against the same through the proxy. It needs root, for the bridge.
import { execa } from 'execa';
import { packagePath } from '../lab/package-root.ts';

const { exitCode } = await execa(
  'test/system/guest/with-hop',
  ['node dist/lab/runners/live/docker/agent-main.js', process.execPath, 'dist/bench/kernel-cells/play.js'],
  { cwd: packagePath(), stdio: 'inherit', reject: false },
);
process.exitCode = exitCode ?? 1;
