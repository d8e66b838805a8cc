export { closeUpOf, type StoredCell } from './html/close-up.ts';
export { attachment, overviewAttachment, renderHtml } from './html/document.ts';
export { outcomesOf, outcomeTable } from './overview/outcomes.ts';
export { type Overview, overviewOf, type ReportInput } from './overview/overview.ts';
export { differenceText, intervalText } from './overview/wording.ts';
export * from './results/index.ts';
export { renderCsv } from './text/csv.ts';
export { renderJUnit } from './text/junit.ts';
export { renderMarkdown } from './text/markdown.ts';
