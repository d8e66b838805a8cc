import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { Gateway } from './gateway.ts';

/** Asks a server with this handler through a gateway, as a browser asks its proxy. */
async function ask(handler, path, body = '') {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const gateway = new Gateway();
  onTestFinished(() => {
    gateway.close();
    server.close().closeAllConnections();
  });
  const host = `localhost:${server.address().port}`;
  const options = {
    ...(await gateway.listen('127.0.0.1')),
    method: 'POST',
    path: `http://${host}${path}`,
    headers: { host },
  };
  const [response] = await once(request(options).end(body), 'response');
  return { response, gateway, host };
}

it('passes a request and its answer on as they are, and counts their bytes', async () => {
  const echo = async (asked, answer) => {
    answer.writeHead(418, ['Set-Cookie', 'a=1', 'Set-Cookie', 'b=2']);
    answer.end(`${asked.headers.host} ${asked.url} ${(await text(asked)).length}`);
  };
  const { response, gateway, host } = await ask(echo, '//a/../b?c=%20', 'x'.repeat(100_000));
  expect(response).toMatchObject({ statusCode: 418, headers: { 'set-cookie': ['a=1', 'b=2'] } });
  expect(await text(response)).toBe(`${host} //a/../b?c=%20 100000`);
  expect(Math.floor(gateway.bytes().up / 1000)).toBe(100);
});

it('holds nothing back of an answer that never ends', async () => {
  const { response } = await ask((_, answer) => answer.write('data: first\n\n'), '/events');
  expect(
    String(
      await once(
        response.on('error', () => {}),
        'data',
      ),
    ),
  ).toBe('data: first\n\n');
});

it('breaks the connection where the server did', async () => {
  await expect(ask(({ socket }) => socket.destroy(), '/')).rejects.toThrow('socket hang up');
});
