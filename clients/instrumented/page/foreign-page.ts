// Runs in every document of a game on another netcode, before the game's own scripts.
import type { Probe } from '../../probe.ts';
import { loggingProbe, type ProbeLog } from '../probe-log.ts';
import { type DatagramLink, leadThrough, type TransportNotice } from './foreign-transports.ts';
import { FramePacer } from './pacing.ts';

/** What one document saw. Times are in ms since the epoch. */
export interface PageLog extends ProbeLog {
  readonly frames: number[];
}

/** The lab's globals in the page. */
export interface WatchedWindow {
  zerolagProbe: Probe;
  zerolagLog: PageLog;
  zerolagTell(notice: TransportNotice): void;
  /** In bytes, by the document's WebRTC connections. */
  zerolagReceived(): Promise<number>;
}

const watched = globalThis as unknown as WatchedWindow;
const clock = performance.now.bind(performance);
const { timeOrigin } = performance;
const now = (): number => timeOrigin + clock();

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

export function watchPage(frameRate: number, link: DatagramLink): void {
  const { probe, log } = loggingProbe(now);
  watched.zerolagLog = Object.assign(log, { frames: [] });
  watched.zerolagProbe = probe;
  watchFrames(watched.zerolagLog.frames, frameRate);
  watched.zerolagReceived = leadThrough(link, (notice) => watched.zerolagTell(notice));
}
