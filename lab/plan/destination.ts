import type { Address } from '../../netem/index.ts';

function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol === 'https:' || protocol === 'wss:' ? 443 : 80));
}

/** HOST:PORT, as a browser names it to a proxy. */
export function endpointOf(url: URL): string {
  return `${url.hostname}:${portOf(url)}`;
}

/** Where to connect for a URL; null unless that is on this machine. */
export function destinationOf(url: URL): Address | null {
  const { hostname } = url;
  const port = portOf(url);
  if (/(^|\.)localhost$/.test(hostname)) return { host: 'localhost', port };
  if (hostname === '[::1]') return { host: '::1', port };
  if (hostname === '0.0.0.0') return { host: '127.0.0.1', port };
  return /^127(\.\d+){3}$/.test(hostname) ? { host: hostname, port } : null;
}

/** The page's URL with a value in place of `$PORT` or `$PLAYER`, with or without braces. */
export function fillIn(url: string, name: 'PORT' | 'PLAYER', value: number): string {
  return url.replace(new RegExp(`\\$(${name}\\b|\\{${name}\\})`, 'g'), String(value));
}
