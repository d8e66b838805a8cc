/** The ids of the elements that carry data into the page. Cells go by the index of their row. */
export type Attachment = 'overview' | 'tuning' | 'trend' | `close-up-${number}` | `replay-${number}` | `game-${number}`;

export function hasAttachment(id: Attachment): boolean {
  return document.getElementById(id) !== null;
}

export function openAttachment(id: Attachment): Response {
  const packed = atob(document.getElementById(id)?.textContent ?? '');
  const bytes = new Uint8Array(packed.length).map((_, index) => packed.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')));
}
