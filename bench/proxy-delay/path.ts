import { perfectLink } from '../../netem/index.ts';

export const DELAY_MS = 50;
export const LINK = { ...perfectLink(), up: { ...perfectLink().up, delay: DELAY_MS } };

// As test/system/guest/with-hop lays them out.
export const HOP = {
  player: { device: 'vec1', address: '10.200.1.2' },
  relay: { device: 'vec2', address: '10.200.2.2' },
};
export const RECEIVER = { host: '10.200.2.1', port: 5000 };

/** In ms, and the same in all threads. */
export function now(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}
