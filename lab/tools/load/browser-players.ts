import type { Cell, CellDetail } from '../../../reports/index.ts';
import { measureCell, measureMatch } from '../../measure/index.ts';
import type { PlannedCell } from '../../plan/experiment/planned-cell.ts';
import { chromiumPlayers, openStagedRunner, proxyLinks, relayPart } from '../../runners/browser/index.ts';
import type { Target } from './target.ts';

export interface BrowserMatch {
  readonly cell: Cell;
  readonly detail: CellDetail;
}

export interface BrowserPlayers {
  play(relaySimulates: boolean, signal: AbortSignal): Promise<BrowserMatch>;
  close(): Promise<void>;
}

/** Real browsers on the relay under load, to show what a player would feel. */
export async function openBrowserPlayers(match: PlannedCell, { control, location }: Target): Promise<BrowserPlayers> {
  const addresses = { websocket: location.websocket, webrtc: location.webrtc ?? location.websocket };
  const players = chromiumPlayers();
  const relay = relayPart(async () => ({ control, addresses }));
  const stage = { relay, links: proxyLinks(), players, close: () => players.close() };
  const runner = await openStagedRunner('browser', stage, match.plans());
  return {
    async play(relaySimulates, signal) {
      const plan = { ...match.plan(0, runner.score), relaySimulates };
      const measurement = measureMatch(plan, await runner.play(plan, signal), match.game.module.game, 'browser');
      return measureCell(match.asked(runner.score), [measurement]);
    },
    close: () => runner.close(),
  };
}
