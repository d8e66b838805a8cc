// For this package's other folders. Only index.ts is promised to users.
export type { GameModule, ScriptLine } from '../engine/internal.ts';
export { Alarm } from './core/clock.ts';
export { PATIENCE } from './core/driver.ts';
export { type Caller, type Route, type Routes, routesFor } from './core/transport.ts';
export type { CostTable, MeasuredCosts } from './cost-table.ts';
export type * from './instrumented/events.ts';
export * from './instrumented/foreign-worker/script.ts';
export { LabPlayer, type LabPlayerHost } from './instrumented/lab-player.ts';
export { type FromLabSimulator, LabSimulator } from './instrumented/lab-simulator.ts';
export type { PageLog, WatchedWindow } from './instrumented/page/foreign-page.ts';
export * from './instrumented/page/messages.ts';
export { DEVICE_SCORING_TIME, ScoreLoop } from './instrumented/page/score.ts';
export type * from './instrumented/play/messages.ts';
export * from './instrumented/player-plan.ts';
export * from './instrumented/probe-log.ts';
export { type ScriptedCommand, scheduleScript } from './instrumented/script.ts';
export { type Trace, traceOf } from './instrumented/trace.ts';
export type { Probe } from './probe.ts';
