import { formatAddress } from '../../../relay/internal.ts';
import { InputError } from '../../exit.ts';
import { digestOf } from '../../plan/experiment/digest.ts';
import { type GivenRelay, type Load, readLoad } from '../load/read-load.ts';
import { playUrl } from '../load/relay-settings.ts';
import { bundleLoadScript } from '../load/script.ts';
import { checkCount, checkName, metadataOf, type Placement } from './objects.ts';

export interface TestRunOptions extends Placement {
  /** `HOST:PORT` of the relay's control service, as pods reach it. */
  readonly control: string;
  /** `HOST:PORT` of its WebSocket port. */
  readonly relay: string;
  readonly tls?: boolean;
  /** A Secret whose key `token` is the relay's control token. */
  readonly tokenSecret?: string;
  readonly parallelism: number;
  readonly image?: string;
  readonly matches?: number;
  readonly duration?: string;
  readonly profile?: string;
}

const SCRIPT = 'load.js';

function checkOptions({ tokenSecret, parallelism }: TestRunOptions, { generator, written }: Load): void {
  if (tokenSecret !== undefined) checkName('--token-secret', tokenSecret, 253);
  // k6-operator refuses more pods than virtual users, and each match has one.
  checkCount('--parallelism', parallelism, written.matches);
  if (generator !== 'k6')
    throw new InputError('A TestRun is k6, which sends no datagrams. Use the transport websocket.');
}

function environmentOf({ control, players, tls }: GivenRelay, tokenSecret: string | undefined): object[] {
  const token = { name: 'ZEROLAG_CONTROL_TOKEN', valueFrom: { secretKeyRef: { name: tokenSecret, key: 'token' } } };
  return [
    { name: 'ZEROLAG_CONTROL', value: formatAddress(control) },
    { name: 'ZEROLAG_RELAY', value: playUrl(players, tls) },
    { name: 'K6_NO_USAGE_REPORT', value: 'true' },
    ...(tokenSecret === undefined ? [] : [token]),
  ];
}

/** A k6-operator `TestRun` of a load, after the ConfigMap with its script. `warnings` name what it leaves out. */
export async function loadTestRun(
  file: string | undefined,
  options: TestRunOptions,
): Promise<{ objects: object[]; warnings: string[] }> {
  const { matches, duration, profile, parallelism, image, control, tls } = options;
  const relay = { control, players: options.relay, tls };
  const flags = Object.entries({ matches, duration, profile, relay }).filter(([, value]) => value !== undefined);
  const load = await readLoad(file, Object.fromEntries(flags));
  checkOptions(options, load);
  const [{ plan }] = load.passes;
  const script = await bundleLoadScript(plan);
  const metadata = metadataOf(options, load.name, digestOf(script));
  const spec = {
    parallelism,
    script: { configMap: { name: metadata.name, file: SCRIPT } },
    runner: { image, env: environmentOf(load.relay as GivenRelay, options.tokenSecret) },
  };
  const warnings = [
    load.passes.length > 1 && 'A TestRun has one mode: the first in `simulate`.',
    load.thresholds.length > 0 && "A TestRun does not judge the file's thresholds.",
    load.written.browser !== false && "A TestRun plays no browser's match.",
  ];
  return {
    objects: [
      { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { [SCRIPT]: script } },
      { apiVersion: 'k6.io/v1alpha1', kind: 'TestRun', metadata, spec },
    ],
    warnings: warnings.filter((warning) => warning !== false),
  };
}
