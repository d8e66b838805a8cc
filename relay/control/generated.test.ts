import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';

const FLAGS = ['--longs=Number', '--defaults', '--oneofs', '--grpcLib=@grpc/grpc-js', '--importFileExtension=.ts'];
const command = (folder) => [...FLAGS, `--outDir=${folder}`, 'relay/control/relay.proto'];

function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.ts'));
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), 'utf8')]));
}

it('has the types that the .proto generates', async () => {
  const fresh = mkdtempSync(join(tmpdir(), 'zerolag-proto-'));
  onTestFinished(() => rmSync(fresh, { recursive: true }));
  await execa('proto-loader-gen-types', command(fresh), { preferLocal: true });
  const remedy = `run: npx proto-loader-gen-types ${command('relay/control/generated').join(' ')}`;
  expect(contentsOf('relay/control/generated'), remedy).toEqual(contentsOf(fresh));
});
