import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AuthorityEvent } from '../../../../engine/internal.ts';
import { type LocalRelay, localRelay } from '../../browser/local-relay.ts';
import type { HostedMatch, MatchRequest } from '../../browser/stage.ts';
import type { Opened, Part } from './protocol.ts';

/** Events travel in batches: a call for each would cost the relay's container more than the match does. */
const BATCH_MS = 100;

export interface RelaySetUp {
  /** Where it listens. Bound to all addresses, WebRTC would go round the hops by the control network. */
  readonly host: string;
  /** The bundles of the games that it may simulate. */
  readonly games: readonly string[];
}

export interface MatchNews {
  readonly events: AuthorityEvent[];
  /** Comes with the last events. */
  readonly end?: { readonly failure: string | null };
}

type MatchMethods = Pick<HostedMatch, 'answer' | 'close'> & { news(): Promise<MatchNews> };
type OpenedMatch = Opened<Pick<HostedMatch, 'tokens' | 'addresses'>, MatchMethods>;
export type RelayAgentPart = Part<RelaySetUp, void, MatchRequest, OpenedMatch>;

let relay: LocalRelay;

export const part: RelayAgentPart = {
  async prepare({ host, games }) {
    const folder = await mkdtemp(join(tmpdir(), 'games-'));
    const files = games.map((_, index) => join(folder, `game-${index}.mjs`));
    await Promise.all(games.map((text, index) => writeFile(files[index], text)));
    relay = localRelay(files, host);
    await relay.process();
  },

  async open(request) {
    const events: AuthorityEvent[] = [];
    let end: MatchNews['end'];
    const { tokens, addresses, over, answer, close } = await relay.host(request, (event) => events.push(event));
    over
      .then(
        () => null,
        (error: Error) => error.message,
      )
      .then((failure) => {
        end = { failure };
      });
    const news = (): Promise<MatchNews> => sleep(BATCH_MS).then(() => ({ events: events.splice(0), end }));
    return { facts: { tokens, addresses }, methods: { answer, close, news } };
  },
};
