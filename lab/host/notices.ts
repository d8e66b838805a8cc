import { EventEmitter } from 'node:events';

/** What a user should hear, though it is no result. The command line prints these; as a library the lab is silent. */
export const notices = new EventEmitter<{ notice: [text: string] }>();

export function notify(text: string): void {
  notices.emit('notice', text);
}
