import type { Device } from '../../../clients/internal.ts';
import { SIDES } from '../../../netem/index.ts';
import type { ForeignPlayerRecord } from '../../runners/live/foreign-record.ts';
import { slowdownMiss } from '../device-checks.ts';
import { delayMiss, lossMiss } from '../link-checks.ts';

function bypasses({ page, gateway, link }: ForeignPlayerRecord): string[] {
  const astray = page.sockets.filter((endpoint) => !gateway.tunnels.includes(endpoint));
  const found = [
    ...page.unshaped.map((name) => `the page used ${name}, which the lab cannot shape. Have it use a WebSocket`),
    ...astray.map(
      (endpoint) => `traffic bypassed the link: the page had a WebSocket to ${endpoint} that did not cross it`,
    ),
  ];
  if (gateway.total.up > link.up.deliveredBytes) {
    found.push(
      `traffic bypassed the uplink: the server got ${gateway.total.up} bytes, but the link delivered ${link.up.deliveredBytes}`,
    );
  }
  if (gateway.played.up + gateway.played.down === 0) {
    found.push(
      'the game sent nothing through the link during the match, so the link had no effect. Did the script join?',
    );
  }
  return found;
}

function deviceMisses({ slowdown }: Device, { page }: ForeignPlayerRecord): (string | null)[] {
  if (slowdown === 1) return [];
  return [
    page.slowdown === null ? 'the slowdown could not be measured' : slowdownMiss('page', page.slowdown, slowdown),
    page.workers > 0 ? 'the page ran a Worker, which the browser cannot slow down. Remove `device`' : null,
  ];
}

/** Why a player did not get the conditions that were asked. */
export function missesOf(device: Device, player: ForeignPlayerRecord): string[] {
  const ofLink = SIDES.flatMap((side) => [delayMiss(player.link[side], side), lossMiss(player.link[side], side)]);
  return [...bypasses(player), ...ofLink, ...deviceMisses(device, player)].filter((miss) => miss !== null);
}

export function warningsOf({ page, gateway }: ForeignPlayerRecord, unshown: number): string[] {
  return [
    gateway.refused.length > 0 &&
      `the page was kept from ${gateway.refused.join(', ')}: it may reach only this machine`,
    page.workers > 0 && 'the page ran a Worker, whose CPU time is not counted and which a freeze does not stop',
    unshown > 0 && `it never showed ${unshown} of the commands, which the latencies leave out`,
  ].filter((warning) => warning !== false);
}
