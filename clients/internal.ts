// For this package's other folders. Only index.ts is promised to users.
export type { GameModule, ScriptLine } from '../engine/internal.ts';
export type { CostTable, MeasuredCosts } from './cost-table.ts';
export type * from './events.ts';
export type { PageLog, WatchedWindow } from './lab/browser/foreign-page.ts';
export type * from './lab/browser/messages.ts';
export { LabPlayer, type LabPlayerHost } from './lab/lab-player.ts';
export { type FromLabSimulator, LabSimulator, PHASE_OF } from './lab/lab-simulator.ts';
export type * from './lab/play/messages.ts';
export { type ScriptedCommand, scheduleScript } from './lab/script.ts';
export { type Trace, traceOf } from './lab/trace.ts';
export * from './player-plan.ts';
