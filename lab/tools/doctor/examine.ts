export const USES = ['sim', 'browser', 'docker', 'load'] as const;
export type Use = (typeof USES)[number];

export interface Check {
  readonly name: string;
  readonly neededBy: Use;
  /** The checks without which this one cannot be tried. */
  readonly after?: readonly string[];
  /** Says what it found, or throws the cause and the remedy. */
  run(): Promise<string>;
}

export interface Finding {
  readonly check: Check;
  readonly outcome: 'ok' | 'failed' | 'untried';
  readonly detail: string;
}

async function findingOf(check: Check, earlier: readonly Finding[]): Promise<Finding> {
  const lacking = earlier.filter(({ check: { name }, outcome }) => outcome !== 'ok' && check.after?.includes(name));
  if (lacking.length > 0) {
    return { check, outcome: 'untried', detail: `needs ${lacking.map(({ check }) => check.name).join(' and ')}` };
  }
  try {
    return { check, outcome: 'ok', detail: await check.run() };
  } catch (error) {
    return { check, outcome: 'failed', detail: (error as Error).message };
  }
}

function findingLine({ check, outcome, detail }: Finding): string {
  const columns = `${outcome.padEnd(9)}${check.name.padEnd(15)}`;
  return columns + detail.replaceAll('\n', `\n${' '.repeat(columns.length)}`);
}

function verdictLine(use: Use, findings: readonly Finding[]): string {
  const failed = findings.filter(({ check, outcome }) => check.neededBy === use && outcome === 'failed');
  const verdict =
    failed.length > 0 ? `does not work: see ${failed.map(({ check }) => check.name).join(' and ')}` : 'works';
  return `${(use === 'load' ? 'zerolag load' : `--runner ${use}`).padEnd(18)}${verdict}`;
}

/** Prints each finding as it is made, then what can be used here. Returns whether all checks passed. */
export async function examine(checks: readonly Check[], print: (line: string) => void): Promise<boolean> {
  const findings: Finding[] = [];
  for (const check of checks) {
    const finding = await findingOf(check, findings);
    findings.push(finding);
    print(findingLine(finding));
  }
  print('');
  for (const use of new Set(checks.map(({ neededBy }) => neededBy))) print(verdictLine(use, findings));
  return findings.every(({ outcome }) => outcome === 'ok');
}
