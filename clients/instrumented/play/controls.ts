import type { Controls } from '../../../engine/internal.ts';

/** They would scroll the page. */
const SCROLLING_KEYS = /^(Arrow|Space$)/;

/** Follows the keyboard and the pointer. Call the result once a frame: a tap between two frames is down in the next. */
export function watchControls(canvas: HTMLCanvasElement): () => Controls {
  const held = new Set<string>();
  const tapped = new Set<string>();
  const pointer = { x: 0, y: 0, down: false };
  let wasClicked = false;

  addEventListener('keydown', (event) => {
    // A shortcut is the browser's, and macOS never reports the release of its key.
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (SCROLLING_KEYS.test(event.code)) event.preventDefault();
    held.add(event.code);
    tapped.add(event.code);
  });
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => {
    held.clear();
    pointer.down = false;
  });

  const follow = ({ clientX, clientY }: PointerEvent): void => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    pointer.x = ((clientX - left) * canvas.width) / width;
    pointer.y = ((clientY - top) * canvas.height) / height;
  };
  addEventListener('pointermove', follow);
  canvas.addEventListener('pointerdown', (event) => {
    follow(event);
    pointer.down = true;
    wasClicked = true;
  });
  for (const release of ['pointerup', 'pointercancel']) {
    addEventListener(release, () => {
      pointer.down = false;
    });
  }

  return () => {
    const keys = new Set([...held, ...tapped]);
    const down = pointer.down || wasClicked;
    tapped.clear();
    wasClicked = false;
    return { keys, pointer: { ...pointer, down }, canvas };
  };
}
