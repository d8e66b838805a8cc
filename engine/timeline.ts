import type { Command } from './command.ts';

const NONE: readonly Command[] = [];

function isPresence({ type }: Command): boolean {
  return type === 'join' || type === 'leave';
}

/** The commands of each step, in the one order that does not depend on their arrival. */
export class Timeline {
  private readonly byStep = new Map<number, Command[]>();

  constructor(private readonly players: number) {}

  at(step: number): readonly Command[] {
    return this.byStep.get(step) ?? NONE;
  }

  add(command: Command): void {
    const commands = this.byStep.get(command.step);
    if (!commands) {
      this.byStep.set(command.step, [command]);
      return;
    }
    let index = commands.length;
    while (index > 0 && this.compare(commands[index - 1], command) > 0) index--;
    commands.splice(index, 0, command);
  }

  /** Takes out a player's own command, and says whether it was there. */
  remove(step: number, player: number, sequence: number): boolean {
    const commands = this.byStep.get(step) ?? [];
    const index = commands.findIndex((c) => c.player === player && c.sequence === sequence && !isPresence(c));
    if (index >= 0) commands.splice(index, 1);
    return index >= 0;
  }

  forget(step: number): void {
    this.byStep.delete(step);
  }

  forgetBefore(step: number): void {
    for (const earlier of this.byStep.keys()) if (earlier < step) this.byStep.delete(earlier);
  }

  /** Who goes first rotates with the step, so that no player always wins a tie. */
  private compare(a: Command, b: Command): number {
    const first = a.step % this.players;
    const turnOfA = (a.player - first + this.players) % this.players;
    const turnOfB = (b.player - first + this.players) % this.players;
    return turnOfA - turnOfB || Number(isPresence(b)) - Number(isPresence(a)) || a.sequence - b.sequence;
  }
}
