export { openTransport, routesTo, wavesHere } from './connect.ts';
export * from './index.ts';
