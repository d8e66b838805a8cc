import type { Device } from '../../../clients/internal.ts';
import type { LinkPlan } from '../../../netem/index.ts';
import type { ForeignPlayerRecord } from '../../runners/live/foreign-record.ts';
import { slowdownMiss } from '../device-checks.ts';

/** How the player's traffic missed its link. */
export function bypasses({ page, gateway, link }: ForeignPlayerRecord, plan: LinkPlan): string[] {
  const astray = page.sockets.filter((endpoint) => !gateway.tunnels.includes(endpoint));
  const found = astray.map(
    (endpoint) => `traffic bypassed the link: the page had a WebSocket to ${endpoint} that did not cross it`,
  );
  if (gateway.total.up > link.up.deliveredBytes) {
    found.push(
      `traffic bypassed the uplink: the server got ${gateway.total.up} bytes, but the link delivered ${link.up.deliveredBytes}`,
    );
  }
  const duplicates = [plan.base, ...plan.changes.map(({ spec }) => spec)].some(({ down }) => down.duplicate.share > 0);
  if (page.webRtcBytes > gateway.udpBytesDown * (duplicates ? 2 : 1)) {
    found.push(
      `traffic bypassed the downlink: the page got ${page.webRtcBytes} bytes by WebRTC, but ${gateway.udpBytesDown} went into the link`,
    );
  }
  if (gateway.played.up + gateway.played.down === 0) {
    found.push(
      'the game sent nothing through the link during the match, so the link had no effect. Did the script join?',
    );
  }
  return found;
}

/** Why a player did not get the device that was asked. */
export function deviceMisses({ slowdown }: Device, { page }: ForeignPlayerRecord): string[] {
  if (slowdown === 1) return [];
  if (page.slowdown === null) return ['the slowdown could not be measured'];
  return [slowdownMiss('page', page.slowdown, slowdown)].filter((miss) => miss !== null);
}

export function warningsOf({ gateway }: ForeignPlayerRecord): string[] {
  return [
    gateway.refused.length > 0 &&
      `the page was kept from ${gateway.refused.join(', ')}: it may reach only this machine`,
  ].filter((warning) => warning !== false);
}
