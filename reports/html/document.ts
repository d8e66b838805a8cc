import { gzipSync } from 'node:zlib';
import type { Overview } from '../overview/overview.ts';
import type { Attachment } from '../page/attachments.ts';

/** The page's code and styles, bundled from `reports/page/`. */
export interface PageBundle {
  readonly script: string;
  readonly style: string;
}

/** Nothing may leave the file. The engine compiles a game's declarations, and its module and WebAssembly are inline. */
const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval' blob:; img-src data:; connect-src data:";

function text(content: string): string {
  return content.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}

/** An element that carries data into the page. Compressed and in base64, no name in it can be taken for markup. */
export function attachment(id: Attachment, content: string | Uint8Array): string {
  return `<script type="application/gzip" id="${id}">${gzipSync(content).toString('base64')}</script>`;
}

/** The overview, with figures cut to more digits than the page shows: the rest would only fill the file. */
export function overviewAttachment(overview: Overview): string {
  const shorten = (_key: string, value: unknown): unknown =>
    typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(7)) : value;
  return attachment('overview', JSON.stringify(overview, shorten));
}

/** What a page says before its script runs, or without it. */
interface Cover {
  readonly title: string;
  readonly answer: string;
}

export function renderHtml({ title, answer }: Cover, page: PageBundle, attachments: readonly string[]): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${text(title)} · ZeroLag Lab</title>
<link rel="icon" href="data:,">
<style>${page.style}</style>
</head>
<body>
<noscript><h1>${text(title)}</h1><p>${text(answer)}</p><p>The charts need JavaScript.</p></noscript>
<div id="report"></div>
${attachments.join('\n')}
<script type="module">${page.script}</script>
</body>
</html>
`;
}
