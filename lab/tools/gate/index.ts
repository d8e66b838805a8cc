export { type CompareOptions, compareRuns } from '../../compare/compare-runs.ts';
export { readResults } from '../../store/read-results.ts';
export { type GateOptions, type GateResult, gate } from './gate.ts';
export { gateRevisions, type RevisionOptions, type RevisionResult } from './revisions/gate-revisions.ts';
