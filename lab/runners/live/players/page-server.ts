import { fromFiles, openSite } from '../../../host/site.ts';

export const BLANK = '<!doctype html><title>ZeroLag Lab</title><link rel="icon" href="data:,">';

export interface Scripts {
  readonly page: string;
  readonly worker: string;
}

export interface PageServer {
  /** An empty page of the same origin. */
  readonly blankUrl: string;
  /** From now on serves these scripts. Returns the URL of the page that runs them. */
  offer(scripts: Scripts): string;
  close(): void;
}

/** Serves one window's pages, on loopback. */
export async function servePages(): Promise<PageServer> {
  const files = new Map([
    ['/blank', BLANK],
    ['/', `${BLANK}<script type="module" src="page.js"></script>`],
  ]);
  const { urls, close } = await openSite({ answer: fromFiles(files) });
  return {
    blankUrl: `${urls[0]}blank`,
    offer({ page, worker }) {
      files.set('/page.js', page).set('/worker.js', worker);
      return urls[0];
    },
    close,
  };
}
