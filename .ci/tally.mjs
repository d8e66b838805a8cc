// tally.mjs FOLDER: counts the tests in vitest's NAME.json reports. A skipped test is a failure, and so is a step that
// left NAME.failed without a failed test to show for it.
import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';

const folder = process.argv[2];
const files = readdirSync(folder).map((file) => parse(file));
const tests = files
  .filter(({ ext }) => ext === '.json')
  .flatMap(({ name, base }) =>
    JSON.parse(readFileSync(join(folder, base), 'utf8'))
      .testResults.flatMap((file) => file.assertionResults)
      .map((test) => ({ ...test, step: name })),
  );
const failedSteps = files.filter(
  ({ name, ext }) => ext === '.failed' && !tests.some((test) => test.step === name && test.status === 'failed'),
);

// The end of a long log may be all that is kept, so each failure repeats its message and place.
const summaryOf = ({ status, fullName, failureMessages }) =>
  [`${status}: ${fullName}`, ...(failureMessages[0]?.split('\n', 3) ?? [])].join('\n  ');

const failures = [
  ...tests.filter((test) => test.status !== 'passed').map(summaryOf),
  ...failedSteps.map(({ name }) => `failed: step ${name}`),
];
for (const failure of failures) console.log(failure);
console.log(`${tests.filter((test) => test.status === 'passed').length} passed, ${failures.length} failed`);
process.exitCode = failures.length > 0 ? 1 : 0;
