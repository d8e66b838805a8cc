import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { SettingError } from '../../../netem/index.ts';
import { packagePath } from '../../package-root.ts';
import { calibrationText } from './calibration-file.ts';
import { describeDevice, deviceFingerprint, deviceFor, resolveDevice } from './index.ts';

const baseDir = mkdtempSync(join(tmpdir(), 'devices-'));
afterAll(() => rmSync(baseDir, { recursive: true }));

const profile = (setting) => resolveDevice(setting, { baseDir });
const saved = (text) => {
  writeFileSync(join(baseDir, 'phone.json'), text);
  return 'phone.json';
};
const PHONE = calibrationText('Phone', { score: 500, frameRate: 90 });

function refusal(setting) {
  try {
    profile(setting);
  } catch (error) {
    expect(error).toBeInstanceOf(SettingError);
    return error;
  }
  throw new Error('it was accepted');
}

test('with no device a client runs unthrottled on any host', () => {
  expect(deviceFor(profile(undefined), 300)).toEqual({
    device: { slowdown: 1, stepCost: null, frameRate: 60, clockOffset: 0, clockDrift: 0 },
    warning: null,
  });
});

test('a preset is the same speed on a fast host and on a slow one', () => {
  expect(deviceFor(profile('mid-phone'), 3000).device.slowdown).toBe(3);
  expect(deviceFor(profile('Mid-Phone'), 1500).device.slowdown).toBe(1.5);
  expect(deviceFor(profile('desktop')).device.slowdown).toBe(1);
});

test('a host slower than the profile runs unthrottled and says so', () => {
  const { device, warning } = deviceFor(profile('mid-phone'), 500);
  expect(device.slowdown).toBe(1);
  expect(warning).toMatch(/score 500.*mid-phone.*2\.0 times/);
});

test('CPU that is already taken slows what is left', () => {
  expect(deviceFor(profile({ preset: 'mid-phone', cpuTaken: '50%' }), 3000).device.slowdown).toBe(6);
  expect(deviceFor(profile({ stepCost: '5ms', cpuTaken: '50%' })).device.stepCost).toBe(10);
});

test('frame rate and clock settings add to any form', () => {
  const added = profile({ slowdown: 4, frameRate: 0, clockOffset: '-3s', clockDrift: '200ppm' });
  expect(deviceFor(added).device).toEqual({
    slowdown: 4,
    stepCost: null,
    frameRate: 0,
    clockOffset: -3000,
    clockDrift: 0.0002,
  });
  expect(describeDevice(added)).toBe('4× slower, no frames, clock -3000 ms off, clock drift 200 ppm');
});

test('the fingerprint follows the figures and not the name', () => {
  expect(deviceFingerprint(profile('mid-phone'))).toBe(deviceFingerprint(profile({ score: 1000 })));
  expect(deviceFingerprint(profile('mid-phone'))).not.toBe(deviceFingerprint(profile({ score: 1000, frameRate: 30 })));
});

test.each([
  ['as written', PHONE],
  ['by a Windows editor', `\uFEFF${PHONE.replaceAll('\n', '\r\n')}`],
  ['with tabs', PHONE.replaceAll('  ', '\t')],
])('a calibration file saved %s gives its device', (_, text) => {
  expect(describeDevice(profile(saved(text)))).toBe('Phone (score 500, 90 fps)');
});

test('the stored sample of format 1 opens', () => {
  expect(profile(packagePath('test/samples/calibration-1.json')).speed).toEqual({ kind: 'score', score: 640 });
});

test.each([
  ['mid-fone', [], /Did you mean "mid-phone"/],
  ['constructor', [], /not a device preset/],
  ['missing.json', [], /no calibration file .*missing\.json/],
  [{ slowdown: 0.5 }, ['slowdown'], /from 1 to/],
  [{ stepCost: 5 }, ['stepCost'], /no unit/],
  [{ preset: 'desktop', slowdown: 2 }, ['slowdown'], /Keep one/],
  [{ cpuTaken: '100%' }, ['cpuTaken'], /at most 95%/],
  [{ frameRate: -1 }, ['frameRate'], /not a frame rate/],
  [{ clockDrift: 0.01 }, ['clockDrift'], /no unit/],
])('%j is refused with its place and remedy', (setting, path, message) => {
  expect(refusal(setting)).toMatchObject({ path, message: expect.stringMatching(message) });
});

test.each([
  ['', /not a calibration file/],
  ['{ "format": 1,', /cannot be read/],
  [PHONE.replace('"format": 1', '"format": 2'), /Update zerolag-lab/],
  [PHONE.replace('500', '"fast"'), /score/],
  [PHONE.replace('"0%"', '0.4'), /phone\.json: 0\.4 has no unit/],
  [Buffer.from(`\uFEFF${PHONE}`, 'utf16le'), /UTF-8/],
  [' '.repeat(100_000), /over 64 KiB/],
])('a damaged calibration file is refused with the cause (%#)', (text, message) => {
  expect(refusal(saved(text)).message).toMatch(message);
});
