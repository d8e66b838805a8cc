import { beforeAll, test } from 'vitest';
import { expectScaffoldReport, released } from './package.fixture.ts';

let projects;
beforeAll(async () => {
  ({ projects } = await released());
}, 600_000);

test.each(['tarball', 'git'])('installed from %s, the scaffold gives a report in browsers', (origin) =>
  expectScaffoldReport(projects[origin], 'browser', 1, '--set', 'duration=3s', '--cell', 'network.rtt-120ms'),
);
