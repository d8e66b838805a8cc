import { expect, test } from 'vitest';
import { parseDuration, parseRate, parseShare, SettingError } from './index.ts';

test.each([
  [parseDuration, '80ms', 80],
  [parseDuration, '1.5 S', 1500],
  [parseDuration, '2min', 120_000],
  [parseDuration, '250us', 0.25],
  [parseDuration, 0, 0],
  [parseShare, '0.7%', 0.007],
  [parseShare, '100 %', 1],
  [parseShare, '50ppm', 0.00005],
  [parseRate, '1.5Mbit', 1.5e6],
  [parseRate, '10 Mbit/s', 1e7],
  [parseRate, '1mbps', 8e6],
  [parseRate, '1kibit', 1024],
])('%o reads %j as %d', (parse, text, value) => {
  expect(parse(text)).toBe(value);
});

test.each([
  [parseDuration, 100, 'no unit'],
  [parseDuration, '-5ms', 'negative'],
  [parseDuration, '5%', 'not a unit of a duration'],
  [parseDuration, '1e999s', 'too large'],
  [parseDuration, null, 'not a duration'],
  [parseShare, 0.02, 'no unit'],
  [parseShare, '120%', 'from 0% to 100%'],
  [parseShare, '1,5%', 'comma'],
  [parseRate, 'fast', 'not a rate'],
])('%o refuses %j', (parse, text, cause) => {
  expect(() => parse(text)).toThrow(SettingError);
  expect(() => parse(text)).toThrow(cause);
});

test('a signed duration may be negative', () => {
  expect(parseDuration('-5ms', { signed: true })).toBe(-5);
});
