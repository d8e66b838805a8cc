import { useEffect, useLayoutEffect, useState } from 'preact/hooks';

/** What the reader has chosen, by name. It stands in the address: `#cell?cell=ID&metric=cancelRate`. */
export type Choices = Readonly<Record<string, string | undefined>>;

export interface Address {
  readonly choices: Choices;
  /** Makes a step in the browser's history. An undefined choice is dropped. With `part`, it also goes there. */
  choose(changes: Choices, part?: string): void;
  /** The address of a part of the page, with the present choices. */
  linkTo(part: string): string;
}

function read(): { part: string; choices: Choices } {
  const [part, query] = location.hash.slice(1).split('?');
  return { part, choices: Object.fromEntries(new URLSearchParams(query)) };
}

function hashOf(part: string, choices: Choices): string {
  const made = Object.entries(choices).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
  return `#${part}${made.length > 0 ? `?${new URLSearchParams(made)}` : ''}`;
}

/** The browser cannot do it: the parts do not exist when the page loads, and the address holds more than their id. */
function goTo(part: string): void {
  document.getElementById(part)?.focus({ preventScroll: true });
  document.getElementById(part)?.scrollIntoView();
}

export function useAddress(): Address {
  const [{ part, choices }, setPlace] = useState(read);
  useLayoutEffect(() => {
    // Charts take their size a frame after they are first drawn.
    const frame = requestAnimationFrame(() => goTo(part));
    goTo(part);
    return () => cancelAnimationFrame(frame);
  }, []);
  useEffect(() => {
    const follow = (): void => {
      setPlace(read());
      goTo(read().part);
    };
    addEventListener('popstate', follow);
    return () => removeEventListener('popstate', follow);
  }, []);
  return {
    choices,
    linkTo: (to) => hashOf(to, choices),
    choose(changes, to) {
      const here = document.activeElement?.closest('main > section')?.id ?? part;
      const hash = hashOf(to ?? here, { ...read().choices, ...changes });
      if (hash !== location.hash) history.pushState(null, '', hash);
      setPlace(read());
      if (to) goTo(to);
    },
  };
}
