import type { ConnectionStatus } from '../../../engine/internal.ts';
import type { Briefing, Reading } from './messages.ts';
import { Panel } from './panel.ts';

const WHY: Record<Extract<ConnectionStatus, { cause: string }>['cause'], string> = {
  connecting: 'Clocks are being synchronised.',
  'relay silent': 'Nothing arrives, so all you see is prediction.',
  'catching up': 'Commands from the time that you were away are still arriving.',
  'commands too late': 'Your commands reach the relay after their step is sealed.',
  'long round trip': 'Rollbacks are deep, and commands come close to the timeout or miss it.',
  'device too slow': 'Waves do not keep up with the present.',
};

function byId<Found extends HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, textContent: string): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), { textContent });
}

function setText(id: string, text: string): void {
  const target = byId(id);
  if (target.textContent !== text) target.textContent = text;
}

/** All of page.html that changes. */
export class Screen {
  readonly canvas = byId<HTMLCanvasElement>('canvas');
  private readonly panel = new Panel(byId('readings'), byId('reading'));
  private isOver = false;

  constructor() {
    byId('again').addEventListener('click', () => location.reload());
    new ResizeObserver(() => this.fitCanvas()).observe(this.canvas);
  }

  brief({ game, conditions, warnings, others }: Briefing, player: number): void {
    document.title = `${game}, player ${player} · ZeroLag Lab`;
    setText('game', game);
    byId('conditions').append(...conditions.flatMap(([name, text]) => [element('dt', name), element('dd', text)]));
    for (const warning of warnings) this.warn(warning);
    if (others.length === 0) return;
    setText('notice', 'Waiting for the other players');
    setText('advice', 'Put the windows side by side: a browser gives a hidden tab no frames.');
    for (const other of others) {
      const link = Object.assign(element('a', `Open player ${other}`), {
        href: `?player=${other}`,
        className: 'button',
      });
      link.addEventListener('click', (event) => {
        event.preventDefault();
        // With an opener, the two pages would share a thread.
        open(link.href, '_blank', 'noopener,popup,width=1000,height=640');
      });
      byId('others').append(link);
    }
  }

  warn(text: string): void {
    byId('warnings').append(element('li', text));
  }

  /** With no status there is no network. */
  showPlay(status: ConnectionStatus | undefined): void {
    if (this.isOver) return;
    if (!byId('veil').hidden) byId('veil').hidden = true;
    if (!status) this.showStatus('alone', 'Linear mode', 'No network, no rollback.');
    else if (status.quality === 'good') this.showStatus('good', 'Connection good', '');
    else this.showStatus(status.quality, `Connection ${status.quality}: ${status.cause}`, WHY[status.cause]);
  }

  showReadings(readings: readonly Reading[], seconds: number): void {
    setText('span', `last ${seconds} s`);
    this.panel.show(readings);
  }

  /** The first reason stands: what follows it is its consequence. */
  end(reason: string): void {
    if (this.isOver) return;
    this.isOver = true;
    this.showStatus('over', 'Not playing', '');
    setText('notice', reason);
    setText('advice', '');
    byId('others').replaceChildren();
    byId('again').hidden = false;
    byId('veil').hidden = false;
  }

  private showStatus(quality: string, text: string, why: string): void {
    const { dataset } = byId('status');
    if (dataset.quality !== quality) dataset.quality = quality;
    setText('status', text);
    setText('why', why);
  }

  private fitCanvas(): void {
    this.canvas.width = Math.round(this.canvas.clientWidth * devicePixelRatio);
    this.canvas.height = Math.round(this.canvas.clientHeight * devicePixelRatio);
  }
}
