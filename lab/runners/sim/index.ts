export { outsideCheckedRange } from './checked-range.ts';
export { simulateMatch } from './match.ts';
export type { SimulatedPacket } from './network.ts';
