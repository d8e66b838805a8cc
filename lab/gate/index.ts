export { type CompareOptions, compareRuns } from './compare-runs.ts';
export { type GateOptions, type GateResult, gate } from './gate.ts';
export { readResults } from './read-results.ts';
export { gateRevisions, type RevisionOptions, type RevisionResult } from './revisions/gate-revisions.ts';
