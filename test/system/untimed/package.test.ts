import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { build } from 'esbuild';
import { beforeAll, describe, expect, test } from 'vitest';
import { packagePath } from '../../../lab/package-root.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { expectScaffoldReport, released, shellIn } from '../package.fixture.ts';

const ENTRY_POINTS = Object.keys(manifest.exports)
  .filter((path) => !path.endsWith('.json'))
  .map((path) => path.replace('.', manifest.name));

let projects;
let tarball;
beforeAll(async () => {
  ({ projects, tarball } = await released());
}, 600_000);

const installed = (origin, ...parts) => join(projects[origin], 'node_modules/zerolag-lab', ...parts);
const tool = (name) => packagePath('node_modules/.bin', name);

function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => relative(folder, join(entry.parentPath, entry.name)));
  return paths.filter((path) => !path.startsWith('node_modules')).sort();
}

test.each(['tarball', 'git'])('installed from %s, the scaffold gives a report in sim', (origin) =>
  expectScaffoldReport(projects[origin], 'sim', 3),
);

test('git gives the same files as the tarball, with no tests, fixtures or benchmarks', () => {
  const files = filesIn(installed('tarball'));
  expect(filesIn(installed('git'))).toEqual(files);
  expect(files.filter((path) => /\.(test|fixture)\.|^(dist\/)?(test|bench)\//.test(path))).toEqual([]);
});

test('it holds every file that its code names, and what Docker builds from', () => {
  const files = filesIn(installed('tarball'));
  const named = files
    .filter((path) => path.endsWith('.js'))
    .flatMap((path) => [
      ...readFileSync(installed('tarball', path), 'utf8').matchAll(/(?:packagePath|ownFile)\('([^']+)'/g),
    ])
    .map(([, path]) => path);
  expect(named).toContain('relay/control/relay.proto');
  const needed = [...named, 'Dockerfile', '.dockerignore', 'docker-compose.yml', 'examples/docker.yaml'];
  expect(needed.filter((path) => !files.some((file) => `${file}/`.startsWith(`${path}/`)))).toEqual([]);
});

test('every command and entry point loads without the development dependencies', async () => {
  const $ = shellIn(projects.tarball);
  expect((await $`npx zerolag --help`).stdout).toContain('calibrate');
  const imports = ENTRY_POINTS.map((entry) => `import('${entry}')`);
  const script = `for (const entry of await Promise.all([${imports}])) console.log(Object.keys(entry).length > 0)`;
  expect((await $`node --input-type=module --eval ${script}`).stdout.split('\n')).toEqual(
    ENTRY_POINTS.map(() => 'true'),
  );
});

test.each([
  ['engine', /^dist\/engine\//],
  ['client', /^dist\/(engine\/|clients\/(browser\/|core\/|[^/]+$))|\/fflate\//],
  ['probe', /^dist\/clients\/probe\.js$/],
])(
  'a page that imports /%s gets nothing of Node or the lab, and no package that it does not need',
  async (entry, allowed) => {
    const { metafile } = await build({
      stdin: { contents: `export * from 'zerolag-lab/${entry}';`, resolveDir: projects.tarball },
      absWorkingDir: installed('tarball'),
      bundle: true,
      platform: 'browser',
      format: 'esm',
      write: false,
      metafile: true,
    });
    expect(Object.keys(metafile.inputs).filter((path) => !allowed.test(path))).toEqual(['<stdin>']);
  },
);

test('publint finds nothing', async () => {
  expect((await shellIn(dirname(tarball))`${tool('publint')} run --strict ${tarball}`).all).toContain('All good');
});

test('its types resolve for Node and for bundlers', async () => {
  const $ = shellIn(dirname(tarball))({ reject: false });
  const { all, exitCode } = await $`${tool('attw')} ${tarball} --profile esm-only --no-definitely-typed`;
  expect(exitCode, all).toBe(0);
  for (const entry of ENTRY_POINTS) expect(all).toContain(`"${entry}"`);
});

describe("a consumer's strict tsc", () => {
  const tsc = (...args) =>
    shellIn(projects.tarball)({ reject: false })`${tool('tsc')} --noEmit --strict --target es2022 ${args}`;

  test.each(['nodenext', 'preserve'])('passes on the scaffold, with module %s', async (module) => {
    expect(await tsc('--module', module, 'game.ts')).toMatchObject({ all: '', exitCode: 0 });
  });

  test('reads the types of every entry point, and finds a mistake with them', async () => {
    const exported = ENTRY_POINTS.map((entry, index) => `export * as entry${index} from '${entry}';`);
    const lines = ["import { run } from 'zerolag-lab';", "await run({ repeats: 'twice' });", ...exported];
    writeFileSync(join(projects.tarball, 'use.ts'), lines.join('\n'));
    const { all } = await tsc('--module', 'nodenext', '--types', 'node', 'use.ts');
    // Other packages' declarations are not ours to judge.
    expect(all.match(/^(use\.ts|node_modules\/zerolag-lab\/).*/gm)).toEqual([expect.stringMatching(/^use\.ts\(2,/)]);
  });
});

test('init says that the workflow cannot install from a repository on this machine', async () => {
  expect((await shellIn(projects.git)`npx zerolag init`).stdout).toMatch(/cannot work on GitHub.* from git\+file:/);
});

test("the scaffold's workflow passes actionlint", async () => {
  const { all } = await shellIn(projects.tarball)`actionlint .github/workflows/netcode.yml`;
  expect(all).toBe('');
});
