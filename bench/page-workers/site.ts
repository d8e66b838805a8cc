// A page that starts a Worker of each kind. On request, one does fixed work, and the page times it.
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';

/** Exports `f(n)`, which counts n down to 0. */
const COUNTDOWN =
  '00 61 73 6d 01 00 00 00 01 05 01 60 01 7f 00 03 02 01 00 07 05 01 01 66 00 00 0a 10 01 0e 00 03 40 20 00 41 01 6b 22 00 0d 00 0b 0b';

const WORK = `"use strict";
const bytes = Uint8Array.from('${COUNTDOWN}'.split(' '), (byte) => parseInt(byte, 16));
const wasm = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.f;
function js(rounds) {
  let hash = 1;
  for (let round = 0; round < rounds; round++) hash = Math.imul(hash ^ round, 16777619);
  return hash;
}
self.firstPost = postMessage;
const isStrict = (function () { return this === undefined; })();
const TASKS = {
  js: (rounds, done) => done(js(rounds)),
  wasm: (rounds, done) => done(wasm(3 * rounds)),
  timer: (rounds, done) => setTimeout(() => done(js(rounds))),
  fetch: (rounds, done) => fetch('data:,').then(() => done(js(rounds))),
  signal: (rounds, done) => (self.signal = AbortSignal.timeout(20)).addEventListener('abort', () => done(js(rounds))),
};
onmessage = ({ data: [task, rounds] }) => TASKS[task](rounds, (result) => postMessage({ isStrict, result }));
`;

const NESTING = `const inner = new Worker('work.js');
inner.onmessage = ({ data }) => postMessage(data);
onmessage = ({ data }) => inner.postMessage(data);`;

const PAGE = `<link rel="icon" href="data:,"><script>
const WORK = ${JSON.stringify(WORK)};
const START = {
  classic: () => new Worker('work.js'),
  module: () => new Worker('module.js', { type: 'module' }),
  nested: () => new Worker('nesting.js'),
  zipped: () => new Worker('zipped.js'),
  data: () => new Worker('data:text/javascript,' + encodeURIComponent(WORK)),
  blob() {
    const url = URL.createObjectURL(new Blob([WORK]));
    const worker = new Worker(url);
    URL.revokeObjectURL(url);
    return worker;
  },
};
const workers = {};
function time(kind, task, rounds) {
  const worker = (workers[kind] ??= START[kind]());
  const began = performance.now();
  worker.postMessage([task, rounds]);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.isStrict ? resolve(performance.now() - began) : reject(new Error('not strict')));
    worker.onerror = ({ message }) => reject(new Error(message));
  });
}
</script>`;

const FILES: Record<string, string> = {
  '/': PAGE,
  '/work.js': WORK,
  '/zipped.js': WORK,
  '/module.js': "import './work.js'; if (postMessage !== self.firstPost) throw new Error('throttled twice');",
  '/nesting.js': NESTING,
};

createServer(({ url = '/', headers }, response) => {
  const isZipped = url === '/zipped.js' || headers['accept-encoding']?.includes('gzip');
  response.setHeader('Content-Type', url === '/' ? 'text/html' : 'text/javascript');
  if (isZipped) response.setHeader('Content-Encoding', 'gzip');
  response.end(isZipped ? gzipSync(FILES[url] ?? '') : FILES[url]);
}).listen(Number(process.env.PORT), '127.0.0.1');
