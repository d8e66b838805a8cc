export { labScript } from './bundles.ts';
export { chromiumPlayers } from './chromium-players.ts';
export { localRelay, relayPart } from './local-relay.ts';
export { localStage, openBrowserRunner } from './local-stage.ts';
export { proxyLinks } from './proxy-links.ts';
export type * from './stage.ts';
export { openStagedRunner, type StagedOptions, type StagedRunner } from './staged-runner.ts';
