import type { ComponentChildren, VNode } from 'preact';

interface TitledProps {
  title: string;
  note?: ComponentChildren;
  children?: ComponentChildren;
}

/** The head of one part of the report. Its children are the part's controls. */
export function Heading({ title, note, children }: TitledProps): VNode {
  return (
    <header class="heading">
      <div>
        <h2>{title}</h2>
        {note && <p class="note">{note}</p>}
      </div>
      {children && <div class="controls">{children}</div>}
    </header>
  );
}

export function Panel({ title, note, tools, children }: TitledProps & { tools?: ComponentChildren }): VNode {
  return (
    <section class="panel" aria-label={title}>
      <header>
        <div>
          <h3>{title}</h3>
          {note && <p class="note">{note}</p>}
        </div>
        {tools}
      </header>
      {children}
    </section>
  );
}

interface TableProps {
  columns: readonly string[];
  /** How many columns at the start hold words. The rest hold figures. */
  words?: number;
  rows: readonly (readonly ComponentChildren[])[];
}

export function Table({ columns, words = 1, rows }: TableProps): VNode {
  const kind = (column: number): string | undefined => (column < words ? undefined : 'number');
  return (
    <div class="scrolls">
      <table class="data">
        <thead>
          <tr>
            {columns.map((title, column) => (
              <th key={column} scope="col" class={kind(column)}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([head, ...rest], row) => (
            <tr key={row}>
              <th scope="row">{head}</th>
              {rest.map((content, column) => (
                <td key={column} class={kind(column + 1)}>
                  {content}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Facts({ facts }: { facts: readonly (readonly [term: string, value: ComponentChildren])[] }): VNode {
  return (
    <dl class="facts">
      {facts.map(([term, value], index) => (
        <div key={index}>
          <dt>{term}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The docs' sentences mark names with backticks. */
export function Sentence({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}
