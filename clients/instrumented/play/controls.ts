import type { Controls } from '../../../engine/internal.ts';

/** They would scroll the page. */
const SCROLLING_KEYS = /^(Arrow|Space$)/;

/**
 * Follows the keyboard, the pointer and the touch pad, whose parts stand for keys. Call the result once a frame: a tap
 * between two frames is down in the next.
 */
export function watchControls(canvas: HTMLCanvasElement, pad: HTMLElement): () => Controls {
  const held = new Set<string>();
  const tapped = new Set<string>();
  const pointer = { x: 0, y: 0, down: false };
  /** The key under each finger on the pad. Those fingers neither aim nor fire. */
  const fingers = new Map<number, string | undefined>();
  let wasClicked = false;

  addEventListener('keydown', (event) => {
    // A shortcut is the browser's, and macOS never reports the release of its key.
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (SCROLLING_KEYS.test(event.code) && !(event.target instanceof HTMLButtonElement)) event.preventDefault();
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
  const press = ({ pointerId, clientX, clientY }: PointerEvent): void => {
    const key = (document.elementFromPoint(clientX, clientY) as HTMLElement | null)?.dataset.key;
    fingers.set(pointerId, key);
    if (key) tapped.add(key);
  };
  pad.addEventListener('pointerdown', press);
  addEventListener('pointermove', (event) => (fingers.has(event.pointerId) ? press(event) : follow(event)));
  canvas.addEventListener('pointerdown', (event) => {
    follow(event);
    pointer.down = true;
    wasClicked = true;
  });
  for (const release of ['pointerup', 'pointercancel'] as const) {
    addEventListener(release, ({ pointerId }) => {
      if (!fingers.delete(pointerId)) pointer.down = false;
    });
  }

  return () => {
    const keys = new Set([...held, ...tapped, ...[...fingers.values()].flatMap((key) => key ?? [])]);
    const down = pointer.down || wasClicked;
    tapped.clear();
    wasClicked = false;
    return { keys, pointer: { ...pointer, down }, canvas };
  };
}
