export { type CompareOptions, compareRuns } from './compare-runs.ts';
export { readResults } from './read-results.ts';
