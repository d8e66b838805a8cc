import type { VNode } from 'preact';
import { decodeReplay, type GameModule } from '../../../engine/internal.ts';
import type { CloseUp } from '../../html/close-up.ts';
import type { Moment } from '../../results/index.ts';
import { openAttachment } from '../attachments.ts';
import type { Cursor } from '../cell/cursor.ts';
import { Panel } from '../layout.tsx';
import { useLoaded } from '../use-loaded.ts';
import { largestError } from './largest-error.ts';
import { Playback } from './playback.ts';
import { Viewer } from './viewer.tsx';

interface Loaded {
  readonly module: GameModule;
  readonly playback: Playback;
  readonly worst: Moment | null;
}

async function load(row: number, game: number, { standstills, worst, desync }: CloseUp): Promise<Loaded> {
  const code = await openAttachment(`game-${game}`).text();
  const url = URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  const module: GameModule = (await import(url).finally(() => URL.revokeObjectURL(url))).default;
  await module.game.init?.();
  const replay = decodeReplay(new Uint8Array(await openAttachment(`replay-${row}`).arrayBuffer()));
  const playback = new Playback(module.game, replay, standstills ?? []);
  return { module, playback, worst: worst && !desync ? largestError(module.game, playback, worst) : worst };
}

function obstacle(loaded: Loaded | Error | null): string | null {
  if (loaded === null)
    return 'This report holds no replay of the cell: they are kept for the worst cells that stored one.';
  if (loaded instanceof Error) return `The replay cannot be played. ${loaded.message}`;
  const { draw, game } = loaded.module;
  return draw || game.positions ? null : 'To watch replays, give the module a draw function, or its game positions.';
}

interface Props {
  row: number;
  game: number | null;
  closeUp: CloseUp;
  cursor: Cursor;
}

export function ReplayPanel({ row, game, closeUp, cursor }: Props): VNode {
  const loaded = useLoaded(row, async () => (game === null ? null : load(row, game, closeUp)));
  const { conditions } = closeUp;
  const { worst } = loaded && !(loaded instanceof Error) ? loaded : closeUp;
  const problem = loaded !== undefined && obstacle(loaded);
  const note =
    worst &&
    `The worst moment: ${worst.what}, for player ${worst.player} at ${((worst.at - conditions.warmup) / 1000).toFixed(2)} s.`;
  return (
    <Panel title="Replay" note={note}>
      {problem && <p class="empty">{problem}</p>}
      {!problem && loaded && !(loaded instanceof Error) && <Viewer {...loaded} closeUp={closeUp} cursor={cursor} />}
    </Panel>
  );
}
