export { calibratedEntry, costsPathOf } from './calibrated-entry.ts';
export {
  calibrationText,
  MAX_FRAME_RATE,
  MAX_SCORE,
  type MeasuredDevice,
  measuredDeviceSchema,
} from './calibration-file.ts';
export { DEVICE_PRESETS, REFERENCE_SCORE } from './presets.ts';
export { type DeviceProfile, describeDevice, deviceFingerprint, deviceFor, SCORE_TOLERANCE } from './profile.ts';
export { resolveDevice } from './resolve.ts';
export { DEVICE_KINDS, type DeviceSetting, deviceSchema, expandDevice } from './setting.ts';
