// tally.mjs FOLDER DATA: counts the tests in vitest's NAME.json reports. A step that left NAME.failed without a failed
// test to show for it is a failure. So is a skipped test, unless it needs the outside DATA and that folder is absent.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';

const [folder, data] = process.argv.slice(2);
const files = readdirSync(folder).map((file) => parse(file));
const tests = files
  .filter(({ ext }) => ext === '.json')
  .flatMap(({ name, base }) =>
    JSON.parse(readFileSync(join(folder, base), 'utf8'))
      .testResults.flatMap((file) => file.assertionResults.map((test) => ({ ...test, file: file.name })))
      .map((test) => ({ ...test, step: name })),
  );
const failedSteps = files.filter(
  ({ name, ext }) => ext === '.failed' && !tests.some((test) => test.step === name && test.status === 'failed'),
);

const lacksData = ({ status, file }) =>
  status === 'skipped' && !existsSync(data) && readFileSync(file, 'utf8').includes('hasOutsideData');

// The end of a long log may be all that is kept, so each failure repeats its message and place.
const summaryOf = ({ status, fullName, failureMessages }) =>
  [`${status}: ${fullName}`, ...(failureMessages[0]?.split('\n', 3) ?? [])].join('\n  ');

const failures = [
  ...tests.filter((test) => test.status !== 'passed' && !lacksData(test)).map(summaryOf),
  ...failedSteps.map(({ name }) => `failed: step ${name}`),
];
for (const { fullName } of tests.filter(lacksData)) console.log(`skipped, for want of ${data}: ${fullName}`);
for (const failure of failures) console.log(failure);
console.log(`${tests.filter((test) => test.status === 'passed').length} passed, ${failures.length} failed`);
process.exitCode = failures.length > 0 ? 1 : 0;
