import type { Seal } from '../protocol/relay-packet.ts';
import { type MatchSettings, stepLength } from '../settings.ts';
import type { LogMirror } from './log-mirror.ts';

/** A log that is this many ms behind the relay's lacks more than a lost packet. */
const BEHIND = 1000;
/** The wave that is under way when the last entry comes may have passed it by. The next has not. */
const WAVES = 2;

/** Knows whether the view still lacks commands that the relay logged while the player was away. */
export class CatchUp {
  /** The simulator has no state to go on from yet, or not the log after it. A wave would only have to be run again. */
  holdsPresent = false;
  private awaitsState = false;
  private isResuming = false;
  private owedCount = 0;
  private lacksEntries = false;
  private presentAtLastEntry = 0;
  private owedWaves = 0;

  constructor(private readonly log: LogMirror) {}

  get isOn(): boolean {
    return this.holdsPresent || this.owedWaves > 0;
  }

  awaitState(): void {
    this.awaitsState = this.holdsPresent = true;
  }

  handleState(): void {
    this.isResuming = this.awaitsState;
    this.awaitsState = false;
  }

  /** Call it once the log has taken the seal and the entries of its packet. */
  handleSeal(seal: Seal, settings: MatchSettings, present: number): void {
    const { log } = this;
    if (this.awaitsState) return;
    if (this.isResuming || (seal.step - log.sealedStep) * stepLength(settings) > BEHIND) {
      this.owedCount = Math.max(this.owedCount, seal.logCount);
    }
    this.lacksEntries ||= this.isResuming;
    this.isResuming = false;
    if (!this.lacksEntries && log.count >= this.owedCount) return;
    this.lacksEntries = log.count < this.owedCount;
    this.holdsPresent &&= this.lacksEntries;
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
    this.lacksEntries = this.holdsPresent = false;
  }
}
