export { bundleClient, type ClientBundles, labScript } from './bundles.ts';
export { chromiumPlayers } from './chromium-players.ts';
export { type LocalRelay, localRelay, relayPart } from './local-relay.ts';
export { localStage, openBrowserRunner } from './local-stage.ts';
export { ISOLATING_HEADERS } from './page-server.ts';
export { proxyLinks } from './proxy-links.ts';
export { throughLink } from './seat.ts';
export type * from './stage.ts';
export { openStagedRunner, type StagedOptions, type StagedRunner } from './staged-runner.ts';
