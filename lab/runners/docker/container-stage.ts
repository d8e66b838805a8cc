import type { AuthorityEvent } from '../../../engine/internal.ts';
import type { LinksPart, PlayersPart, RelayPart, Stage } from '../browser/stage.ts';
import type { MatchNews } from './agent/relay.ts';
import type { Agents } from './agents.ts';

/** Docker often runs in a small virtual machine, and a link's capture takes a second to end. */
export const PATIENCE = 4;

function onLabClock(event: AuthorityEvent, lead: number): AuthorityEvent {
  return { ...event, at: event.at - lead, ...(event.kind === 'started' && { origin: event.origin - lead }) };
}

function containerRelay({ relay, clockLead }: Agents): RelayPart {
  return {
    async host(request, onEvent) {
      const { facts, methods } = await relay.open(request, ['answer', 'news', 'close']);
      const follow = async (): Promise<void> => {
        let news: MatchNews;
        do {
          news = await methods.news();
          for (const event of news.events) onEvent(onLabClock(event, clockLead));
        } while (!news.end);
        if (news.end.failure !== null) throw new Error(news.end.failure);
      };
      const over = follow();
      over.catch(() => {});
      return { ...facts, over, answer: methods.answer, close: methods.close };
    },
  };
}

export function containerLinks({ hops, clockLead }: Pick<Agents, 'hops' | 'clockLead'>): LinksPart {
  return {
    async open(request) {
      const { facts, methods } = await hops[request.player].open(request, [
        'impair',
        'start',
        'lift',
        'achieved',
        'close',
      ]);
      return { ...methods, address: facts, start: (origin) => methods.start(origin + clockLead) };
    },
  };
}

function containerPlayers({ players, clockLead }: Agents): PlayersPart {
  return {
    async open(request) {
      const { methods } = await players[request.plan.player].open(request, ['next', 'tell', 'finish', 'close']);
      return {
        ...methods,
        tell: (order) => methods.tell(order.kind === 'start' ? { ...order, origin: order.origin + clockLead } : order),
      };
    },
    score: async () => (await players[0].prepare({ score: true })) as number,
  };
}

/** The three parts of a match, each behind its container's agent. It closes the agents, also if it cannot start. */
export async function containerStage(agents: Agents, games: readonly string[]): Promise<Stage> {
  const { relay, players, relayHost, close } = agents;
  try {
    await Promise.all([
      relay.prepare({ host: relayHost, games }),
      ...players.map((player) => player.prepare({ score: false })),
    ]);
  } catch (error) {
    await close();
    throw error;
  }
  return {
    relay: containerRelay(agents),
    links: containerLinks(agents),
    players: containerPlayers(agents),
    patience: PATIENCE,
    close,
  };
}
