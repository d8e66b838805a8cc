import { expect, it } from 'vitest';
import { judgeStage, metricsOf } from './measure-stage.ts';
import { Slice } from './slice.ts';

const STEP = 1000 / 60;
const MIB = 2 ** 20;

/** Two seconds of ten matches. */
function sliceOf(tally = {}, cpuTime = 200, generatorCpuTime = 600) {
  const slice = new Slice();
  const relay = { matches: 10, residentBytes: 80 * MIB, heapBytes: 20 * MIB, eventLoopLag: [2] };
  slice.addInterval(
    { relay: { ...relay, uptime: 5000, cpuTime: 900, packetsIn: 50, packetsOut: 50 }, generatorCpuTime: 0 },
    { relay: { ...relay, uptime: 7000, cpuTime: 900 + cpuTime, packetsIn: 450, packetsOut: 650 }, generatorCpuTime },
  );
  slice.addTally({
    sent: 100,
    late: 0,
    dropped: 0,
    lost: 0,
    errors: [],
    latencies: [1],
    lags: [1],
    joinTimes: [],
    ...tally,
  });
  return slice;
}

const judged = (slice) => judgeStage(slice, metricsOf(slice, 10), STEP);

it("takes rates from the difference between the relay's readings", () => {
  expect(metricsOf(sliceOf({ late: 2 }), 10)).toMatchObject({
    'relay.cpu': 0.1,
    'relay.packetsPerSecond': 500,
    'relay.memory': 80,
    'relay.timeoutRate': 0.02,
    'relay.eventLoopLag.max': 2,
    'load.commandsPerSecond': 50,
    'generator.cpu': 0.3,
  });
});

it('has null, not 0, for what was not measured', () => {
  expect(metricsOf(sliceOf({}, 200, null), 10)).toMatchObject({ 'generator.cpu': null, cancelRate: null });
  expect(metricsOf(new Slice(), 10)).toMatchObject({ 'relay.cpu': null, 'forwardLatency.p99': null });
});

it('pools samples before it takes percentiles', () => {
  const pooled = Slice.pool([sliceOf({ latencies: Array(98).fill(1) }), sliceOf({ latencies: [500, 500] })]);
  expect(metricsOf(pooled, 10)).toMatchObject({ 'forwardLatency.p95': 1, 'forwardLatency.p99': 500 });
});

it.each([
  [{ lost: 3 }, 'failed', /3 accepted commands never reached/],
  [{ errors: ['refused', 'refused'] }, 'failed', /Failed matches \(2\): refused/],
  [{ sent: 0 }, 'failed', /No command was sent/],
  [{ lags: [1, 40] }, 'invalid', /The generator was the limit.* 40 ms late/],
])('a stage with %j is %s', (tally, status, reason) => {
  expect(judged(sliceOf(tally))).toMatchObject({ status, reasons: [expect.stringMatching(reason)] });
});

it('takes a relay at its limit as a valid result, with a warning', () => {
  expect(judged(sliceOf())).toEqual({ status: 'ok', reasons: [], warnings: [] });
  expect(judged(sliceOf({ late: 50, latencies: [900] }, 1900))).toMatchObject({
    status: 'ok',
    warnings: [expect.stringMatching(/at its limit: it used 95%/)],
  });
});
