/** The score of the desktop that games state their costs for, and that `sim` stands for. */
export const REFERENCE_SCORE = 2000;

export interface DevicePreset {
  /** On the scale of Lighthouse's `benchmarkIndex`. */
  readonly score: number;
  readonly frameRate: number;
  /** The share of the CPU that the game does not get. */
  readonly cpuTaken: number;
  /** Where the score comes from. */
  readonly source: string;
}

export const DEVICE_PRESETS: Readonly<Record<string, DevicePreset>> = {
  desktop: { score: REFERENCE_SCORE, frameRate: 60, cpuTaken: 0, source: "top of Lighthouse's high-end desktops" },
  'flagship-phone': { score: 1200, frameRate: 60, cpuTaken: 0, source: "top of Lighthouse's high-end phones" },
  'mid-phone': { score: 1000, frameRate: 60, cpuTaken: 0, source: "Chrome DevTools' mid-tier phone, a Pixel 5" },
  'low-phone': { score: 264, frameRate: 60, cpuTaken: 0, source: "Chrome DevTools' low-tier phone, a Moto G Power" },
  'old-phone': { score: 125, frameRate: 30, cpuTaken: 0, source: "top of Lighthouse's low-end phones, a Galaxy J2" },
};
