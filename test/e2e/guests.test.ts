// A guest's comings and goings, with a bare WebSocket as its page. test/system/guests.test.ts has a real browser.
import { once } from 'node:events';
import { get } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { fromFiles, openSite } from '../../lab/host/site.ts';
import { withGuests } from '../../lab/runners/live/guest-runner.ts';
import { openRunner } from '../../lab/runners/live/index.ts';
import { stagedPlan } from './browser.fixture.ts';

const PLAN = { players: [{}, { browser: 'guest', guest: 0 }] };
const WAIT = { arrival: 60_000, return: 50 };

function visit(url, facts = { score: 500, userAgent: 'a phone', timerGrain: 1 }) {
  const socket = new WebSocket(`${url}lab`, { origin: new URL(url).origin });
  onTestFinished(() => socket.terminate());
  return socket.on('message', (text) => socket.send(JSON.stringify({ t: 's', i: JSON.parse(text).i, r: facts })));
}

/** `play` stands for the runner's, and gets the guest. */
async function runnerWith(onInvitation, play, wait = WAIT) {
  const open = async ([guest]) => ({ play: () => play(guest), close() {} });
  const runner = await withGuests([PLAN], { onInvitation }, open, wait);
  onTestFinished(runner.close);
  return runner;
}

test('a guest who never comes is bad input, and its address is closed', async () => {
  let url;
  const note = (urls) => {
    [url] = urls;
  };
  const opening = runnerWith(note, null, { ...WAIT, arrival: 50 });
  await expect(opening).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(/did not come/) });
  await expect(fetch(url)).rejects.toThrow();
});

test('a page that talks nonsense loses its place, and the next one gets it', async () => {
  const seen = [];
  await runnerWith(async ([url]) => {
    const garbled = visit(url).removeAllListeners('message');
    garbled.on('open', () => garbled.send('{'));
    await once(garbled, 'close');
    seen.push(String((await once(visit(url, { score: 'fast' }), 'close'))[1]));
    visit(url);
  });
  expect(seen).toEqual(['This device could not be measured.']);
});

test('a match that a guest has left for good fails with its own cause, and is not begun again', async () => {
  let socket;
  const play = vi.fn(async (guest) => {
    socket.terminate();
    await vi.waitUntil(() => !guest.isSeated, 30_000);
    return { failure: 'its page has closed' };
  });
  const runner = await runnerWith(([url]) => {
    socket = visit(url);
  }, play);
  expect(await runner.play(PLAN)).toEqual({ failure: 'its page has closed', warnings: [] });
  expect(play).toHaveBeenCalledOnce();
});

test('--profile and an address that is not of this machine are refused before a browser starts', async () => {
  const plan = await stagedPlan();
  Object.assign(plan.players[1], PLAN.players[1]);
  await expect(openRunner('browser', [plan], { profile: true })).rejects.toThrow(/--profile needs every player in/);
  await expect(openRunner('browser', [plan], { host: '203.0.113.7' })).rejects.toThrow(/EADDRNOTAVAIL.*--host/);
});

async function siteWith(options) {
  const site = await openSite({ answer: fromFiles(new Map([['/', 'page']])), onSocket() {}, ...options });
  onTestFinished(site.close);
  return site.urls[0];
}

test('a secret site answers its whole address however it is typed, and nothing else', async () => {
  const url = await siteWith({ isSecret: true });
  const { origin } = new URL(url);
  for (const typed of [url, url.slice(0, -1), `${url}/`, url.toUpperCase(), `${url.slice(0, -1)}?player=1`]) {
    expect(await (await fetch(typed)).text(), typed).toBe('page');
  }
  for (const wrong of [origin, url.slice(0, -2), `${url.slice(0, -1)}0/`])
    expect((await fetch(wrong)).status).toBe(404);
  expect((await once(new WebSocket(`${origin}/lab`, { origin }), 'error'))[0].message).toMatch(/403/);
});

test('a site with no secret answers only under a name of loopback', async () => {
  const url = await siteWith({});
  const statusAs = async (host) => (await once(get(url, { headers: { host } }), 'response'))[0].resume().statusCode;
  expect([await statusAs('localhost:1'), await statusAs('localhost.example')]).toEqual([200, 404]);
});
