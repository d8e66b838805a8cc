// Runs in every document of a game on another netcode, before the game's own scripts.
import type { Probe } from '../../probe.ts';
import { FramePacer } from './pacing.ts';

/** What one document saw. Times are in ms since the epoch. */
export interface PageLog {
  readonly frames: number[];
  readonly issued: { id: string; at: number }[];
  readonly shown: { id: string; at: number }[];
  /** Null unless the game reports them. */
  rollbacks: { depth: number; at: number }[] | null;
  readonly hashes: { step: number; hash: string; at: number }[];
}

/** The lab's globals in the page. */
export interface WatchedWindow {
  zerolagProbe: Probe;
  zerolagLog: PageLog;
  /** Tells the lab of a transport that its link does not carry. */
  zerolagUnshaped(transport: string): void;
}

const watched = globalThis as unknown as WatchedWindow;
const clock = performance.now.bind(performance);
const { timeOrigin } = performance;
const now = (): number => timeOrigin + clock();

function nameOf(value: unknown, call: string): string {
  if (typeof value === 'string' || Number.isFinite(value)) return String(value);
  throw new TypeError(`probe.${call} takes a string or a number, not ${value}`);
}

function countOf(value: number, call: string): number {
  if (Number.isInteger(value) && value >= 0) return value;
  throw new TypeError(`probe.${call} takes a whole number of steps, not ${value}`);
}

function probeInto(log: PageLog): Probe {
  const shown = new Set<string>();
  return {
    issued: (id) => void log.issued.push({ id: nameOf(id, 'issued'), at: now() }),
    shown(given) {
      const id = nameOf(given, 'shown');
      if (!shown.has(id)) log.shown.push({ id, at: now() });
      shown.add(id);
    },
    rollback(depth) {
      log.rollbacks ??= [];
      if (countOf(depth, 'rollback') > 0) log.rollbacks.push({ depth, at: now() });
    },
    hash: (step, hash) => void log.hashes.push({ step: countOf(step, 'hash'), hash: nameOf(hash, 'hash'), at: now() }),
  };
}

/** Takes over `requestAnimationFrame`, and returns the way to run the callbacks that wait. */
function holdFrames(): FrameRequestCallback {
  const waiting = new Map<number, FrameRequestCallback>();
  let lastId = 0;
  window.requestAnimationFrame = (callback) => {
    waiting.set(++lastId, callback);
    return lastId;
  };
  window.cancelAnimationFrame = (id) => void waiting.delete(id);
  return (time) => {
    for (const [id, callback] of [...waiting]) if (waiting.delete(id)) callback(time);
  };
}

function watchFrames(frames: number[], frameRate: number): void {
  const onRefresh = requestAnimationFrame.bind(window);
  const pacer = new FramePacer({ frameRate, slowdown: 1 });
  const release = 1000 / frameRate > pacer.refresh ? holdFrames() : null;
  const refresh = (time: number): void => {
    onRefresh(refresh);
    if (release && !pacer.isDue(time)) return;
    pacer.drew(time, 0);
    frames.push(now());
    release?.(time);
  };
  onRefresh(refresh);
}

function watchTransports(): void {
  // Libraries make a peer connection only to see what the browser can do. One with a remote end is in use.
  RTCPeerConnection.prototype.setRemoteDescription = new Proxy(RTCPeerConnection.prototype.setRemoteDescription, {
    apply(...call) {
      watched.zerolagUnshaped('WebRTC');
      return Reflect.apply(...call);
    },
  });
  // Only a secure context has it.
  if (typeof WebTransport === 'undefined') return;
  window.WebTransport = new Proxy(WebTransport, {
    construct(target, args, newTarget) {
      watched.zerolagUnshaped('WebTransport');
      return Reflect.construct(target, args, newTarget);
    },
  });
}

export function watchPage(frameRate: number): void {
  const log: PageLog = { frames: [], issued: [], shown: [], rollbacks: null, hashes: [] };
  watched.zerolagLog = log;
  watched.zerolagProbe = probeInto(log);
  watchFrames(log.frames, frameRate);
  watchTransports();
}
