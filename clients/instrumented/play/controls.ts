import type { Controls } from '../../../engine/internal.ts';

/** They would scroll the page. */
const SCROLLING_KEYS = /^(Arrow|Space$)/;
const SECOND_ARROWS = /^Key[WASD]$/;

/** The keys that are down. It notes which ones the game asks about. */
class Keys extends Set<string> {
  constructor(
    down: Iterable<string>,
    private readonly asked: Set<string>,
  ) {
    super(down);
  }

  override has(code: string): boolean {
    this.asked.add(code);
    return super.has(code);
  }
}

/** Gives the pad a button for each of these keys that it lacks. Beside the arrows, WASD needs none. */
function extendPad(pad: HTMLElement, asked: ReadonlySet<string>): void {
  const present = Array.from(pad.querySelectorAll('b'), ({ dataset }) => dataset.key);
  const hasArrows = [...asked].some((code) => code.startsWith('Arrow'));
  for (const code of asked) {
    if (present.includes(code) || (hasArrows && SECOND_ARROWS.test(code))) continue;
    const button = Object.assign(document.createElement('b'), { textContent: code.replace(/^(Key|Digit)/, '') });
    button.dataset.key = code;
    pad.querySelector('span')?.append(button);
  }
}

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
  const asked = new Set<string>();
  let offered = 0;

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
    if (asked.size > offered) extendPad(pad, asked);
    offered = asked.size;
    const keys = new Keys([...held, ...tapped, ...[...fingers.values()].flatMap((key) => key ?? [])], asked);
    const down = pointer.down || wasClicked;
    tapped.clear();
    wasClicked = false;
    return { keys, pointer: { ...pointer, down }, canvas };
  };
}
