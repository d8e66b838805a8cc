import type { ComponentChildren, VNode } from 'preact';

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
}

/** The top of every page. Its children are links to the page's parts. */
export function Bar({ children }: { children?: ComponentChildren }): VNode {
  return (
    <header class="bar">
      <div>
        <span class="brand">
          ZeroLag <span>Lab</span>
        </span>
        <nav aria-label="Parts of the report">{children}</nav>
        <button type="button" class="theme" aria-label="Switch between light and dark" onClick={switchTheme} />
      </div>
    </header>
  );
}
