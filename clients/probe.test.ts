import { expect, it, onTestFinished, vi } from 'vitest';
import { probe } from './probe.ts';

const callAll = () => [
  probe.issued('a'),
  probe.shown('a'),
  probe.rollback(3),
  probe.hash(60, 0xabc),
  probe.measure('miss', 1.5),
];

it('does nothing without the lab, and passes each call on to it', () => {
  expect(callAll).not.toThrow();
  const heard = vi.fn();
  vi.stubGlobal('zerolagProbe', new Proxy({}, { get: (_, name) => heard.bind(null, name) }));
  onTestFinished(() => void vi.unstubAllGlobals());
  callAll();
  expect(heard.mock.calls).toEqual([
    ['issued', 'a'],
    ['shown', 'a'],
    ['rollback', 3],
    ['hash', 60, 0xabc],
    ['measure', 'miss', 1.5],
  ]);
});
