import type { AuthorityEvent } from '../../engine/internal.ts';
import type { Event, Event__Output } from './generated/zerolag/relay/v1/Event.ts';

/** Also moves the times from `performance.now` to ms since 1970, which other processes can compare with their own. */
export function eventToMessage(event: AuthorityEvent): Event {
  const at = performance.timeOrigin + event.at;
  if (event.kind === 'started') return { at, started: { origin: performance.timeOrigin + event.origin } };
  // Fails to compile when the engine gains an event that the `.proto` lacks.
  const field: keyof Event = event.kind;
  return { at, [field]: event };
}

export function eventFromMessage(message: Event__Output): AuthorityEvent {
  const { at, logged, hashChecked, desync } = message;
  if (logged?.entry) {
    const entry = { ...logged.entry, payload: new Uint8Array(logged.entry.payload) };
    return { kind: 'logged', at, entry, askedStep: logged.askedStep } as AuthorityEvent;
  }
  if (hashChecked) {
    const { step, player, against = null, equal } = hashChecked;
    return { kind: 'hashChecked', at, step, player, against, equal };
  }
  if (desync) return { kind: 'desync', at, step: desync.step, atFault: desync.atFault ?? null };
  const kind = message.kind as AuthorityEvent['kind'];
  return { kind, at, ...message[kind] } as AuthorityEvent;
}
