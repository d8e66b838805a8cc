import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, text: string])[];
  onChange(value: Value): void;
}

export function Choice<Value>({ label, value, options, onChange }: ChoiceProps<Value>): VNode {
  return (
    <label class="choice">
      <span>{label}</span>
      <select
        aria-label={label}
        value={options.findIndex(([option]) => option === value)}
        onChange={({ currentTarget }) => onChange(options[currentTarget.selectedIndex][0])}
      >
        {options.map(([, text], index) => (
          <option key={index} value={index}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Fold({ title, children }: { title: string; children: ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && children}
    </details>
  );
}

const MORE_AT_ONCE = 100;

/** The start of a long list, and the button that shows more of it. */
export function useShortList<Item>(items: readonly Item[], first: number): [readonly Item[], VNode | false] {
  const [count, setCount] = useState(first);
  const left = items.length - count;
  const more = left > 0 && (
    <button type="button" class="link more" onClick={() => setCount(count + MORE_AT_ONCE)}>
      Show {left > MORE_AT_ONCE ? `${MORE_AT_ONCE} of ${left}` : left} more
    </button>
  );
  return [items.slice(0, count), more];
}
