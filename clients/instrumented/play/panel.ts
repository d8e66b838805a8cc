import type { Reading } from './messages.ts';

/** How many readings a sparkline spans. */
const HISTORY = 60;

interface Row {
  readonly value: HTMLElement;
  readonly line: SVGPolylineElement;
  readonly history: number[];
}

/** The table of metrics, each with a sparkline of its latest readings. */
export class Panel {
  private readonly rows = new Map<string, Row>();

  constructor(
    private readonly body: HTMLElement,
    private readonly template: HTMLTemplateElement,
  ) {}

  show(readings: readonly Reading[]): void {
    for (const reading of readings) {
      const { value, line, history } = this.rows.get(reading.name) ?? this.addRow(reading);
      value.textContent = reading.value === null ? '–' : reading.text;
      value.dataset.value = String(reading.value);
      if (reading.value !== null && history.push(reading.value) > HISTORY) history.shift();
      const top = Math.max(...history) || 1;
      const points = history.map((each, index) => `${index / Math.max(1, history.length - 1)},${1 - each / top}`);
      line.setAttribute('points', points.join(' '));
    }
  }

  private addRow({ name, label, definition }: Reading): Row {
    const element = this.template.content.firstElementChild?.cloneNode(true) as HTMLElement;
    const part = <Part extends Element>(selector: string): Part => element.querySelector(selector) as Part;
    element.title = definition;
    element.dataset.metric = name;
    part('span').textContent = label;
    part('code').textContent = name;
    const row = { value: part<HTMLElement>('.value'), line: part<SVGPolylineElement>('polyline'), history: [] };
    this.body.append(element);
    this.rows.set(name, row);
    return row;
  }
}
