import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../exit.ts';
import { folderWith } from '../../plan/experiment/experiment.fixture.ts';
import { scaffold } from './init.ts';

const WORKFLOW = '.github/workflows/netcode.yml';
const read = (...parts) => readFileSync(join(...parts), 'utf8');
const schemaOf = (folder) => read(folder, 'experiment.yaml').match(/^# yaml-language-server: \$schema=(.+)/)[1];

test('it overwrites nothing, and writes what is missing', () => {
  const folder = folderWith({ 'game.ts': 'mine', [WORKFLOW]: '' });
  expect(scaffold(folder).files).toEqual([
    { name: 'game.ts', isNew: false },
    { name: 'experiment.yaml', isNew: true },
    { name: WORKFLOW, isNew: false },
  ]);
  expect([read(folder, 'game.ts'), read(folder, WORKFLOW)]).toEqual(['mine', '']);
  expect(scaffold(folder).files.filter(({ isNew }) => isNew)).toEqual([]);
});

test('it does not write through a link that leads nowhere', () => {
  const folder = folderWith();
  symlinkSync('elsewhere.ts', join(folder, 'game.ts'));
  expect(scaffold(folder).files[0].isNew).toBe(false);
  expect(existsSync(join(folder, 'elsewhere.ts'))).toBe(false);
});

test('a file in the place of a folder is named', () => {
  const folder = folderWith({ '.github': 'a file' });
  expect(() => scaffold(folder)).toThrow(InputError);
  expect(() => scaffold(folder)).toThrow(/netcode\.yml could not be written/);
});

test("the schema line leads to the folder's own copy of the package, or else to this one", () => {
  const [installed, bare] = [folderWith({ 'node_modules/zerolag-lab/package.json': '{}' }), folderWith()];
  expect([scaffold(installed).hasPackage, scaffold(bare).hasPackage]).toEqual([true, false]);
  expect(schemaOf(installed)).toBe('node_modules/zerolag-lab/experiment.schema.json');
  expect(JSON.parse(read(resolve(bare, schemaOf(bare)))).properties).toHaveProperty('matrix');
});

test.each([
  ['git+file:///home/me/zerolag-lab', true],
  ['git+file:../zerolag-lab#main', true],
  ['file:../zerolag-lab-0.1.0.tgz', true],
  ['file:/opt/zerolag-lab', true],
  ['file:vendor/zerolag-lab-0.1.0.tgz', false],
  ['git+https://example.com/zerolag-lab.git', false],
])('it knows whether a CI service lacks the source %s', (source, isLocal) => {
  const folder = folderWith({
    'package.json': JSON.stringify({ devDependencies: { 'zerolag-lab': source } }, null, 2),
  });
  expect(scaffold(folder).localSource).toBe(isLocal ? source : undefined);
});
