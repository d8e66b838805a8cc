import type { Cell, CellDetail } from '../../../reports/index.ts';
import { measureCell, measureMatch } from '../../measure/index.ts';
import type { PlannedCell } from '../../plan/experiment/planned-cell.ts';
import { startFailure } from '../../runners/live/index.ts';
import { THIS_HOST } from '../../runners/live/place.ts';
import { chromiumPages } from '../../runners/live/players/chromium/pages.ts';
import { type Relays, relayMatch } from '../../runners/live/servers/relay.ts';
import { zeroLagRunner } from '../../runners/live/zerolag-runner.ts';
import type { Target } from './target.ts';

export interface BrowserMatch {
  readonly cell: Cell;
  readonly detail: CellDetail;
}

export interface BrowserPlayers {
  /** With its version. */
  readonly browser: string | undefined;
  play(relaySimulates: boolean, signal: AbortSignal): Promise<BrowserMatch>;
  close(): Promise<void>;
}

/** Real browsers on the relay under load, to show what a player would feel. */
export async function openBrowserPlayers(match: PlannedCell, { control, location }: Target): Promise<BrowserPlayers> {
  const addresses = {
    udp: location.websocket,
    webrtc: location.webrtc ?? location.websocket,
    websocket: location.websocket,
  };
  const servers: Relays = { open: (request) => relayMatch({ control, addresses }, request), close: async () => {} };
  const players = chromiumPages();
  const runner = await zeroLagRunner(
    'browser',
    { ...THIS_HOST, servers, players, close: players.close },
    match.plans(),
  ).catch(startFailure('browser'));
  return {
    browser: runner.browser,
    async play(relaySimulates, signal) {
      const plan = { ...match.plan(0, runner.score), relaySimulates };
      const measurement = measureMatch(plan, await runner.play(plan, signal), match.game.module.game, 'browser');
      return measureCell(match.asked(runner.score), [measurement]);
    },
    close: () => runner.close(),
  };
}
