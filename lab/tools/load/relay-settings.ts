import { parseShare, SettingError } from '../../../netem/index.ts';
import { type Address, formatAddress, type Simulation } from '../../../relay/internal.ts';
import { InputError } from '../../exit.ts';

/** Throws `SettingError`. */
export function parseSimulation(written: string | number): Simulation {
  const mode = String(written).trim().toLowerCase();
  if (mode === 'never' || mode === 'always') return mode;
  if (/^[a-z]|^$/.test(mode)) {
    throw new SettingError(`"${written}" is not known. Write never, always, or a share such as 10%.`);
  }
  return parseShare(written);
}

/** Throws `SettingError`. */
export function parseAddress(written: string): Address {
  const [, bracketed, host = bracketed, port] = /^(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d+)$/i.exec(written.trim()) ?? [];
  if (Number(port) >= 1 && Number(port) <= 65_535) return { host, port: Number(port) };
  throw new SettingError(`"${written}" is not an address. Write HOST:PORT, such as 127.0.0.1:7700.`);
}

export function playUrl(players: Address, tls: boolean): string {
  return `${tls ? 'wss' : 'ws'}://${formatAddress(players)}/play`;
}

/** Trimmed, since a secret made from a file ends in a line break, which no header can carry. */
export function controlToken(): string | undefined {
  const token = process.env.ZEROLAG_CONTROL_TOKEN?.trim();
  if (token === undefined || /^[ -~]*$/.test(token)) return token;
  throw new InputError('ZEROLAG_CONTROL_TOKEN travels in a header, so it must be one line of printable ASCII.');
}
