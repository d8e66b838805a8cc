import { SettingError } from '../setting-error.ts';
import type { Recording } from './recording.ts';

export function loadRecording(path: string): Recording {
  throw new SettingError(`${path} cannot be read: recordings are not supported yet.`);
}
