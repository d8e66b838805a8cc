// The package ships no types. This is the part that the lab calls.
declare module 'jstat' {
  const jStat: {
    chisquare: { inv(probability: number, degreesOfFreedom: number): number };
    normal: { inv(probability: number, mean: number, deviation: number): number };
    studentt: { inv(probability: number, degreesOfFreedom: number): number };
  };
  export default jStat;
}
