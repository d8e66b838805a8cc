/** Prints a figure beside its bound, and fails the benchmark if it is missed. */
export function checkBound(name: string, figure: number, relation: 'at most' | 'at least', bound: number): void {
  const holds = relation === 'at most' ? figure <= bound : figure >= bound;
  console.log(
    `${holds ? 'ok    ' : 'MISSED'} ${name}: ${+figure.toPrecision(3)} (${relation} ${+bound.toPrecision(3)})`,
  );
  if (!holds) process.exitCode = 1;
}

/** The CPU time of all threads, garbage collection included, in ms. */
export function cpuTimeOf(work: () => void): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}
