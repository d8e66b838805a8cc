import type { Seal } from '../protocol/relay-packet.ts';
import { type MatchSettings, stepLength } from '../settings.ts';
import type { LogMirror } from './log-mirror.ts';

/** A log that is this many ms behind the relay's lacks more than a lost packet. */
const BEHIND = 1000;
/** The wave that is under way when the last entry comes may have passed it by. The next has not. */
const WAVES = 2;

/** Knows whether the view still lacks commands that the relay logged while the player was away. */
export class CatchUp {
  private owedCount = 0;
  private lacksEntries = false;
  private presentAtLastEntry = 0;
  private owedWaves = 0;

  constructor(private readonly log: LogMirror) {}

  get isOn(): boolean {
    return this.owedWaves > 0;
  }

  /** Call it once the log has taken the seal and the entries of its packet. */
  handleSeal(seal: Seal, settings: MatchSettings, present: number): void {
    const { log } = this;
    if ((seal.step - log.sealedStep) * stepLength(settings) > BEHIND) {
      this.owedCount = Math.max(this.owedCount, seal.logCount);
    }
    if (!this.lacksEntries && log.count >= this.owedCount) return;
    this.lacksEntries = log.count < this.owedCount;
    this.presentAtLastEntry = present;
    this.owedWaves = WAVES;
  }

  handleWave(step: number): void {
    if (this.isOn && !this.lacksEntries && step > this.presentAtLastEntry) this.owedWaves--;
  }

  /** The last state is the true one. */
  handleEnd(): void {
    this.owedWaves = 0;
    this.owedCount = 0;
    this.lacksEntries = false;
  }
}
