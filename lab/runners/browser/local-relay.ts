import { type RelayControl, type RelayProcess, spawnRelay } from '../../../relay/internal.ts';
import { Replaceable } from './replaceable.ts';
import type { Address, HostedMatch, RelayPart } from './stage.ts';

export interface ReachableRelay {
  readonly control: RelayControl;
  readonly addresses: HostedMatch['addresses'];
}

/** Hosts matches on a running relay. `reach` is asked for each match. */
export function relayPart(reach: () => Promise<ReachableRelay>): RelayPart {
  return {
    async host({ settings, rules, simulates }, onEvent) {
      const { control, addresses } = await reach();
      const simulation =
        simulates === null ? { simulate: 'never' as const } : { simulate: 'always' as const, game: simulates };
      const { id, tokens } = await control.createMatch({ settings, rules, ...simulation });
      const watch = await control.watchMatch(id, onEvent);
      const over = watch.outcome.then(({ reason, error }) => {
        if (reason !== 'finished') throw new Error(error ?? `it ended the match (${reason})`);
      });
      over.catch(() => {});
      return {
        tokens,
        addresses: { webrtc: addresses.webrtc, websocket: addresses.websocket },
        over,
        answer: (token, offer) => askForAnswer(addresses.websocket, token, offer),
        close: () => control.endMatch(id).finally(() => watch.cancel()),
      };
    },
  };
}

async function askForAnswer({ host, port }: Address, token: string, sdp: string): Promise<string> {
  const response = await fetch(`http://${host}:${port}/webrtc`, {
    method: 'POST',
    body: JSON.stringify({ token, sdp }),
  });
  if (!response.ok) throw new Error(`the relay refused its WebRTC offer: ${await response.text()}`);
  return ((await response.json()) as { sdp: string }).sdp;
}

export interface LocalRelay extends RelayPart {
  /** The process that takes the next match. */
  process(): Promise<RelayProcess>;
  close(): Promise<void>;
}

/** One relay process for all matches. `games` are the bundles that it may simulate. One that fails is replaced. */
export function localRelay(games: readonly string[], host = '127.0.0.1'): LocalRelay {
  const relay = new Replaceable(
    () => spawnRelay({ host, games }),
    ({ control }) => control.health(),
  );
  return { ...relayPart(() => relay.get()), process: () => relay.get(), close: () => relay.close() };
}
