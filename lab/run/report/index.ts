import { join } from 'node:path';
import {
  overviewAttachment,
  overviewOf,
  type ReportInput,
  renderCsv,
  renderHtml,
  renderJUnit,
  renderMarkdown,
} from '../../../reports/index.ts';
import type { CompareOptions } from '../../compare/compare-runs.ts';
import { openRun, type StoredRun } from '../../store/run-folder.ts';
import { writeWhole } from '../../store/stored-json.ts';
import { type Baseline, compareWithBaseline } from './baseline.ts';
import { cellAttachments } from './cell-attachments.ts';
import { pageBundle } from './page-bundle.ts';

export const REPORT_FORMATS = ['html', 'markdown', 'junit', 'csv'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export interface ReportOptions extends CompareOptions {
  /** The run to compare with: its folder, or a copy of its `results.json`. */
  readonly baseline?: string | undefined;
}

const TEXT_FORMATS = { markdown: renderMarkdown, junit: renderJUnit, csv: renderCsv };

function htmlOf(run: StoredRun, input: ReportInput, baseline: Baseline | null): string {
  const overview = overviewOf(input);
  const { answer, word, sentence } = overview.verdict;
  const cover = { title: overview.run.name, answer: `${answer ?? ''} ${word}: ${sentence}`.trim() };
  return renderHtml(cover, pageBundle(), [overviewAttachment(overview), ...cellAttachments(run, overview, baseline)]);
}

function render(run: StoredRun, format: ReportFormat, options: ReportOptions): string {
  const baseline = options.baseline === undefined ? null : compareWithBaseline(run, options.baseline, options);
  const input = { results: { ...run.header(), cells: run.cells() }, comparison: baseline?.comparison };
  return format === 'html' ? htmlOf(run, input, baseline) : TEXT_FORMATS[format](input);
}

/** Draws a stored run as text in one of the formats. Throws `InputError` if a run cannot be read. */
export async function renderReport(dir: string, format: ReportFormat, options: ReportOptions = {}): Promise<string> {
  return render(openRun(dir), format, options);
}

/** Writes `report.html` into a run's folder, and returns its path. */
export async function writeReport(dir: string, options: ReportOptions = {}): Promise<string> {
  return writeReportOf(openRun(dir), options);
}

export function writeReportOf(run: StoredRun, options: ReportOptions): string {
  const path = join(run.dir, 'report.html');
  writeWhole(path, render(run, 'html', options));
  return path;
}
