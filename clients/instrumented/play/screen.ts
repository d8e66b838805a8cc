import type { ConnectionStatus } from '../../../engine/internal.ts';
import type { Briefing, Reading } from './messages.ts';
import { Panel } from './panel.ts';

const WHY: Record<Extract<ConnectionStatus, { cause: string }>['cause'], string> = {
  connecting: 'Clocks are being synchronised.',
  'relay silent': 'Nothing arrives, so all you see is prediction.',
  'catching up': 'What happened while you were away is still arriving.',
  'commands too late': 'Your commands reach the relay after their step is sealed.',
  'long round trip': 'Rollbacks are deep, and commands come close to the timeout or miss it.',
  'device too slow': 'Waves do not keep up with the present.',
};

const WATCHING = 'You see only sealed steps, a moment behind the players.';
const SILENT_LINK = 'Nothing has come back through your link. It may be in an outage, or lose too many packets.';
/** In ms. Whoever is still dashing as the match ends must not start the next by that. */
const DELAY = { silentLink: 8000, focus: 1000 } as const;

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

function seatLink(player: number): HTMLAnchorElement {
  const link = Object.assign(element('a', `Open player ${player}`), { href: `?player=${player}`, className: 'button' });
  link.addEventListener('click', (event) => {
    event.preventDefault();
    // With an opener, the two pages would share a thread.
    open(link.href, '_blank', 'noopener,popup,width=1000,height=640');
  });
  return link;
}

/** All of page.html that changes. */
export class Screen {
  readonly canvas = byId<HTMLCanvasElement>('canvas');
  readonly pad = byId('pad');
  private readonly panel = new Panel(byId('readings'), byId('reading'));
  private isOver = false;

  /** `player` is null for a spectator. */
  constructor(private readonly player: number | null) {
    document.body.classList.toggle('watching', player === null);
    new ResizeObserver(() => this.fitCanvas()).observe(this.canvas);
  }

  brief({ game, conditions, warnings, others }: Briefing): void {
    document.title = `${game}, ${this.player === null ? 'watching' : `player ${this.player}`} · ZeroLag Lab`;
    setText('game', game);
    byId('conditions').append(...conditions.flatMap(([name, text]) => [element('dt', name), element('dd', text)]));
    for (const warning of warnings) this.warn(warning);
    if (this.player === null) {
      setText('notice', 'Waiting for the match');
      setText('again', 'Watch the next');
      return;
    }
    if (others.length === 0) {
      setTimeout(() => this.isOver || setText('advice', SILENT_LINK), DELAY.silentLink);
      return;
    }
    setText('notice', 'Waiting for the other players');
    setText('advice', 'Put the windows side by side: a browser gives a hidden tab no frames.');
    byId('others').append(...others.map(seatLink));
  }

  showAway(players: readonly number[]): void {
    const lines = players.map((player) => [`Player ${player}'s page is closed. `, seatLink(player)]);
    byId('away').replaceChildren(...lines.flat());
  }

  warn(text: string): void {
    byId('warnings').append(element('li', text));
  }

  /** With no status there is no network. */
  showPlay(status: ConnectionStatus | undefined): void {
    if (this.isOver) return;
    if (!byId('veil').hidden) byId('veil').hidden = true;
    if (!status) this.showStatus('alone', 'Linear mode', 'No network, no rollback.');
    else if (status.quality === 'good' && this.player === null) this.showStatus('good', 'Watching', WATCHING);
    else if (status.quality === 'good') this.showStatus('good', 'Connection good', '');
    else this.showStatus(status.quality, `Connection ${status.quality}: ${status.cause}`, WHY[status.cause]);
  }

  showReadings(readings: readonly Reading[], seconds: number): void {
    setText('span', `last ${seconds} s`);
    this.panel.show(readings);
  }

  /** The lab's socket has closed. The command may have ended, or a phone may have slept or left the network. */
  lose(): void {
    if (this.isOver) return;
    this.end('The connection to zerolag play was lost.');
    this.ifRunning(() => setText('again', 'Come back'));
  }

  /** The first reason stands: what follows it is its consequence. */
  end(reason: string, seat?: number): void {
    if (this.isOver) return;
    this.isOver = true;
    document.body.classList.add('over');
    this.showStatus('over', 'Not playing', '');
    setText('advice', '');
    for (const id of ['others', 'away']) byId(id).replaceChildren();
    byId('veil').hidden = false;
    setText('notice', reason);
    byId('again').hidden = false;
    if (seat !== undefined) setText('again', `Play as player ${seat}`);
    const again = (): void => (seat === undefined ? location.reload() : location.assign(`?player=${seat}`));
    byId('again').addEventListener('click', () => this.ifRunning(again));
    setTimeout(() => byId('again').focus({ preventScroll: true }), DELAY.focus);
  }

  private ifRunning(then: () => void): void {
    fetch('.').then(then, () => {
      setText('notice', 'zerolag play has ended.');
      byId('again').hidden = true;
    });
  }

  private showStatus(quality: string, text: string, why: string): void {
    const { dataset } = byId('status');
    if (dataset.quality !== quality) dataset.quality = quality;
    setText('status', text);
    setText('why', why);
  }

  private fitCanvas(): void {
    // A new size clears it, and after the end nothing draws it again.
    if (this.isOver) return;
    this.canvas.width = Math.round(this.canvas.clientWidth * devicePixelRatio);
    this.canvas.height = Math.round(this.canvas.clientHeight * devicePixelRatio);
  }
}
