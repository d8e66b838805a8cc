import { expect, test } from 'vitest';
import { durationsOf, numbersOf, readTable } from '../index.ts';
import { temporaryFile } from '../link.fixture.ts';

const ROLES = { rtt: [/^rtt$/], weight: [/^weight$/], segment: [/^segment$/] };
const read = (content) =>
  readTable(temporaryFile(content), ROLES, 'rtt', ({ rtt, weight, segment }, notes) => ({
    rtt: durationsOf(rtt, notes),
    weight: weight && numbersOf(weight),
    segment: segment?.cells,
    lines: rtt.lines,
  }));

test('a table hands over its columns by role, with their lines', () => {
  expect(
    read('Sessions, March\n\nSegment;RTT (s);Weight\n"at\nhome";0,02;1,5\n\nmobile;0,15;2\nTotal;0,17;3,5\n'),
  ).toEqual({
    rtt: [20, 150],
    weight: [1.5, 2],
    segment: ['at home', 'mobile'],
    lines: [4, 7],
  });
});

test.each([
  ['ping,weight\n20,1\n', 'no column rtt'],
  ['rtt_ms,rtt_s\n20,0.02\n', 'Both "rtt_ms" and "rtt_s"'],
  ['segment,rtt_ms\nhome,20\nSome remark\nhome,30\n', 'Line 3 ("Some remark") is no row'],
])('%j is refused with the cause', (content, cause) => {
  expect(() => read(content)).toThrow(cause);
});
