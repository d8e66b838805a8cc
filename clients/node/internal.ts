export * from './index.ts';
export { openTransport } from './open-transport.ts';
export type { Transport } from './transport.ts';
