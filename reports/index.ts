export { closeUpOf, type StoredCell } from './html/close-up.ts';
export { attachment, overviewAttachment, type PageBundle, renderHtml } from './html/document.ts';
export { GUEST_COLUMNS, guestLines } from './overview/guests.ts';
export { mixesNetcodes } from './overview/headline-figures.ts';
export { outcomeTable } from './overview/outcomes.ts';
export { type Overview, overviewOf, type ReportInput } from './overview/overview.ts';
export { commonGround, explainCommand, shareText, sufferers } from './overview/population.ts';
export { figureIn, figureText, type Row, spreadIn, spreadText, standingWord } from './overview/row.ts';
export { cellOfDrift, driftCourse, driftSize, TREND_WORDS } from './overview/trend-wording.ts';
export {
  effortText,
  estimateText,
  type TuningFile,
  toPaste,
  tradeOffOf,
  troubleText,
  tuningAnswer,
  valueText,
} from './overview/tuning.ts';
export { counted, differenceText, intervalText } from './overview/wording.ts';
export * from './results/index.ts';
export { renderCsv } from './text/csv.ts';
export { renderJUnit } from './text/junit.ts';
export { renderMarkdown } from './text/markdown.ts';
export { renderTrendCsv, renderTrendMarkdown } from './text/trend.ts';
export { missSentence } from './verdicts/causes.ts';
export { hostWasSlower } from './verdicts/cell-verdict.ts';
export { holds, readingOf } from './verdicts/condition.ts';
export { DEFAULT_PLAYABLE, judgePlayer, judgePlayers, type Miss, type Playability } from './verdicts/playable.ts';
export type { Verdict } from './verdicts/run-verdict.ts';
