// Runs on the netem bridge. The browsers and the relay are native, and player 0's link is the docker runner's own hop.

import { Cleanup } from '../../lab/host/cleanup.ts';
import { clockLeadOf } from '../../lab/host/clock-lead.ts';
import { loadExperiment } from '../../lab/plan/experiment/experiment.ts';
import type { ExperimentSettings } from '../../lab/plan/experiment/schema.ts';
import type { MatchPlan } from '../../lab/plan/match-plan.ts';
import { measuring } from '../../lab/run/runners.ts';
import { Scheduler } from '../../lab/run/scheduler.ts';
import { reachAgent } from '../../lab/runners/live/docker/agent.ts';
import { KINDS } from '../../lab/runners/live/kinds.ts';
import type { LinkSupplier } from '../../lab/runners/live/parts.ts';
import { THIS_HOST } from '../../lab/runners/live/place.ts';
import { zeroLagPlace, zeroLagRunner } from '../../lab/runners/live/zerolag-runner.ts';
import type { Cell } from '../../reports/index.ts';
import { printAgreement } from '../agreement/compare.ts';
import { checkBound } from '../engine/bound.ts';

/** As `with-hop` lays them out. */
const BRIDGE = { relay: '10.200.2.1', agent: '10.200.3.2:7000', hop: { player: '10.200.1.2', relay: '10.200.2.2' } };
const COMMON = { runner: 'browser', device: 'low-phone', warmup: '1s', duration: '8s', repeats: 3 } as const;
const CELLS: Record<string, ExperimentSettings> = {
  '40 ms': { network: { rtt: '40ms' } },
  '160 ± 10 ms, 2% loss': { network: { rtt: '160ms', jitter: '10ms', loss: '2%' } },
  '100 ms, 2% loss, WebSocket': { network: { rtt: '100ms', loss: '2%' }, transport: 'websocket' },
};
/** In ms, between the two links' median round trips. */
const ROUND_TRIP_BOUND = 5;

async function kernelLinks(cleanup: Cleanup): Promise<LinkSupplier> {
  const agent = await reachAgent('hop', BRIDGE.agent, '', cleanup);
  const [links, clockLead] = [await agent.netem(BRIDGE.hop), (await clockLeadOf(() => agent.now())).lead];
  return {
    async open(request) {
      const link = await links.open(request);
      return { ...link, start: (origin) => link.start(origin + clockLead) };
    },
  };
}

/** Plays every cell with these links for player 0, and gives each with that player's figures as its own. */
function playCells(first: LinkSupplier): Promise<Cell[]> {
  return Cleanup.after(async (cleanup) => {
    const experiments = await Promise.all(Object.values(CELLS).map((own) => loadExperiment({ ...COMMON, ...own })));
    const planned = await Promise.all(experiments.map((experiment) => experiment.cell(0)));
    const plans: MatchPlan[] = planned.map((cell) => cell.plan(0));
    const kinds = await zeroLagPlace(plans);
    const place = {
      ...THIS_HOST,
      serverHost: BRIDGE.relay,
      servers: await cleanup.keep('the relay', kinds.servers(KINDS, BRIDGE.relay)),
      players: await cleanup.keep('the browser', kinds.players(KINDS, 2)),
      links: { open: (link) => (link.player === 0 ? first : THIS_HOST.links).open(link) } satisfies LinkSupplier,
      close: async () => {},
    };
    const scheduler = new Scheduler(measuring(await zeroLagRunner('browser', place, plans)));
    const cells: Cell[] = [];
    for (const each of planned) {
      const { cell } = await scheduler.play(each);
      cells.push({ ...cell, metrics: cell.players[0].metrics });
    }
    return cells;
  });
}

const kernel = await Cleanup.after(async (cleanup) => playCells(await kernelLinks(cleanup)));
const proxy = await playCells(THIS_HOST.links);
const rows = Object.keys(CELLS).map((name, index) => ({ name, model: proxy[index], real: kernel[index] }));
const agreeing = printAgreement(`proxy / netem in ${process.env.WITH_HOP_KERNEL}`, rows);
const valid = kernel.filter(({ status, players }) => status === 'ok' && players[0].link?.backEnd === 'netem');
checkBound('valid cells through the kernel', valid.length, 'at least', rows.length);
checkBound('cells that agree on all six', agreeing, 'at least', rows.length);
for (const { name, model, real } of rows) {
  const [modelled, achieved] = [model, real].map(({ metrics }) => metrics['link.rtt.p50'] ?? Number.NaN);
  const figures = `${modelled.toFixed(1)} / ${achieved.toFixed(1)}`;
  checkBound(
    `ms between the round trips at ${name} (${figures})`,
    Math.abs(modelled - achieved),
    'at most',
    ROUND_TRIP_BOUND,
  );
}
