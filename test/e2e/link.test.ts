import { createInterface } from 'node:readline';
import { execaNode } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { HOST, tcpClient, tcpServer, udpClient, udpEcho } from './proxy.fixture.ts';

function link(...words) {
  const child = execaNode(packagePath('dist/lab/cli/main.js'), ['link', ...words], { reject: false });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

test.each([
  ['UDP', udpEcho, udpClient, ['--netem', 'delay 40ms'], 80],
  ['TCP', tcpServer, tcpClient, ['--tcp', '--network', 'slow-4g'], 150],
])('link delays a %s program, and ends on Ctrl-C', async (_, serve, dial, options, roundTrip) => {
  const child = link('--listen', `${HOST}:0`, '--to', `localhost:${(await serve()).port}`, ...options);
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  expect(line).toContain(`round trip ${roundTrip} ms`);
  const client = await dial(Number(/^Listening on 127\.0\.0\.1:(\d+)/.exec(line)[1]));
  client.send(0);
  await vi.waitFor(() => expect(client.echoes).toHaveLength(1), 20_000);
  expect(client.echoes[0].roundTrip).toBeGreaterThanOrEqual(roundTrip);
  child.kill('SIGINT');
  expect(await child).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/Delivered up: .*16 bytes/) });
});

test('link refuses bad input with exit 2 and the cause', async () => {
  const taken = `${HOST}:${(await udpEcho()).port}`;
  const other = `${HOST}:${(await udpEcho()).port}`;
  const cases = [
    [[`${HOST}:0`, taken, '--netem', 'delay 100'], 'no unit'],
    [[`${HOST}:0`, taken, '--netem', 'delay 1ms', '--network', '4g'], 'cannot be used with'],
    [[`${HOST}:0`, taken], 'Say what the link does'],
    [[`${HOST}:99999`, taken, '--network', '4g'], 'HOST:PORT'],
    [[taken, taken, '--network', '4g'], 'feed itself'],
    [[taken, other, '--network', '4g'], 'is in use'],
  ];
  for (const [[listen, to, ...options], cause] of cases) {
    const { exitCode, stderr } = await link('--listen', listen, '--to', to, ...options);
    expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: expect.stringContaining(cause) });
    expect(stderr).not.toMatch(/^\s+at /m);
  }
});
