import type { EncodedCommand, LogEntry } from '../protocol/log-entry.ts';
import type { SimulatorInput } from '../waves/messages.ts';
import type { SessionEvent } from './events.ts';

/** The player's commands that await their outcome, and which of them it predicts with. */
export class OwnCommands {
  /** Both by sequence number, in the order of issue. */
  private readonly pending = new Map<number, EncodedCommand>();
  private readonly predicted = new Map<number, EncodedCommand>();

  constructor(
    private readonly toSimulator: (input: SimulatorInput) => void,
    private readonly onEvent: (event: SessionEvent) => void,
  ) {}

  get unresolved(): EncodedCommand[] {
    return [...this.pending.values()];
  }

  get oldestSequence(): number | undefined {
    return this.pending.keys().next().value;
  }

  get count(): number {
    return this.pending.size;
  }

  add(command: EncodedCommand, sealedStep: number): void {
    this.pending.set(command.sequence, command);
    if (command.step < sealedStep) return;
    this.predicted.set(command.sequence, command);
    this.toSimulator({ kind: 'add', command });
  }

  /** False if the entry is not one of these: the player issued it before a reload. */
  resolve(entry: LogEntry): boolean {
    const command = this.pending.get(entry.sequence);
    if (!command) return false;
    this.pending.delete(entry.sequence);
    if (entry.verdict === 'onTime') {
      this.predicted.delete(entry.sequence);
    } else {
      this.withdraw(command);
      if (entry.verdict === 'deferred') this.toSimulator({ kind: 'add', command: entry });
    }
    this.onEvent({ kind: 'verdict', command, verdict: entry.verdict, step: entry.step });
    return true;
  }

  /** A sealed step holds only what the log holds. A deferral may yet bring the command back, later. */
  withdrawBefore(sealedStep: number): void {
    for (const command of this.predicted.values()) {
      if (command.step >= sealedStep) break;
      this.withdraw(command);
    }
  }

  /** The log is whole up to this state update, and the relay takes no older one of its type after it. */
  dropSupersededBy(entry: LogEntry): void {
    for (const command of this.pending.values()) {
      if (command.sequence > entry.sequence) break;
      if (command.type === entry.type) this.drop(command);
    }
  }

  /** The log is whole up to the player's leaving. */
  dropAll(): void {
    for (const command of this.pending.values()) this.drop(command);
  }

  private drop(command: EncodedCommand): void {
    this.pending.delete(command.sequence);
    this.withdraw(command);
    this.onEvent({ kind: 'dropped', command });
  }

  private withdraw(command: EncodedCommand): void {
    if (this.predicted.delete(command.sequence)) this.toSimulator({ kind: 'remove', command });
  }
}
