/** Monotonic ms, the same in every thread. */
export function clock(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}
