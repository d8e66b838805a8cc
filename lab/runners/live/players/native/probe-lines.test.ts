import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ProbeLines } from './probe-lines.ts';

const CLEAN = [
  'zerolag ready',
  'zerolag issued host 1',
  'zerolag shown host 1',
  'zerolag rollback 3',
  'zerolag hash 60 0xAB cd',
  'zerolag measure miss -1.5e1',
];

function heard(...chunks) {
  const lines = new ProbeLines();
  for (const chunk of chunks) lines.hear(chunk, 7);
  return lines;
}

it('reads each line as a call to the probe, at the time that it came', () => {
  expect(heard(`${CLEAN.join('\n')}\n`)).toMatchObject({
    isReady: true,
    unknownLine: null,
    log: {
      issued: [{ id: 'host 1', at: 7 }],
      shown: [{ id: 'host 1', at: 7 }],
      rollbacks: [{ depth: 3, at: 7 }],
      hashes: [{ step: 60, hash: '0xAB cd', at: 7 }],
      measures: [{ name: 'miss', value: -15, at: 7 }],
    },
  });
});

it('reads the same however the lines are ended, spaced, coloured, cut or mixed with others', () => {
  const dress = fc.constantFrom(
    (line) => `${line}\r\n`,
    (line) => `\uFEFF  ${line.replaceAll(' ', ' \t')} \n\n`,
    (line) => `\x1b[32m${line}\x1b[0m\n`,
    (line) => `loading 10%\r${line.replace(/^\w+ \w+/, (start) => start.toUpperCase())}\n`,
    (line) => `${'x'.repeat(1500)}\nnot zerolag shown 9\n${line}\n`,
  );
  const { log } = heard(`${CLEAN.join('\n')}\n`);
  fc.assert(
    fc.property(fc.array(dress, { minLength: 6, maxLength: 6 }), fc.integer({ min: 1, max: 300 }), (dresses, size) => {
      const text = CLEAN.map((line, index) => dresses[index](line)).join('');
      expect(heard(...text.match(new RegExp(`[^]{1,${size}}`, 'g')))).toMatchObject({ isReady: true, log });
    }),
    { seed: 1, numRuns: 50 },
  );
});

it.each([
  ['zerolag issued', /the line is `zerolag issued ID`/],
  ['zerolag ready now', /the line is `zerolag ready`/],
  ['zerolag rollback -1', /whole number of steps, not -1/],
  ['zerolag hash abc 1', /"abc" is not a number/],
  ['zerolag measure miss 1,5', /"1,5" is not a number such as/],
  ['zerolag measure miss 1e999', /finite number/],
  ['zerolag measure miss 3 px', /the line is `zerolag measure NAME VALUE`/],
  ['zerolag measure <b> 3', /name of letters/],
])('refuses "%s", and quotes it', (line, message) => {
  expect(() => heard(`${line}\n`)).toThrow(message);
  expect(() => heard(`${line}\n`)).toThrow(`printed "${line}"`);
});

it('takes 50 names of figures, and no more', () => {
  const lines = heard(...Array.from({ length: 50 }, (_, name) => `zerolag measure n${name} 1\n`));
  expect(() => lines.hear('zerolag measure n0 2\n', 8)).not.toThrow();
  expect(() => lines.hear('zerolag measure n50 1\n', 8)).toThrow(/at most 50 names/);
});

it('keeps the first line that only looks like one of the probe', () => {
  expect(heard('zerolag shwon 1\nzerolag constructor\n').unknownLine).toBe('zerolag shwon 1');
});

it('refuses a flood, and not as much over more time', () => {
  const megabyte = 'x'.repeat(1_000_000);
  const lines = heard(megabyte, megabyte);
  for (const at of [1007, 1008]) lines.hear(megabyte, at);
  expect(() => lines.hear('x', 1009)).toThrow(/more than 2,000,000 characters in a second/);
  expect(() => heard('zerolag rollback 0\n'.repeat(20_001))).toThrow(/more than 20,000 of the probe's lines/);
});

it('tells a buffer that filled up from a client that prints much in each frame', () => {
  const bufferedWithGap = (gap) => {
    const lines = heard('zerolag ready\n');
    lines.hear(`${'.'.repeat(4080)}\nzerolag shown 1\n`, 7 + gap);
    return lines.buffered;
  };
  expect([17, 500].map(bufferedWithGap)).toEqual([0, 1]);
});
