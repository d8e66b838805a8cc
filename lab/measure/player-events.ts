import type { ClientEvent, Span } from '../../clients/internal.ts';

export type EventOf<Kind extends ClientEvent['kind']> = Extract<ClientEvent, { kind: Kind }>;

/** One player's events by kind. Each kind comes from one thread, so each list is in order. */
export type PlayerEvents = { readonly [Kind in ClientEvent['kind']]: readonly EventOf<Kind>[] };

export function sortByKind(events: readonly ClientEvent[]): PlayerEvents {
  const byKind: Record<ClientEvent['kind'], ClientEvent[]> = {
    issued: [],
    verdict: [],
    dropped: [],
    unresolved: [],
    joined: [],
    received: [],
    shown: [],
    frame: [],
    effectRevoked: [],
    probe: [],
    rewind: [],
    wave: [],
    simulatorWindow: [],
    sessionWindow: [],
  };
  for (const event of events) byKind[event.kind].push(event);
  return byKind as unknown as PlayerEvents;
}

export function isIn(span: Span, time: number): boolean {
  return time >= span.from && time < span.to;
}

export function during<Event extends { at: number }>(span: Span, events: readonly Event[]): Event[] {
  return events.filter(({ at }) => isIn(span, at));
}

/** By a window's middle, which rounding at its ends cannot move across a boundary. */
export function windowsIn<Window extends Span>(span: Span, windows: readonly Window[]): Window[] {
  return windows.filter(({ from, to }) => to > from && isIn(span, (from + to) / 2));
}

export function secondsOf({ from, to }: Span): number {
  return (to - from) / 1000;
}
