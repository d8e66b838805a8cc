import { basename } from 'node:path';
import type { Span } from '../../../clients/internal.ts';
import {
  formatDuration,
  type LinkPlan,
  type LinkSpec,
  type NetworkSetting,
  overlayNetwork,
  parseDuration,
  SettingError,
} from '../../../netem/index.ts';
import { parseMoment, type Timing } from './match-settings.ts';
import { at } from './problem.ts';
import type { CellSettings } from './schema.ts';

/** One of the file's events, in match time. */
export interface TimedEvent extends Span {
  /** In the file's list. */
  readonly index: number;
  readonly player: number | undefined;
  readonly network: NetworkSetting | undefined;
  readonly freeze: boolean;
}

/** Throws `SettingError`. */
export function timeEvents(events: CellSettings['events'], timing: Timing, players: number): TimedEvent[] {
  const end = timing.warmup + timing.duration;
  return events.map(({ player, network, freeze, ...event }, index) =>
    at(['events', index], () => {
      if (player !== undefined && player >= players) {
        throw new SettingError(`There is no player ${player}. Name one from 0 to ${players - 1}.`, ['player']);
      }
      if (network === undefined && !freeze) {
        throw new SettingError('The event does nothing. Add "network: { loss: 100% }" or "freeze: true".');
      }
      if (typeof network === 'object' && network.udp) {
        throw new SettingError("UDP is blocked for a whole match. Put this in the player's network.", [
          'network',
          'udp',
        ]);
      }
      const from = timing.warmup + at(['at'], () => parseMoment(event.at, timing));
      const length = event.for === undefined ? timing.duration : at(['for'], () => parseDuration(event.for));
      return { index, player, network, freeze, from, to: Math.min(end, from + length) };
    }),
  );
}

/** Cuts overlapping events into spans that do not overlap. In each, a later event of the file lies over an earlier one. */
export function linkChanges(
  events: readonly TimedEvent[],
  base: NetworkSetting | undefined,
  resolve: (setting: NetworkSetting | undefined) => LinkSpec,
): LinkPlan['changes'] {
  const changes = events.filter((event) => event.network !== undefined);
  const over = (below: NetworkSetting | undefined, event: TimedEvent): NetworkSetting =>
    overlayNetwork(below, event.network as NetworkSetting);
  const specOf = (active: TimedEvent[]): LinkSpec =>
    at(['events', active[active.length - 1].index, 'network'], () => resolve(active.reduce(over, base)));
  // Alone first, so that a mistake is laid to the event that has it.
  for (const event of changes) specOf([event]);
  const edges = [...new Set(changes.flatMap(({ from, to }) => [from, to]))].sort((one, other) => one - other);
  return edges.slice(1).flatMap((to, index) => {
    const from = edges[index];
    const active = changes.filter((event) => event.from <= from && to <= event.to);
    return active.length > 0 ? [{ from, to, spec: specOf(active) }] : [];
  });
}

/** In order, with those that touch joined. */
export function freezesOf(events: readonly TimedEvent[]): Span[] {
  const spans: { from: number; to: number }[] = [];
  const freezes = events.filter(({ freeze, from, to }) => freeze && to > from);
  for (const { from, to } of freezes.sort((one, other) => one.from - other.from)) {
    const last = spans.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else spans.push({ from, to });
  }
  return spans;
}

function describeSetting(setting: unknown, isFile = false): string {
  if (typeof setting !== 'object' || setting === null) return isFile ? basename(String(setting)) : String(setting);
  const fields = Object.entries(setting);
  return fields.map(([key, value]) => `${key} ${describeSetting(value, isFile || key === 'trace')}`).join(', ');
}

export function describeEvent({ from, to, player, network, freeze }: TimedEvent, { warmup }: Timing): string {
  const who = player === undefined ? 'every player' : `player ${player}`;
  const what = [network !== undefined && describeSetting(network), freeze && 'frozen'].filter(Boolean).join(', ');
  return `At ${formatDuration(from - warmup)} for ${formatDuration(to - from)}, ${who}: ${what}`;
}
