import type { GameModule } from '../../../engine/internal.ts';
import { onCrash } from './crashes.ts';
import type { LabPage, PlayerNotice } from './messages.ts';
import { PageThread } from './page-thread.ts';

/** The lab's page: one scripted player, whom the lab reaches as `globalThis.lab`. */
export function runPage(module: GameModule): void {
  const notices: PlayerNotice[] = [];
  let wakeReader: (() => void) | undefined;
  let thread: PageThread;

  const notify = (notice: PlayerNotice): void => {
    notices.push(notice);
    wakeReader?.();
  };
  onCrash((reason) => (thread ? thread.crash(reason) : notify({ kind: 'crashed', reason })));

  const lab: LabPage = {
    open(setUp) {
      thread = new PageThread(module, setUp, notify);
      return thread.running;
    },
    async next() {
      while (notices.length === 0) {
        await new Promise<void>((resolve) => {
          wakeReader = resolve;
        });
      }
      return JSON.stringify(notices.shift());
    },
    tell: (order) => thread.obey(order),
    async finish() {
      const report = await thread.finish();
      const unread = notices.splice(0).flatMap((notice) => (notice.kind === 'events' ? notice.events : []));
      return JSON.stringify({ ...report, events: [...unread, ...report.events] }, (_, value) =>
        value instanceof Uint8Array ? { bytes: [...value] } : value,
      );
    },
  };
  Object.assign(globalThis, { lab });
}
