export type { ReportInput } from './overview/overview.ts';
export * from './results/index.ts';
export { renderCsv } from './text/csv.ts';
export { renderJUnit } from './text/junit.ts';
export { renderMarkdown } from './text/markdown.ts';
