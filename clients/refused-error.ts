/** The relay answered, and trying again will not help. */
export class RefusedError extends Error {
  override name = 'RefusedError';
}
