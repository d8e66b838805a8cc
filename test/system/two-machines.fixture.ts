// Two network namespaces and a cable between them: a computer and a phone on one network, which nothing else reaches.
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished, vi } from 'vitest';
import { findBrowser, launchBrowser } from '../../lab/host/browser.ts';
import { scratchFolder } from '../e2e/browser.fixture.ts';
import { MAIN } from '../e2e/zerolag.fixture.ts';

export const COMPUTER = '10.1.2.1';
const PHONE = '10.1.2.2';

/** Each is the other's router, so whatever is meant for the Internet crosses the cable and ends there. */
const WIRING = `
ip netns add "$1"; ip netns add "$2"
ip -n "$1" link add eth0 type veth peer name eth0 netns "$2"
set_up() {
  ip -n "$1" link set eth0 addrgenmode none
  ip -n "$1" address add "$2/24" dev eth0
  ip -n "$1" link set lo up
  ip -n "$1" link set eth0 up
  ip -n "$1" route add default via "$3"
}
set_up "$1" ${COMPUTER} ${PHONE}; set_up "$2" ${PHONE} ${COMPUTER}`;

export async function twoMachines() {
  const [computer, phone] = ['computer', 'phone'].map((name) => `zerolag-${name}-${randomBytes(4).toString('hex')}`);
  onTestFinished(() => Promise.all([computer, phone].map((name) => execa`ip netns delete ${name}`)));
  await execa('sh', ['-ec', WIRING, 'sh', computer, phone]);
  const on = (machine, command, options) =>
    execa('ip', ['netns', 'exec', machine, ...command], { reject: false, ...options });
  return {
    /** Starts the command on the computer. `printed` waits for a pattern in its output, and gives the match. */
    zerolag(cwd, ...args) {
      const child = on(computer, ['node', MAIN, ...args], { cwd, detached: true, all: true });
      onTestFinished(() => void child.kill('SIGKILL'));
      let output = '';
      child.all.setEncoding('utf8').on('data', (text) => {
        output += text;
      });
      const printed = (pattern) => {
        const match = () => pattern.exec(output) ?? (child.exitCode !== null && Promise.reject(new Error(output)));
        return vi.waitUntil(match, { timeout: 120_000, interval: 50 });
      };
      return { child, printed };
    },

    /** The status of a request from the phone, or the code of its error. */
    async fetchFromPhone(url) {
      const script =
        'fetch(process.argv[1]).then((r) => r.status, (e) => e.cause.code).then((r) => console.log(String(r)))';
      return (await on(phone, ['node', '--eval', script, url])).stdout;
    },

    /** A packet for any one other machine would first have made the computer look for its router. */
    hasComputerCalledOut: async () => (await execa`ip -n ${computer} -4 neighbour show`).stdout !== '',

    /** A page of a browser on the phone, with a touch screen and a clock that is an hour behind. */
    async phonePage() {
      const executablePath = join(scratchFolder(), 'browser');
      writeFileSync(executablePath, `#!/bin/sh\nexec ip netns exec ${phone} '${findBrowser()}' "$@"`, { mode: 0o755 });
      vi.stubEnv('CHROME_PATH', executablePath);
      const browser = await launchBrowser().finally(vi.unstubAllEnvs);
      onTestFinished(() => browser.close());
      const page = await browser.newPage({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });
      await page.addInitScript(WRONG_CLOCK);
      return page;
    },
  };
}

/** Namespaces share the wall clock, so it is moved in each document and in each Worker. */
const MOVE = `Object.defineProperty(performance, 'timeOrigin', { value: performance.timeOrigin - 3_600_000 });`;
const WRONG_CLOCK = `${MOVE}
globalThis.Worker = class extends Worker {
  constructor(url, options) {
    const source = ${JSON.stringify(MOVE)} + 'await import("' + new URL(url, location.href) + '");';
    super(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })), options);
  }
};`;
