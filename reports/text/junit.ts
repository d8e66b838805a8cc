import { create } from 'xmlbuilder2';
import { type Overview, overviewOf, type ReportInput } from '../overview/overview.ts';
import { cellLabel } from '../results/index.ts';
import { type Findings, findingsReader } from './findings.ts';

interface TestCase extends Findings {
  readonly name: string;
  readonly reproduce?: string;
}

/** xmlbuilder2 takes `&name;` for an entity and leaves it alone, which would change a name or break the document. */
function literal(text: string): string {
  return text.replaceAll('&', '&amp;');
}

/** What leaves the run without a verdict although no cell of it is at fault. */
function runCases({ run, rows }: Overview, { comparison, needsWhole }: ReportInput): TestCase[] {
  const gap = (name: string, text: string): TestCase => ({ name, failures: [], gaps: [text] });
  const ids = new Set(rows.map(({ id }) => id));
  const complete = rows.length > 0 && rows.length >= run.plannedCells;
  const { shard } = run;
  return [
    ...(complete ? [] : [gap('every cell ran', `The run holds ${rows.length} of ${run.plannedCells} cells.`)]),
    ...(needsWhole && shard && shard.count > 1
      ? [gap('every shard', `It is shard ${shard.index} of ${shard.count}.`)]
      : []),
    ...run.thresholds.filter(({ matched }) => matched === 0).map(({ expect }) => gap(expect, 'It matches no cell.')),
    ...(comparison?.unpaired ?? []).filter(({ id }) => !ids.has(id)).map((cell) => gap(cellLabel(cell), cell.reason)),
  ];
}

/** A test case for each cell: a `failure` where the run fails, an `error` where it has no verdict. */
export function renderJUnit(input: ReportInput): string {
  const overview = overviewOf(input);
  const findingsOf = findingsReader(input.comparison);
  const cases: TestCase[] = [
    ...overview.rows.map((row) => ({ name: row.fullLabel, reproduce: row.reproduce, ...findingsOf(row) })),
    ...runCases(overview, input),
  ];
  const totals = {
    name: literal(overview.run.name),
    tests: cases.length,
    failures: cases.filter(({ failures }) => failures.length > 0).length,
    errors: cases.filter(({ failures, gaps }) => failures.length === 0 && gaps.length > 0).length,
    time: overview.run.timing.elapsed / 1000,
  };
  const document = create({ version: '1.0', encoding: 'UTF-8', invalidCharReplacement: '\uFFFD' });
  const suite = document.ele('testsuites', totals).ele('testsuite', totals);
  for (const { name, failures, gaps, reproduce } of cases) {
    const testCase = suite.ele('testcase', { name: literal(name), classname: totals.name });
    const findings = [...failures, ...gaps];
    if (findings.length === 0) continue;
    testCase
      .ele(failures.length > 0 ? 'failure' : 'error', { message: literal(findings[0]) })
      .txt(literal([...findings, ...(reproduce ? [`Reproduce: ${reproduce}`] : [])].join('\n')));
  }
  return `${document.end({ prettyPrint: true })}\n`;
}
