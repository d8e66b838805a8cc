import type { ExperimentSettings } from '../../lab/plan/experiment/schema.ts';
import { PRESETS } from '../../netem/index.ts';

export interface AgreementCell {
  readonly name: string;
  readonly settings: ExperimentSettings;
  /** Each repeat plays another stretch of the recording, so both runners must play equally many. */
  readonly isRecorded?: boolean;
}

const DEVICES = ['mid-phone', 'low-phone', 'old-phone'];

function link(rtt: number, jitter: number, loss: number, more: ExperimentSettings = {}, note = ''): AgreementCell {
  const name = `${rtt}${jitter > 0 ? ` ± ${jitter}` : ''} ms, ${loss}% loss${note}`;
  return { name, settings: { network: { rtt: `${rtt}ms`, jitter: `${jitter}ms`, loss: `${loss}%` }, ...more } };
}

function outage(network: string, seconds: number): AgreementCell {
  const events = [{ at: '2s', for: `${seconds}s`, player: 1, network: { loss: '100%' } }];
  return { name: `${network}, an outage of ${seconds} s`, settings: { network, events } };
}

/** What people run, and the edges at which a match stops being playable. The devices take turns where none is named. */
export function agreementCells(recording: string | undefined): AgreementCell[] {
  const patient = { engine: { timeout: '400ms' } };
  const socket = { transport: 'websocket' } as const;
  const cells: AgreementCell[] = [
    ...Object.keys(PRESETS).map((network) => ({
      name: network,
      // As in the README.
      settings: network === '3g' ? { network, device: 'old-phone' } : { network },
    })),
    link(380, 35, 1),
    link(400, 20, 1),
    link(400, 35, 5),
    link(420, 35, 0),
    link(390, 0, 10),
    link(160, 30, 2, { engine: { timeout: '80ms' } }, ', timeout 80 ms'),
    link(340, 0, 8),
    link(300, 0, 10, patient, ', timeout 400 ms'),
    link(480, 35, 5, patient, ', timeout 400 ms'),
    link(480, 5, 1, { engine: { inputDelay: 'auto' } }, ', automatic delay'),
    outage('4g', 2),
    outage('wifi', 3),
    outage('slow-4g', 4),
    outage('3g', 4),
    link(100, 5, 2, socket, ', WebSocket'),
    link(100, 5, 10, socket, ', WebSocket'),
    link(240, 5, 5, socket, ', WebSocket'),
    link(160, 10, 2, { players: 4, device: 'desktop' }, ', four players'),
    link(160, 10, 2, { script: 'hunter', reaction: '180ms' }, ', seeing bots'),
  ];
  if (recording) cells.push({ name: 'a recording', settings: { network: { trace: recording } }, isRecorded: true });
  return cells.map((cell, index) => ({
    ...cell,
    settings: { device: DEVICES[index % DEVICES.length], ...cell.settings },
  }));
}
