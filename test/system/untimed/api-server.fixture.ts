import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import getPort from 'get-port';
import { expect, onTestFinished, vi } from 'vitest';
import { folderWith } from '../../../lab/plan/experiment/experiment.fixture.ts';

function start(program, flags) {
  const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
  const child = execa(program, args, { reject: false, all: true });
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await child;
  });
  return child.then(({ all, shortMessage }) => `${shortMessage}\n${all?.slice(-2000)}`);
}

/** A real kube-apiserver and its etcd on loopback, with no node or controller. They end with the test. */
export async function startApiServer() {
  const token = randomUUID();
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'sec1', format: 'pem' });
  const dir = folderWith({ 'tokens.csv': `${token},tester,1,system:masters\n`, 'accounts.key': key });
  const freePort = () => getPort({ host: '127.0.0.1' });
  const [port, clients, peers] = [
    await freePort(),
    `http://127.0.0.1:${await freePort()}`,
    `http://127.0.0.1:${await freePort()}`,
  ];
  const etcd = start('etcd', {
    'data-dir': join(dir, 'etcd'),
    'listen-client-urls': clients,
    'advertise-client-urls': clients,
    'listen-peer-urls': peers,
    'initial-advertise-peer-urls': peers,
    'initial-cluster': `default=${peers}`,
  });
  const server = start('kube-apiserver', {
    'etcd-servers': clients,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'secure-port': port,
    'endpoint-reconciler-type': 'none',
    'cert-dir': dir,
    'token-auth-file': join(dir, 'tokens.csv'),
    'service-account-key-file': join(dir, 'accounts.key'),
    'service-account-signing-key-file': join(dir, 'accounts.key'),
    'service-account-issuer': 'https://127.0.0.1',
    'service-cluster-ip-range': '10.0.0.0/24',
  });

  /** GET, or POST of a YAML body. */
  const call = (path, body) =>
    new Promise((resolve, reject) => {
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/yaml' };
      const ca = readFileSync(join(dir, 'apiserver.crt'));
      request({ host: '127.0.0.1', port, path, ca, headers, method: body ? 'POST' : 'GET' }, async (response) =>
        resolve({ status: response.statusCode, warning: response.headers.warning, body: await text(response) }),
      )
        .on('error', reject)
        .end(body);
    });

  const ready = vi.waitFor(async () => expect((await call('/readyz')).status).toBe(200), {
    timeout: 150_000,
    interval: 300,
  });
  const ended = await Promise.race([etcd, server, ready]);
  if (typeof ended === 'string') throw new Error(ended);
  return call;
}
