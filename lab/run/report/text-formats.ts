import { renderCsv, renderJUnit, renderMarkdown } from '../../../reports/index.ts';

export const TEXT_FORMATS = { markdown: renderMarkdown, junit: renderJUnit, csv: renderCsv };
