import { MachineError } from '../exit.ts';

const REFUSALS = ['ENOSPC', 'EDQUOT', 'EFBIG', 'EROFS', 'EIO'];

/** The disk took no more of a run. What was finished before is safe. */
export class StorageError extends MachineError {
  override name = 'StorageError';

  static async around<T>(dir: string, write: () => Promise<T>): Promise<T> {
    try {
      return await write();
    } catch (cause) {
      const { code = '', message } = cause as NodeJS.ErrnoException;
      if (!REFUSALS.includes(code)) throw cause;
      throw new StorageError(`The disk takes no more in ${dir} (${message}). Finished cells are kept.`, { cause });
    }
  }
}
