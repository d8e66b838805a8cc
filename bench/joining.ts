// How long joining takes in `sim`, and what it does to the others, on a link of 100 ms with 2% loss.
import { max, quantile, range } from 'd3-array';
import arena from '../clients/arena/index.ts';
import { createRandom, defineGame, type GameModule, t } from '../engine/internal.ts';
import { loadExperiment } from '../lab/plan/experiment/experiment.ts';
import type { MatchPlan } from '../lab/plan/match-plan.ts';
import type { MatchRecord } from '../lab/runners/runner.ts';
import { simulateMatch } from '../lab/runners/sim/index.ts';
import { checkBound } from './engine/bound.ts';

const LARGE_STATE_BYTES = 300_000;
const builtIn = arena as unknown as GameModule;

/** With `arena`'s commands and bots. Its state is noise, which does not deflate. */
const large: GameModule = {
  bots: builtIn.bots,
  randomArgs: builtIn.randomArgs,
  game: defineGame({
    name: 'large',
    options: { entities: 0 },
    commands: arena.game.commands,
    state: () =>
      t.struct({ noise: t.custom<Uint8Array>({ save: (bytes) => bytes, load: (bytes) => bytes }), commands: t.u32 }),
    setup(state) {
      const random = createRandom(1);
      state.noise = Uint8Array.from({ length: LARGE_STATE_BYTES }, () => random.int(256));
    },
    step(state, commands) {
      state.commands += commands.length;
    },
  }) as unknown as GameModule['game'],
};

/** Two players start, and the others come at these seconds. Each of those stays for `stay` seconds. */
async function plansOf(simulate: string, joins: readonly number[], stay: number, repeats = 1): Promise<MatchPlan[]> {
  const end = joins[joins.length - 1] + stay;
  const experiment = await loadExperiment({
    ...{ network: { rtt: '100ms', loss: '2%' }, device: { frameRate: 0 }, relay: { simulate }, repeats },
    duration: `${end + 1}s`,
    players: [{}, {}, ...joins.map((at) => ({ joinAt: `${at}s`, leaveAt: `${at + stay}s`, script: 'idle' }))],
  });
  return (await experiment.cell(0)).plans();
}

function play(plan: MatchPlan, module = builtIn): MatchRecord {
  const record = simulateMatch(plan, module);
  if (record.failure || record.relay.some(({ kind }) => kind === 'desync'))
    throw new Error(record.failure ?? 'a desync');
  return record;
}

function joinsIn({ players }: MatchRecord): { at: number; took: number }[] {
  return players
    .slice(2)
    .map(({ events }) => events.find((event) => event.kind === 'joined') ?? { at: 0, took: Infinity });
}

/** Of the first two players' commands: each one's time to the other player, and how many were cancelled. */
function servedIn(records: readonly MatchRecord[], meanwhile: boolean): { times: number[]; cancelled: number } {
  const served = { times: [] as number[], cancelled: 0 };
  for (const record of records) {
    const joins = joinsIn(record);
    const counts = (at: number): boolean =>
      joins.some((join) => at >= join.at - join.took && at < join.at) === meanwhile;
    for (const author of [0, 1]) {
      const { events } = record.players[author];
      const issued = new Map(
        events.flatMap((event) => (event.kind === 'issued' && counts(event.at) ? [[event.sequence, event.at]] : [])),
      );
      served.cancelled += events.filter(
        (event) => event.kind === 'verdict' && event.verdict === 'cancelled' && issued.has(event.sequence),
      ).length;
      for (const event of record.players[1 - author].events) {
        const sentAt = event.kind === 'received' && event.player === author ? issued.get(event.sequence) : undefined;
        if (sentAt !== undefined && 'at' in event) served.times.push(event.at - sentAt);
      }
    }
  }
  return served;
}

function checkOthers(name: string, records: readonly MatchRecord[]): void {
  const [during, otherwise] = [true, false].map((meanwhile) => servedIn(records, meanwhile));
  for (const percent of [50, 95]) {
    const [now, usual] = [during, otherwise].map(({ times }) => quantile(times, percent / 100) as number);
    checkBound(
      `${name}: the others' delivery meanwhile, p${percent} in ms (usually ${usual.toFixed(1)})`,
      now,
      'at most',
      usual + 4,
    );
  }
  const [now, usual] = [during, otherwise].map(({ times, cancelled }) => (100 * cancelled) / times.length);
  checkBound(`${name}: cancelled meanwhile, in % of ${during.times.length} commands`, now, 'at most', usual + 0.5);
}

for (const simulate of ['never', 'always']) {
  const young = (await plansOf(simulate, [10], 4, 20)).map((plan) => play(plan));
  const old = (await plansOf(simulate, range(3560, 3590, 5), 4)).map((plan) => play(plan));
  for (const [age, records] of Object.entries({ '10 s': young, 'an hour': old })) {
    const times = records.flatMap(joinsIn).map(({ took }) => took);
    const name = `simulate ${simulate}, after ${age}: the slowest of ${times.length} joins in ms (median ${quantile(times, 0.5)?.toFixed(0)})`;
    checkBound(name, max(times) as number, 'at most', 2000);
  }
  checkOthers(`simulate ${simulate}`, young);

  // Old enough that the log is no quicker way in.
  const heavy = (await plansOf(simulate, [400], 50)).map((plan) => play(plan, large));
  const [{ took }] = joinsIn(heavy[0]);
  const source = heavy[0].players[2].record?.restoredStep ? 'a state' : 'the log';
  console.log(
    `simulate ${simulate}, ${LARGE_STATE_BYTES / 1000} kB of noise: joined from ${source} in ${(took / 1000).toFixed(1)} s`,
  );
  checkOthers(`simulate ${simulate}, large state`, heavy);
}
