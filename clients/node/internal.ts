export * from './index.ts';
export { joinMatch } from './join-match.ts';
export { openTransport } from './open-transport.ts';
export type { Transport } from './transport.ts';
